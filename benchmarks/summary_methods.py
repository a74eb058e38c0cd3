"""Score every summariser on one corpus at equal length: train on the first articles, test on the rest.

Exits with 1 unless the best supervised method beats each unsupervised one of the study's.
"""

import argparse
import sys
import time

import numpy as np

from khabar.corpus.read import read_corpus
from khabar.metrics.rouge import KINDS, rouge, rouge_words
from khabar.summaries.groups import summarise_sentences
from khabar.summaries.methods import find_method
from khabar.summaries.options import DEFAULT_METHOD, LEARNERS, RANKINGS, SCORERS, Length
from khabar.summaries.selection import Scores, Worth
from khabar.train.summarizer import fit_summarizer, sentence_measures
from khabar.train.summarizer_examples import read_examples


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="articles with a summary column")
    parser.add_argument("--train", type=int, default=62, help="how many articles to train on")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--ranking", choices=RANKINGS)
    parser.add_argument("--only", nargs="+", choices=list(LEARNERS), default=list(LEARNERS))
    options = parser.parse_args()

    examples = read_examples(read_corpus(options.corpus), ["summary"])
    sentences = examples.sentences
    references = [summaries[0] for summaries in examples.references]
    sizes = np.array([len(words) for words in rouge_words(references)])
    bodies = np.bincount(sentences.groups, sentences.words.lengths)
    length = Length(ratio=round(float(np.median((sizes / bodies)[: options.train])), 2))
    trains = sentences.groups < options.train
    tested = range(options.train, len(references))
    print(f"{len(tested)} test articles at ratio {length.ratio}; {examples.labels.mean():.0%} of sentences are chosen")
    print(f"{'':18}{'ROUGE-1':>8}{'-2':>7}{'-L':>7}{'length':>7}{'sd':>7}{'F':>7}{'acc':>7}{'CPU s':>7}")

    def measure(worth: Worth) -> list[float]:
        by_group = summarise_sentences(sentences, worth, length)
        summaries = [str(by_group[group]) for group in tested]
        share = sum(map(len, rouge_words(summaries))) / bodies[options.train :].sum()
        return [*rouge(summaries, references[options.train :]).select(KINDS).mean().row(0), share]

    def show(name: str, *values: float) -> float:
        print(f"{name:19}" + "".join(f"{value:7.3f}" for value in values), flush=True)
        return values[0]

    plain = {name: show(name, *measure(find_method(name)(sentences, length))) for name in [DEFAULT_METHOD, *SCORERS]}
    show("the raters' choice", *measure(Scores(examples.labels.astype(float))))
    trained = []
    for name in options.only:
        runs = []
        start = time.process_time()
        for seed in range(options.seeds):
            model = fit_summarizer(examples, name, options.ranking, seed, among=trains).model
            probabilities = model.score_features(examples.features, sentences.groups)
            per_sentence = sentence_measures(examples.labels[~trains], probabilities[~trains] > 0.5)
            runs.append([*measure(Scores(probabilities)), per_sentence["f1"], per_sentence["accuracy"]])
        means = np.mean(runs, axis=0)
        seconds = (time.process_time() - start) / options.seeds
        trained.append(show(name, *means[:4], np.std(runs, axis=0)[0], *means[4:], seconds))
    return int(max(trained) <= max(plain[name] for name in SCORERS))


if __name__ == "__main__":
    sys.exit(main())
