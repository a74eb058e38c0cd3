"""The tuned constants of training."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """How the tagger, the segmenter and the summariser are trained.

    Attributes:
        tagger_crf: The CRF's L1 and L2 penalties, and its most rounds. L1 drops features, which keeps a model small.
        segmenter_crf: The same for the segmenter, which has features for every letter and so a stronger L1.
        vocabulary_folds: The segmenter reads each sentence with the words of the other folds. With ten, nearly as
            many words are known in training as in use.
        kept_features: How many of a sentence's features a ranking keeps, as in paper 5.
        validation_share: The articles that choose a summariser's settings and when it stops. A fifth is customary.
        copied_share: A sentence is in an extract that has this share of its word pairs, and a summary is an extract
            if this share of it is such sentences. It is below 1 to allow for small edits.
        votes: How many raters must choose a sentence, which is a majority of the usual three.
    """

    tagger_crf: tuple[float, float, int] = (0.1, 0.3, 80)
    segmenter_crf: tuple[float, float, int] = (0.25, 0.3, 100)
    vocabulary_folds: int = 10
    kept_features: int = 11
    validation_share: float = 0.2
    copied_share: float = 0.8
    votes: int = 2


TUNING = Tuning()
