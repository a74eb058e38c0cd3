"""The tuned constants of the consensus and of the choice of a count. Every topic depends on them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ConsensusTuning:
    """How groupings are made, and how their count is chosen.

    Attributes:
        rounds: The most rounds of one k-means run. The consensus mends what a run leaves unsettled.
        rows_per_move: A run has settled when at most one row in so many moves.
        seed_trials: How many rows k-means++ tries for each centre.
        finer: K-means halves a large subject before it lets a small one stand alone. Groupings that are this many
            times finer, and are then merged again, do not.
        many_groups: Past this count, more groupings cost more than they add.
        counts: The counts that are tried first. They thin out where one topic more makes little difference.
        search_rows: How many rows the count is chosen on, which bounds the time that it takes.
        merit_noise: About how far, in proportion, a merit moves between samples of one corpus.
        clearly_apart: Groups are beyond doubt when they have under this share of the links that chance would give.
        few: So few topics tell a reader little.
        few_handicap: What the merit of so few is multiplied by, so that they must win by more than noise.
        always_tried: The search reaches this count, since merits rise and fall among small counts.
        patience: The search stops once this many counts in a row are hopeless.
        hopeless: A count is hopeless when it has under this share of the best merit.
    """

    rounds: int = 30
    rows_per_move: int = 500
    seed_trials: int = 4
    finer: tuple[float, ...] = (1.5, 2)
    many_groups: int = 30
    counts: tuple[int, ...] = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 17, 20, 24, 30)
    search_rows: int = 2000
    merit_noise: float = 0.03
    clearly_apart: float = 0.3
    few: int = 3
    few_handicap: float = 0.92
    always_tried: int = 10
    patience: int = 3
    hopeless: float = 0.8


CONSENSUS = ConsensusTuning()
