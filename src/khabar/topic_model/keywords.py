"""Each topic's name, keywords and phrases, in each of the corpus's languages.

On request only, a language model writes the names.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cache

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar import progress
from khabar.analysis.documents import Documents
from khabar.analysis.phrases import Phrases
from khabar.cluster.kmeans import membership
from khabar.remote import RemoteError, Server
from khabar.text.languages.naming import BETWEEN_LANGUAGES, Name, names_of_leftovers, other_news
from khabar.topic_model.sections import TopicSection, section_names
from khabar.topic_model.subjects import Candidates, SubjectFinder, among_highest
from khabar.topic_model.tuning import NAMING, TUNING
from khabar.types import Floats, Ints

KEYWORDS = 10
PHRASES = 5
CANDIDATES = 40

HEADLINE_LETTERS = 150
NAME_LETTERS = 80
NAME_WORDS = 10
_REQUEST = (
    "Name this news topic in at most five words, in the language of its headlines. Reply with the name alone.\n\n"
    "Keywords: {keywords}\nHeadlines:\n{headlines}"
)


@dataclass(frozen=True)
class Wording:
    """A topic in one language. `weights` has one for each keyword, but in format 1 none."""

    language: str
    name: str
    keywords: list[str]
    phrases: list[str]
    weights: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Description:
    """A topic's name, and its wording in each of its languages, commonest first. Leftovers have no one subject."""

    name: str
    wordings: list[Wording]
    is_leftovers: bool = False

    @property
    def is_written(self) -> bool:
        """Whether the name comes from a guide or a language model, and not from the wordings."""
        return not set(self.name.split(BETWEEN_LANGUAGES)) <= {wording.name for wording in self.wordings}

    @property
    def keywords(self) -> list[str]:
        return [word for wording in self.wordings for word in wording.keywords]

    @property
    def phrases(self) -> list[str]:
        return [phrase for wording in self.wordings for phrase in wording.phrases]


@dataclass(frozen=True)
class Describer:
    """The phrases of a set of articles, ready to describe any grouping of them.

    Attributes:
        by_language: For each language, the rows of its articles and what judges their phrases.
        weights: Each article's sample weight.
    """

    by_language: list[tuple[Ints, SubjectFinder]]
    weights: Ints

    @classmethod
    def of(cls, documents: Documents, weights: Ints) -> "Describer":
        main, *others = documents.analyser.languages
        languages = np.where(np.isin(documents.languages, others), documents.languages, main)
        by_language: list[tuple[Ints, SubjectFinder]] = []
        for language in np.unique(languages).tolist():
            rows = np.flatnonzero(languages == language)
            phrases = Phrases.find(documents.take(rows) if others else documents, language)
            by_language.append((rows, SubjectFinder(phrases, language)))
        return cls(by_language, weights)

    def describe(
        self, labels: Ints, sections: Mapping[int, TopicSection] | None = None, loosest: int | None = None
    ) -> list[Description]:
        """Describe each group, given a label for each article. No two groups get the same name, if it can be helped.

        Args:
            labels: Each article's group.
            sections: The section of each group that has one.
            loosest: A group whose articles have little in common. Unless it has a section, it holds the leftovers.
        """
        sections = sections or {}
        count = labels.max() + 1
        wordings: list[list[tuple[float, Wording]]] = [[] for _ in range(count)]
        taken: set[str] = set()
        for rows, finder in self.by_language:
            sizes = np.bincount(labels[rows], self.weights[rows], minlength=count)
            rankings = list(_rankings(finder.phrases, labels[rows], self.weights[rows], sizes))
            candidates = finder.candidates(labels[rows], count)
            for label in np.argsort(-sizes, kind="stable").tolist():
                ranked, scores = rankings[label]
                if len(ranked):
                    name = _new_name(finder, candidates[label], sections.get(label), taken)
                    taken.add(name)
                    wordings[label].append((sizes[label], _wording(finder, name, ranked, scores)))
        leftovers = None if loosest in sections else loosest
        return [description_of(own, label == leftovers) for label, own in enumerate(wordings)]

    def keywords(self, labels: Ints, count: int, most: int) -> list[list[str]]:
        """Give each of `count` groups its `most` best keywords in each language, and spare the work of naming it."""
        keywords: list[list[str]] = [[] for _ in range(count)]
        for rows, finder in self.by_language:
            phrases = finder.phrases
            present, own_labels = np.unique(labels[rows], return_inverse=True)
            sizes = np.bincount(own_labels, self.weights[rows])
            rankings = _rankings(phrases, own_labels, self.weights[rows], sizes)
            for label, (ranked, _) in zip(present, rankings, strict=True):
                keywords[label] += map(phrases.spelling, _keywords(phrases, ranked, most))
        return keywords


@cache
def labels_in_names() -> frozenset[str]:
    """List what a name may hold besides the articles' own words."""
    return section_names() | names_of_leftovers()


def _new_name(finder: SubjectFinder, candidates: Candidates, section: TopicSection | None, taken: set[str]) -> str:
    """Write the best name that is not taken, or else the best.

    The section is the name if it matches the group better than any subject. It comes before subjects that cover too
    little of the group.
    """
    label = section.name(finder.language) if section else ""
    if section and label and section.match > candidates.matches[0]:
        return label

    def written(ranks: list[int]) -> str:
        subjects = [finder.phrases.spelling(candidates.phrases[rank]) for rank in ranks]
        return str(Name.of(subjects, finder.language, "" if candidates.covers(ranks) else label))

    names = map(written, _choices(finder.phrases, candidates))
    return next((name for name in names if name not in taken), written([0]))


def _choices(phrases: Phrases, candidates: Candidates) -> Iterator[list[int]]:
    """List the ways to name a group, best first: one subject that covers it, or else two that differ."""
    for rank, phrase in enumerate(candidates.phrases.tolist()):
        if candidates.covers([rank]):
            yield [rank]
        for other in candidates.partners(rank):
            if make_a_pair(phrases.terms(phrase), phrases.terms(candidates.phrases[other])):
                yield [rank, other]
        yield [rank]


def make_a_pair(first: list[str], second: list[str]) -> bool:
    """Say whether two subjects are short enough for one name, and are not two forms or spellings of one thing."""
    if len(first + second) > NAMING.name_words or _count_akin(first, second):
        return False
    shorter, longer = sorted(["".join(first), "".join(second)], key=len)
    shared = sum(block.size for block in SequenceMatcher(None, shorter, longer).get_matching_blocks() if block.size > 2)
    return shared < NAMING.same_spelling * len(shorter)


def _rankings(phrases: Phrases, labels: Ints, weights: Ints, sizes: np.ndarray) -> Iterable[tuple[Ints, Floats]]:
    """Rank the phrases by how much of a group uses them, times the log of how much more than the other groups do.

    A phrase that some other group uses still more counts for less, so that kindred groups get different names.
    A group's ranking has its best `CANDIDATES` of one word, and as many of several.
    """
    uses = phrases.counts.copy()
    uses.data = (1 + np.log(uses.data) / 2) * np.repeat(weights, np.diff(uses.indptr))
    uses_by_group = (membership(labels, len(sizes)) @ uses).tocsr()
    all_uses = uses.sum(axis=0)
    highest = (sp.diags_array(1 / (sizes + 2)) @ uses_by_group).max(axis=0).toarray()
    for label, size in enumerate(sizes):
        row = slice(uses_by_group.indptr[label], uses_by_group.indptr[label + 1])
        columns = uses_by_group.indices[row]
        used = uses_by_group.data[row]
        share = used / size
        elsewhere = (all_uses[columns] - used) / max(sizes.sum() - size, 1)
        scores = share * np.log((share + 0.01) / (elsewhere + 0.01)) * (used / (size + 2) / highest[columns]) ** 1.5
        scores[phrases.is_lone_letter[columns]] /= 4  # one Han letter is as often a scrap of a name as a word
        is_telling = share > NAMING.keyword_lift * elsewhere
        is_eligible = is_telling | ~is_telling.any()
        is_one_word = phrases.is_one_word[columns]
        kinds = [np.flatnonzero(is_eligible & is_of_kind) for is_of_kind in (is_one_word, ~is_one_word)]
        kept = np.concatenate([places[among_highest(scores[places], CANDIDATES)] for places in kinds])
        kept = kept[np.lexsort((columns[kept], -scores[kept]))]
        yield columns[kept], scores[kept]


def _wording(finder: SubjectFinder, name: str, ranked: Ints, scores: Floats) -> Wording:
    phrases = finder.phrases
    keywords = _keywords(phrases, ranked, KEYWORDS)
    longer = _distinct(phrases, ranked[~phrases.is_one_word[ranked]], PHRASES, shared_words=2)
    weights = [round(float(scores[(ranked == keyword).argmax()]), 4) for keyword in keywords]
    spelt = phrases.spelling
    return Wording(finder.language, name, list(map(spelt, keywords)), list(map(spelt, longer)), weights)


def _keywords(phrases: Phrases, ranked: Ints, count: int) -> list[int]:
    return _distinct(phrases, ranked[phrases.is_one_word[ranked]], count, shared_words=1)


def _distinct(phrases: Phrases, ranked: Ints, count: int, shared_words: int) -> list[int]:
    """Take the best phrases, passing over any that has `shared_words` in common with a better one."""
    chosen: dict[int, list[str]] = {}
    openings: set[str] = set()  # forms of one word open alike, so most phrases need no closer look
    for phrase in ranked[:CANDIDATES].tolist():
        terms = phrases.terms(phrase)
        suspects = [term for term in terms if term[:3] in openings]
        if not suspects or all(_count_akin(suspects, better) < shared_words for better in chosen.values()):
            chosen[phrase] = terms
            openings.update(term[:3] for term in terms)
        if len(chosen) == count:
            break
    return list(chosen)


def _count_akin(terms: list[str], others: list[str]) -> int:
    return sum(any(_akin(term, other) for other in others) for term in terms)


def _akin(first: str, second: str) -> bool:
    """Tell forms of one word, well enough for a list of keywords: film and films, اداکار and اداکارہ."""
    shorter, longer = sorted([len(first), len(second)])
    stem = next((index for index in range(shorter) if first[index] != second[index]), shorter)
    return first == second or (stem >= 3 and longer - stem <= 2 and stem >= min(shorter, 4))


def description_of(sized: list[tuple[float, Wording]], is_leftovers: bool) -> Description:
    """Name a group in its commonest language, and in the next too if that has enough of its articles."""
    sized = sorted(sized, key=lambda pair: -pair[0])
    if is_leftovers:
        sized = [(size, replace(wording, name=other_news(wording.language))) for size, wording in sized]
    total = sum(size for size, _ in sized)
    names = [wording.name for _, wording in sized[:1]]
    names += [wording.name for size, wording in sized[1:2] if size >= TUNING.naming_share * total]
    name = BETWEEN_LANGUAGES.join(dict.fromkeys(names)) or other_news("en")
    return Description(name, [wording for _, wording in sized], is_leftovers)


def with_written_names(
    descriptions: list[Description], examples: list[pl.DataFrame], kept: Container[str], server: Server, model: str
) -> list[Description]:
    """Rename as many of the topics as the server names well.

    Args:
        descriptions: The topics.
        examples: Each topic's typical articles.
        kept: The names that a guide gave. Those topics are not sent.
        server: Where to ask.
        model: The language model there.
    """
    topics = [topic for topic, description in enumerate(descriptions) if description.name not in kept]
    topics = [topic for topic in topics if not descriptions[topic].is_leftovers]
    if not topics:
        return descriptions
    sent = f"the keywords and typical headlines (or first {HEADLINE_LETTERS} letters) of {len(topics)} topics"
    progress.log.warning(f"Sending {sent} to {server}, for {model} to name them.")
    names: dict[int, str] = {}
    try:
        with progress.task("Asking for names", len(topics)) as advance:
            for topic in topics:
                reply = server.chat(model, _request(descriptions[topic], examples[topic]))
                answer = reply.split("</think>")[-1].strip()
                name = answer.split("\n")[0].strip(" \r\"'“”*#.۔")
                if 0 < len(name) <= NAME_LETTERS and len(name.split()) <= NAME_WORDS and name not in names.values():
                    names[topic] = name
                advance(1)
        fault = "gave no short, distinct name"
    except RemoteError as error:
        fault = f"failed ({error.cause})"
    if len(names) < len(topics):
        progress.log.warning(f"The server {fault}, so {len(topics) - len(names)} topics keep their keyword names.")
    return [replace(old, name=names.get(topic, old.name)) for topic, old in enumerate(descriptions)]


def _request(description: Description, examples: pl.DataFrame) -> str:
    headlines = [(title or text)[:HEADLINE_LETTERS] for title, text in examples.select("title", "text").rows()]
    lines = [f"- {' '.join(headline.split())}" for headline in headlines]
    return _REQUEST.format(keywords=", ".join(description.keywords + description.phrases), headlines="\n".join(lines))
