"""The tuned values of the story method, each with its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Values that were chosen by reasoning, and checked on labelled news. The fitted weights are below."""

    # Reading an article
    event_words: int = 450  # the event is told first; the rest is background, which other events share
    lead_words: int = 35  # about the first sentence
    opening_words: int = 80  # a report has said where its event happened by then
    teaser_words: int = 25  # a short text of this length has a sentence beyond its headline
    untitled_words: int = 12  # stand in for a missing title
    title_emphasis: float = 3.0
    lead_emphasis: float = 2.0  # on top of `body_emphasis`, and fading
    lead_fading_words: float = 50.0
    body_emphasis: float = 0.3
    count_power: float = 0.75  # a repeated name tells more than a logarithm allows, and less than its count
    stem_letters: int = 6  # joins the forms that a stemmer leaves apart, such as Indonesia and Indonesian
    unstemmed_letters: int = 5  # the same, where a language has no stemmer
    unshared_weight: float = 0.5  # a word that no other article has may be a misspelling, and can match nothing
    small_unshared_weight: float = 0.65  # what is added to that, in a corpus of next to no articles
    small_articles: int = 20  # half of it is added in a corpus of this size
    assumed_articles: int = 50  # a word is not common for being in a handful of articles that are all there are

    # Finding neighbours
    neighbours: int = 8
    shortlist: int = 12  # by the telling terms alone; it holds nearly all of the true neighbours
    telling_weight: float = 0.25  # a term needs this weight, times the root of the share of articles that have it
    fading_days: float = 7.0  # a neighbour's rank falls with the days between two reports
    undated_closeness: float = 0.9  # so that a report of the same day outranks one of unknown date
    least_similarity: float = 0.06  # two reports of one event share more than this
    embedding_share: float = 0.6  # of the similarity of two headlines, which share too few words
    own_neighbour_weight: float = 0.5  # an article counts among its own neighbours, as a close one would
    crowded_similarity: float = 0.3  # an article whose neighbours are all this close is in a much-reported story

    # Merging
    event_days: float = 7.0  # no event is reported for longer, unless a text is reprinted
    reprint_similarity: float = 0.9  # a daily price report is under this, since its figures change
    template_similarity: float = 0.5  # a text that is this like those of other weeks is written to a template
    figure_share: float = 0.045  # of its words; a market report has about twice this, and other news under half
    shared_figures: float = 0.7  # two reports of one day's prices share their figures about as much as their words
    same_day: float = 0.75  # in days
    levels: tuple[float, ...] = (5, 3.5, 2.5, 1.8, 1.2, 0.7, 0.3, 0, 0)  # the surest merges come first
    rounds: int = 2  # at each level
    margin: float = 1.5  # a group that is not its partner's best waits this much longer, so that no chain forms

    # Choosing a headline
    full_title_words: int = 9  # a shorter title seldom says who did what
    main_language_lead: float = 2.5  # more than lies between two sound titles, and less than rescues a gallery's

    # Joining languages
    bridge_embedding_share: float = 0.6  # the rest is names and numbers
    bridge_similarity: float = 0.31  # embeddings alone give up to about this to two events of one kind
    bridge_days: float = 2.5  # stories this far apart keep a third of their similarity


@dataclass(frozen=True)
class AffairTuning:
    """Two groups of stories are one affair if their score, in which similarity counts on a log scale, is above zero."""

    similarity: float = 0.06  # the least, apart from the one word that two stories share most
    headline_similarity: float = 0.2  # a few words in common are a larger share of a headline
    teaser_similarity: float = 0.12
    sharpness: float = 4.0
    newness: float = 1.0  # it takes more to start an affair than to add to one that has several stories
    fading_days: float = 60.0  # a case may rest for weeks
    follows_ratio: float = 1.5  # a story must be more like the one that it follows than like the rest of its affair
    follows_recency: float = 0.3
    follows_days: float = 0.25  # stories of the same hours run side by side
    named_stories: int = 4  # fewer share too many phrases by chance, so a headline names them better
    name_coverage: float = 0.3  # the share of its stories that use a name; a phrase of one episode falls short
    name_candidates: int = 12
    name_tied_share: float = 0.8  # a phrase that runs on into another word more often than this lacks its end


TUNING = Tuning()
AFFAIRS = AffairTuning()

# The log odds that two groups of full articles report one event. `benchmarks/fit_stories.py` fits these.
ARTICLE_WEIGHTS = {
    "bias": -1.28,
    "log_similarity": 2.3,
    "shared_neighbours": 3.78,
    "shared_numbers": 1.25,
    "key_term_conflict": -1.69,
    "place_conflict": -1.45,
    "ordinal_conflict": -4.32,
    "dated": 2.41,
    "log_days_apart": -1.13,
    "log_silence": -0.9,
    "recurrence": -0.71,
    "log_size": 0.25,
    "undated_crowding": 2.75,
}
# The same for headlines, where an encoder knows their language, and where none does.
EMBEDDED_HEADLINE_WEIGHTS = {
    "bias": -5.36,
    "similarity": 4.15,
    "embedding_similarity": 2.57,
    "shared_neighbours": 5.27,
    "place_conflict": -0.97,
    "ordinal_conflict": -2.25,
    "log_days_apart": -1.04,
    "crowding": 4.48,
}
HEADLINE_WEIGHTS = {
    "bias": -0.87,
    "log_similarity": 0.97,
    "shared_neighbours": 4.44,
    "place_conflict": -1.17,
    "ordinal_conflict": -0.96,
    "log_days_apart": -1.01,
    "crowding": 3.92,
}
# A headline may leave a place out, but a teaser has room for it, so there a conflict tells more.
TEASER_WEIGHTS = {"place_conflict": -2.2, "ordinal_conflict": -2.7}
# What conflicts take from the score of two groups of stories.
AFFAIR_WEIGHTS = {
    "key_term_conflict": -3.0,  # events of one kind share their common words, and not their names
    "place_conflict": -4.0,  # storms on two coasts are two matters, however like their words
}
# How well a title would stand over its story.
TITLE_WEIGHTS = {
    "outcomes": 2.1,
    "typicality": 2.0,
    "agreement": 6.0,
    "is_copy": -0.4,  # the outlet that wrote a report gets the credit for it
    "log_words": 1.8,
    "has_number": 0.8,
    "lateness": 0.2,
    "reactions": -1.2,
    "previews": -0.7,
    "quotation": -0.5,
    "reply": -1.5,
    "old_number": -1.8,
    "sidelines": -2.2,
    "old_count": -1.1,
    "old_toll": -8.0,  # more than any sound title can lack
}
