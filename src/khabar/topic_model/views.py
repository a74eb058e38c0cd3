"""Several views of the same articles, from sharp to blurred, for the consensus to compare."""

import numpy as np
import scipy.sparse as sp

from khabar.cluster.consensus import Views
from khabar.cluster.tuning import CONSENSUS
from khabar.embed.centre import LanguageCentres
from khabar.embed.lsa import latent_semantics, principal_components
from khabar.neighbours import nearest, neighbour_graph
from khabar.parallel import thread_map
from khabar.text.weights import unit_rows
from khabar.topic_model.space import Features
from khabar.topic_model.tuning import TUNING
from khabar.types import Floats

EMBEDDING_SCALE = np.float32(TUNING.embedding_share**0.5)


def build_views(features: Features, count: int | None) -> Views:
    """Reduce the features, and average them over ever more neighbours. `count` is that of the groups, if known."""
    size = len(features)
    groups = count or 3
    # Averaging over neighbours cancels what is particular to an article. They must not outnumber a topic.
    wide = int(max(1, min(size**0.5, size / groups / 2)))
    narrow = max(1, wide // 2)
    rows, similarities = nearest(features.words, EMBEDDING_SCALE * features.embeddings, min(wide, size - 1))
    short_walk = walk(neighbour_graph(rows[:, :narrow], similarities[:, :narrow]))
    wide_graph = neighbour_graph(rows, similarities)
    long_walk = walk(wide_graph)
    sharp = dense_vectors(features, min(TUNING.dimensions, max(size // 3, 2 * groups + 1)))
    bridges = _bridges_languages(features)

    def view(walks: list[sp.csr_array]) -> Floats:
        vectors = sharp
        for step in walks:
            vectors = step @ vectors
            if bridges:
                vectors = LanguageCentres.fit(vectors, features.languages).apply(vectors, features.languages)
            vectors = unit_rows(vectors - vectors.mean(axis=0))
        return principal_components(vectors, 2 * max(2 * groups, CONSENSUS.counts[-1]) + 1)

    return Views(thread_map(view, [[], [short_walk] * 2, [long_walk] * 2, [long_walk] * 3]), wide_graph)


def _bridges_languages(features: Features) -> bool:
    """Say whether the articles with embeddings are in several languages, which those are to bring together."""
    languages, sizes = np.unique(features.languages[features.embeddings.any(axis=1)], return_counts=True)
    return len(languages) > 1 and sizes.max() < 0.98 * sizes.sum()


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
