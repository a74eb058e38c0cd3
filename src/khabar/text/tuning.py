"""The tuned constants of boilerplate, of copies and of language identification."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BoilerplateTuning:
    """What makes a repeated run of words boilerplate.

    Attributes:
        min_articles: A run in fewer articles may be there by chance.
        corpus_share: A run is widespread when this share of the corpus has it.
        outlet_share: This share of one outlet will do as well, so that a small outlet's habits count too.
        edge_words: How far the start or the end of a body reaches. A field under twice as long is a headline.
        edge_share: A short run must be at one end in this share of its uses.
        top_words: How far the start reaches for three words: a repeated headline and a byline may come above them.
        caption_words: The most words that come above a share bar.
        tag_words: The most words in a label that punctuation sets off from a headline: "Video:", "- The Post".
        fixed_articles: In so many articles, a subject's own word would also be used outside its phrase.
        passage_words: A passage this long that opens so many articles is widespread too, whatever their share.
        news_words: An article with fewer words left over is a copy, and not news inside boilerplate.
        one_subject: How far the mean cosine among a short run's articles may exceed that among any articles.
            Beyond it, the run is a subject's own phrase.
        one_event: The same for a long or fixed run. One that a whole section repeats is still boilerplate,
            unless its articles report one event.
    """

    min_articles: int = 5
    corpus_share: float = 0.02
    outlet_share: float = 0.2
    edge_words: int = 20
    edge_share: float = 0.8
    top_words: int = 40
    caption_words: int = 80
    tag_words: int = 4
    fixed_articles: int = 10
    passage_words: int = 24
    news_words: int = 8
    one_subject: float = 0.03
    one_event: float = 0.1


@dataclass(frozen=True)
class CopyTuning:
    """What makes two articles copies of each other.

    Attributes:
        shingle: How many words make a shingle. Articles on one subject share many pairs of words, but few triples.
        bands: How many chances two articles get to be compared. With these, about 97% of the faintest copies are.
        band_width: How many values of a signature must all agree in one band.
        shared_shingles: Two reports of one event share a few quotes at most, and a copy keeps most of its shingles.
    """

    shingle: int = 3
    bands: int = 20
    band_width: int = 3
    shared_shingles: float = 0.55


@dataclass(frozen=True)
class LanguageTuning:
    """How a text's language is told.

    Attributes:
        head_bytes: How much of a text is read. A few sentences settle its language, and more only take time.
        unseen_share: The share that is granted to a language which the corpus has not shown. Such a language needs
            that much better odds than the main one.
        kin: The model fits a language that it knows to that one and its kin, this many in all, and Roman Urdu to
            many languages about equally.
        latin_bytes: A text with fewer bytes for each character is in Latin letters, since others take two or more.
        letter_odds: The log odds for Roman Urdu that each letter of one of its function words adds.
    """

    head_bytes: int = 320
    unseen_share: float = 1e-4
    kin: int = 3
    latin_bytes: float = 1.2
    letter_odds: float = 7.0


BOILERPLATE = BoilerplateTuning()
COPIES = CopyTuning()
LANGUAGE = LanguageTuning()
