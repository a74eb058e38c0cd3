"""The tuned constants of khabar's own topic method."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """The constants, each with its reason.

    Attributes:
        dimensions: How many latent dimensions the words are reduced to. Later ones are mostly noise.
        embedding_share: The weight of embeddings beside words, in the similarity of two articles. Cosines between
            word vectors run at about half of those between an encoder's vectors.
        penalties: The classifier's, tried in turn. The first is firm enough to overrule a doubtful label, and the
            others are for groups too small to survive it.
        sharpness: Turns scores into shares. A typical article, which leads by 0.6, gets nine tenths among five topics.
        subtopics_per_root: Times the square root of the articles, so that subtopics grow in number and size alike.
        smallest_subtopic: The fewest articles in an average subtopic, which needs some to be named from.
        anchor_share: How much of an average topic the best matches of a guide's seeds may start as.
        seed_weight: Beside the views, which weigh 1. With more, a passing mention outweighs the subject.
        foreign_known_share: The share of a foreign text's words that must be known for it to get a topic. Names and
            numbers give less, and a text that was only mistaken for foreign has more.
        known_ngram_share: The same for any text's character n-grams. Random letters match less, and new forms of
            known words more.
        naming_share: A language with less of a topic than this has keywords, but no part in its name.
        repeat_cosine: An article whose words are this near to an example's is a rewrite of it, and is not shown too.
        variety: How much an example loses for resembling those before it, so that they show the topic's range.
    """

    dimensions: int = 100
    embedding_share: float = 0.5
    penalties: tuple[float, ...] = (4.0, 1.0, 0.05)
    sharpness: int = 6
    subtopics_per_root: float = 1.25
    smallest_subtopic: int = 6
    anchor_share: float = 0.3
    seed_weight: float = 0.4
    foreign_known_share: float = 0.5
    known_ngram_share: float = 0.2
    naming_share: float = 0.15
    repeat_cosine: float = 0.6
    variety: float = 0.7


TUNING = Tuning()
