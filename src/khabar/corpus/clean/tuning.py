"""The tuned values by which `clean` drops rows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CleanTuning:
    article_words: int = 85  # the first paper's limit, under which a text is a brief
    boilerplate_sample: int = 3000  # articles: enough to see each outlet's boilerplate many times
    teaser_bytes: int = 200  # a shorter body cannot tell two articles apart without their titles
    clause_words: int = 6  # on end, without punctuation: more than a name or a term has
    mixed_share: float = 0.2  # of the words: more than the odd quotation in another script takes
    mixed_words: int = 10  # fewer are a name or a slogan, however short the text is
    even_share: float = 0.4  # of the words: with this many in another script, a text has no main language
    proposed_share: float = 0.25  # of two MinHash signatures: low, since each pair is then compared word by word
    proposals: int = 3  # for each article, so that the work does not grow with the square of a group of copies
    copy_words: int = 25  # in a shorter text, such as a headline, one changed word is other news
    shared_runs: float = 0.7  # of a copy's runs of words: the rest leaves room for a dateline and small edits
    passage_words: int = 15  # on end: more than a dateline, and less than a report under a shared boilerplate


TUNING = CleanTuning()
