"""Every clusterer, by name."""

from khabar.cluster.agglomerative import Agglomerative
from khabar.cluster.base import Clusterer
from khabar.cluster.bertopic import Bertopic
from khabar.cluster.centroids import KMeans, MatrixKMeans
from khabar.cluster.density import Hdbscan, HdbscanGrid
from khabar.errors import InputError
from khabar.specs import Spec

CLUSTERERS: dict[str, type[Clusterer]] = {
    "kmeans": KMeans,
    "agglomerative": Agglomerative,
    "hdbscan": Hdbscan,
    "hdbscan-grid": HdbscanGrid,
    "bertopic": Bertopic,
    "kmeans-matrix": MatrixKMeans,
}


def clusterer(spec: str) -> Clusterer:
    """Make a clusterer from its name and options.

    Args:
        spec: `kmeans`, `agglomerative`, `hdbscan`, `hdbscan-grid`, `bertopic` or `kmeans-matrix`, with any options
            after a question mark, as in `agglomerative?linkage=weighted&cut=0.79`.

    Returns:
        A clusterer, whose method `cluster` labels the rows of a matrix.

    Raises:
        InputError: If the name or an option is unknown, or an option's value is not allowed.
    """
    parsed = Spec.parse(spec)
    if parsed.name not in CLUSTERERS:
        raise InputError(f"Unknown clusterer {parsed.name!r}: choose from {', '.join(CLUSTERERS)}.")
    return parsed.build(CLUSTERERS[parsed.name], {})
