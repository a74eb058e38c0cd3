"""What users would run in khabar's place, each given its best chance.

The vectors are from BERTopic's own default encoders, which khabar runs to save time.
"""

from types import SimpleNamespace

import numpy as np
import polars as pl
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances
from sklearn.preprocessing import normalize

from khabar.embed.encoder import ENGLISH, MULTILINGUAL, Encoder
from khabar.metrics.rouge import rouge_words
from khabar.text.identify import language_odds, language_shares
from khabar.text.sentences import sentence_spans

CUTS = np.linspace(0.05, 0.975, 38)


def topic_labels(articles: pl.DataFrame, count: int) -> dict[str, np.ndarray]:
    """BERTopic as it comes, and k-means, told the count, on four kinds of vector."""
    from bertopic import BERTopic

    texts, vectors = _texts_and_vectors(articles)
    model = BERTopic(language="multilingual")
    model.umap_model.set_params(random_state=0)
    labels = {"BERTopic": np.array(model.fit_transform(texts, vectors)[0])}
    words = TfidfVectorizer(sublinear_tf=True, min_df=2, max_df=0.5).fit_transform(texts)
    spaces = {"UMAP": model.umap_model.embedding_, "encoder": vectors, "TF-IDF": words}
    spaces["LSA"] = normalize(TruncatedSVD(20, random_state=0).fit_transform(words))
    return labels | {name: KMeans(count, n_init=10, random_state=0).fit_predict(spaces[name]) for name in spaces}


def story_cuts(articles: pl.DataFrame) -> dict[str, list[np.ndarray]]:
    """Average linkage cut at every height, so that the labels can choose the best."""
    texts, vectors = _texts_and_vectors(articles)
    words = TfidfVectorizer(sublinear_tf=True, analyzer=list).fit_transform(rouge_words(texts))
    cuts = {}
    for name, space in {"encoder": vectors, "TF-IDF": words}.items():
        tree = hierarchy.average(squareform(cosine_distances(space), checks=False))
        cuts[name] = [hierarchy.fcluster(tree, cut, "distance") for cut in CUTS]
    return cuts


def extracts(texts: list[str], budgets: np.ndarray, language: str) -> dict[str, list[str]]:
    """The opening sentences, and those of four of sumy's methods, each as near to its budget of words as may be."""
    summaries: dict[str, list[str]] = {}
    for text, budget in zip(texts, budgets, strict=True):
        pieces = [text[start:end].strip() for start, end in sentence_spans(text, language)]
        sentences = {position: words for position, words in enumerate(rouge_words(pieces)) if words}
        for name, order in _orders(list(sentences.values())).items():
            ranked = np.array(list(sentences))[order]
            lengths = np.cumsum([len(sentences[position]) for position in ranked])
            taken = np.sort(ranked[: np.abs(lengths - budget).argmin() + 1])
            summaries.setdefault(name, []).append(" ".join(pieces[position] for position in taken))
    return summaries


def _orders(sentences: list[list[str]]) -> dict[str, list[int]]:
    """sumy has no tokeniser for Urdu, so it is handed the words."""
    from sumy.models import dom
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.summarizers.lsa import LsaSummarizer
    from sumy.summarizers.luhn import LuhnSummarizer
    from sumy.summarizers.text_rank import TextRankSummarizer

    by_spaces = SimpleNamespace(to_words=str.split)
    paragraph = dom.Paragraph([dom.Sentence(" ".join(words), by_spaces) for words in sentences])
    orders = {"lead": list(range(len(sentences)))}
    for method in (LexRankSummarizer, LsaSummarizer, LuhnSummarizer, TextRankSummarizer):
        order = orders[method.__name__.removesuffix("Summarizer")] = []
        # In position of a count, sumy takes a function, which sees every sentence with the best first.
        method()(
            dom.ObjectDocumentModel([paragraph]), lambda rated, to=order: to.extend(it.order for it in rated) or []
        )
    return orders


def _texts_and_vectors(articles: pl.DataFrame) -> tuple[list[str], np.ndarray]:
    texts = articles.select(pl.concat_str(pl.all(), separator="\n", ignore_nulls=True)).to_series()
    is_english = language_shares(language_odds(texts)).get("en", 0) > 0.9
    return texts.to_list(), Encoder(ENGLISH if is_english else MULTILINGUAL).encode(texts.to_list()).values
