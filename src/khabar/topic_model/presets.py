"""Named pairs of an embedder and a clusterer."""

_HYBRID = ("lda-bert-ae?clean=3", "kmeans")
_DICE = ("bow?clean=4", "kmeans-matrix?measure=dice")

PRESETS = {
    "auto": ("auto", "auto"),
    "bertopic": ("paraphrase", "bertopic"),
    "lda-bert-ae": _HYBRID,
    "jaccard": ("bow?clean=4", "kmeans-matrix?measure=jaccard"),
    "dice": _DICE,
    "paper1": ("mbert?clean=1", "hdbscan"),
    "paper2": ("bert?layer=-2&tokens=25&clean=2", "kmeans"),
    "paper3": _HYBRID,
    "paper4": _DICE,
}
