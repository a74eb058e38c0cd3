"""The space in which articles are compared: their words, and their embeddings where words fall short.

The consensus compares several views of that space, from sharp to blurred.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from khabar.analysis.documents import Documents
from khabar.cluster.tuning import CONSENSUS
from khabar.cluster.views import Views
from khabar.embed.base import FittedEmbedder
from khabar.embed.centre import LanguageCentres
from khabar.embed.choice import GivenVectors, Recipe, choose_recipe
from khabar.embed.lsa import latent_semantics, principal_components
from khabar.embed.tfidf import FittedWords, WeightedWords
from khabar.errors import ModelError
from khabar.neighbours import BLOCK, nearest, neighbour_graph
from khabar.parallel import thread_map
from khabar.text.weights import unit_rows
from khabar.topic_model.tuning import TUNING
from khabar.types import Flags, Floats, Ints, Languages

EMBEDDING_SCALE = np.float32(TUNING.embedding_share**0.5)


@dataclass(frozen=True)
class Features:
    """A row for each article, of unit length or zero. `embeddings` has no columns where words are used alone."""

    words: sp.csr_array
    embeddings: Floats
    languages: Languages

    def __len__(self) -> int:
        return len(self.languages)

    def take(self, rows: Ints) -> "Features":
        return Features(self.words[rows], self.embeddings[rows], self.languages[rows])

    def words_alone(self) -> "Features":
        return replace(self, embeddings=self.embeddings[:, :0])


@dataclass(frozen=True)
class Space:
    """The fitted embedders that turn articles into `Features`.

    Attributes:
        words: The `words` embedder, or None where `embedder` gives sparse vectors, which take its place.
        embedder: Any other. Its dense vectors are the embeddings.
        recipe: How to make that embedder again. The user's own vectors have none.
        centres: Each language's mean embedding, which is subtracted.
        saved_fingerprint: That of the embedder which a loaded model was fitted with.
    """

    words: FittedWords | None
    embedder: FittedEmbedder | None = None
    recipe: Recipe | None = None
    centres: LanguageCentres | None = None
    saved_fingerprint: str | None = None

    @classmethod
    def fit(cls, documents: Documents, spec: str, defaults: dict[str, Any]) -> tuple["Space", Features]:
        """Fit the words, and beside them the user's own vectors or the embedder that the spec leads to."""
        words, weights = WeightedWords().fit(documents)
        space = cls(words)
        given = GivenVectors.of(documents.articles)
        recipe = None if given else choose_recipe(spec, defaults, documents)
        method = recipe.build() if recipe else given
        if method is None:
            return space, space._features(weights.values, None, documents)
        embedder, vectors = method.fit(documents)
        space = space.with_embedder(embedder, recipe, vectors.values, documents)
        return space, space._features(weights.values, vectors.values, documents)

    def with_embedder(self, embedder: FittedEmbedder, recipe: Recipe | None, values: Any, sample: Documents) -> "Space":
        """Add an embedder, whose vectors for the sample are `values`."""
        if sp.issparse(values):
            return Space(None, embedder, recipe)
        is_known = values.any(axis=1)
        centres = LanguageCentres.fit(values[is_known], sample.languages[is_known], embedder.is_centred)
        return Space(self.words, embedder, recipe, centres)

    @property
    def fingerprint(self) -> str:
        return self.saved_fingerprint or (self.embedder.fingerprint if self.embedder else "words")

    @property
    def is_light(self) -> bool:
        """Whether articles are placed with no model to run, and so quickly and on any number of threads."""
        return self.recipe.is_light if self.recipe else self.embedder is None

    def check_embedder(self) -> None:
        """Refuse an embedder that has changed since the model was saved. This needs an encoder's files."""
        if self.saved_fingerprint and self.saved_fingerprint != replace(self, saved_fingerprint=None).fingerprint:
            problem = "The saved topics were fitted in another vector space than their encoder now gives"
            raise ModelError(f"{problem}: restore the encoder's files, or fit them again.")

    def transform(self, documents: Documents) -> Features:
        self.check_embedder()
        texts = self.recipe.read(documents) if self.recipe else documents
        values = self.embedder.transform(texts).values if self.embedder else None
        weights = self.words.transform(documents).values if self.words else None
        return self._features(weights, values, documents)

    def _features(self, weights: Any, values: Any, documents: Documents) -> Features:
        if self.centres is None:
            words = weights if self.words else unit_rows(sp.csr_array(values))
            return Features(words, np.zeros((len(documents), 0), np.float32), documents.languages)
        embeddings = self.centres.apply(values, documents.languages) * values.any(axis=1, keepdims=True)
        return Features(weights, embeddings, documents.languages)

    def are_familiar(self, documents: Documents, features: Features, topic_count: int | None = None) -> Flags:
        """Flag the articles that are in known words, or that the embedder can read.

        For the rest, the best topic would be a tie or an accident.
        """
        is_readable = features.embeddings.any(axis=1)
        has_evidence = is_readable | (np.diff(features.words.indptr) > 0) | (topic_count == 1)
        if self.words is None or self.words.tfidfs[0].columns.is_empty():  # there is no vocabulary to judge by
            return has_evidence
        has_stop_word = _mean_over_words(documents, documents.is_own_stop_word) > 0
        if self.recipe and self.recipe.is_automatic:
            is_readable &= has_stop_word  # an encoder gives random letters a vector too
        # A stop word of the corpus's own language is a known word, which spares most articles the look-up.
        is_readable |= has_stop_word & ~documents.is_foreign
        doubtful = np.flatnonzero(~is_readable)
        if len(doubtful):
            is_readable[doubtful] = _are_in_known_words(documents.take(doubtful), self.words)
        return is_readable & has_evidence


def _are_in_known_words(documents: Documents, vocabularies: FittedWords) -> Flags:
    """Flag the articles that have enough words, or n-grams, in the vocabularies.

    A foreign language's grammar is no sign of a subject, even where a few strays put it in the vocabulary.
    """
    term_ids = documents.words.term_ids
    word_shares, *ngram_shares = (tfidf.known_shares(documents)[term_ids] for tfidf in vocabularies.tfidfs)
    is_known = documents.is_stop_term[term_ids] | ((word_shares > 0) & ~documents.is_own_stop_word)
    known_share = _mean_over_words(documents, is_known)
    has_known = known_share > 0
    for shares in ngram_shares:
        has_known |= _mean_over_words(documents, shares) >= TUNING.known_ngram_share
    return np.where(documents.is_foreign, known_share > TUNING.foreign_known_share, has_known)


def _mean_over_words(documents: Documents, values: Flags | Floats) -> Floats:
    """Average a value over each article's words, leaving out the numbers."""
    words = documents.words
    is_word = words.terms.str.contains(r"\p{L}").to_numpy().take(words.term_ids)
    return words.sums(values * is_word) / words.sums(is_word).clip(1)


def build_views(features: Features, count: int | None) -> Views:
    """Reduce the features, and average them over ever more neighbours. `count` is that of the groups, if known."""
    size = len(features)
    groups = count or 3
    # Averaging over neighbours cancels what is particular to an article. They must not outnumber a topic.
    wide = int(max(1, min(size**0.5, TUNING.most_neighbours, size / groups / 2)))
    narrow = max(1, wide // 2)
    rows, similarities = nearest(features.words, EMBEDDING_SCALE * features.embeddings, min(wide, size - 1))
    short_walk = walk(neighbour_graph(rows[:, :narrow], similarities[:, :narrow]))
    wide_graph = neighbour_graph(rows, similarities)
    long_walk = walk(wide_graph)
    sharp = dense_vectors(features, max(min(TUNING.view_dimensions, size // 3), 2 * groups + 1))
    bridges = _bridges_languages(features)
    if bridges:  # neighbours share a language, so by their links alone each subject's languages would be clearly apart
        wide_graph = wide_graph + _links_across_languages(features, narrow)

    def blur(vectors: Floats, steps: list[sp.csr_array]) -> Floats:
        for step in steps:
            vectors = step @ vectors
            if bridges:
                vectors = LanguageCentres.fit(vectors, features.languages).apply(vectors, features.languages)
            vectors = unit_rows(vectors - vectors.mean(axis=0))
        return vectors

    def view(vectors: Floats, steps: list[sp.csr_array]) -> Floats:
        return principal_components(blur(vectors, steps), 2 * max(2 * groups, CONSENSUS.many_groups) + 1)

    near, far = thread_map(partial(blur, sharp), [[short_walk] * 3, [long_walk] * 3])
    starts = [(far, [long_walk] * 4), (far, []), (near, []), (sharp, [])]  # the slowest first
    return Views(thread_map(lambda start: view(*start), starts)[::-1], wide_graph)


def _bridges_languages(features: Features) -> bool:
    """Say whether the articles with embeddings are in several languages, which those are to bring together."""
    languages, sizes = np.unique(features.languages[features.embeddings.any(axis=1)], return_counts=True)
    return len(languages) > 1 and sizes.max() < 0.98 * sizes.sum()


def _links_across_languages(features: Features, count: int) -> sp.csr_array:
    """Link each article to the articles of other languages whose embeddings are nearest to its own."""
    rows = np.zeros((len(features), count), int)
    similarities = np.zeros((len(features), count), np.float32)

    def search(block: Ints, others: Ints, columns: Floats) -> None:
        products = features.embeddings[block] @ columns
        best = np.argpartition(products, -min(count, len(others)), axis=1)[:, -count:]
        rows[block, : best.shape[1]] = others[best]
        similarities[block, : best.shape[1]] = np.take_along_axis(products, best, axis=1)

    for language in np.unique(features.languages):
        own = np.flatnonzero(features.languages == language)
        others = np.flatnonzero(features.languages != language)
        blocks = np.split(own, range(BLOCK, len(own), BLOCK))
        thread_map(partial(search, others=others, columns=features.embeddings[others].T), blocks)
    return neighbour_graph(rows, similarities)


def dense_vectors(features: Features, dimensions: int) -> Floats:
    """Reduce the words to that many dimensions, and put the embeddings beside them."""
    latent = latent_semantics(features.words, dimensions)
    latent = unit_rows(latent - latent.mean(axis=0))
    if _bridges_languages(features):  # words would pull the languages apart again; they still choose the neighbours
        latent *= ~features.embeddings.any(axis=1, keepdims=True)
    return unit_rows(np.hstack([latent, features.embeddings]))


def walk(graph: sp.csr_array) -> sp.csr_array:
    """Make one step of averaging, in which an article counts as its own mutual neighbour."""
    links = graph + 2 * sp.eye_array(graph.shape[0], dtype=np.float32)
    return (sp.diags_array(1 / links.sum(axis=1)) @ links).tocsr()
