"""The constants of the summaries that were chosen by scoring and reading real news. They serve every corpus."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """The tuned constants of the default method, and of the rules that every method keeps to.

    Attributes:
        position_decay: News puts what matters first, so a sentence's chance falls by this power of its position.
        title_weight: How much its chance rises with the words of the title, which an editor chose as the gist.
        opening_weight: How much it rises with the words of the first sentence.
        least_recurrence: A sentence whose words never recur keeps some chance.
        unfit_weight: A caption or a heading has almost no chance, but an article may have nothing else.
        overhead_words: What a sentence costs beside its words, so that scraps are not preferred.
        overhead_in_sentences: Where only sentences are counted, a long one costs little more than a short one.
        repeat_in_article: The share of content words that makes a sentence a repeat. An author seldom repeats a thing.
        repeat_across_articles: The share is lower between two articles, since two outlets do say the same thing.
        repeat_in_openings: It is lowest between two first sentences, which nearly always tell the same news.
        few_words: Fewer content words than this, found again inside a longer sentence, are no repeat.
        most_together: A sentence that would bring more than this along would crowd out the rest, and is left out.
        most_misses: So many sentences that overrun the length are passed over before the summary ends.
        heading_words: A longer line with no full stop is prose that lost its last mark, and not a heading.
        credit_words: A credit this short stands alone, so the sentence before it is its caption.
        fewest_words: A shorter sentence is a scrap.
        speaker_words: How far "he" may stand before "said".
        speaker_words_by_quote: The same in a sentence with a quotation, where a farther "he" is a quoted word.
        speaker_sentences: How far back a speaker is looked for.
        story_articles: A story's lead and latest toll are looked for in at most so many reports.
        story_sentences: How long a story's summary is.
        story_letters: After so many characters a report is into details and background, which no summary reaches.
        teaser_words: A shorter article is a teaser. If it gives the headline, even an earlier report may lead.
        opening_depth: A report tells its news within so many sentences.
        opening_decay: Each sentence further down needs more of the headline's words, by this factor, to be the opening.
        telling_words: A sentence with this many of the headline's content words tells the same news.
        own_lead_weight: Another report's opening leads only if it has this many times as much of the headline.
        long_words: A longer sentence is several that lost their full stops, or captions that ran together.
        standfirst_share: A first sentence is a standfirst if the body has more than this share of it again.
        foreign_share: A sentence with more Latin words than this, among another script, is not the article's own.
    """

    position_decay: float = 0.2
    title_weight: float = 3
    opening_weight: float = 0.5
    least_recurrence: float = 0.05
    unfit_weight: float = 1e-3
    overhead_words: int = 5
    overhead_in_sentences: int = 25
    repeat_in_article: float = 0.75
    repeat_across_articles: float = 0.5
    repeat_in_openings: float = 0.3
    few_words: int = 6
    most_together: int = 8
    most_misses: int = 5
    heading_words: int = 60
    credit_words: int = 10
    fewest_words: int = 3
    speaker_words: int = 12
    speaker_words_by_quote: int = 3
    speaker_sentences: int = 6
    story_articles: int = 4
    story_sentences: int = 3
    story_letters: int = 1500
    teaser_words: int = 50
    opening_depth: int = 4
    opening_decay: float = 0.55
    telling_words: int = 3
    own_lead_weight: float = 2
    long_words: int = 70
    standfirst_share: float = 0.55
    foreign_share: float = 0.4


TUNING = Tuning()
