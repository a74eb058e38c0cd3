"""Where the news of an article begins."""

from khabar.analysis.documents import Documents
from khabar.analysis.sentences import news_sentences


def news_starts(documents: Documents) -> list[int]:
    """Find where the first sentence of each article's text starts, after any caption, share bar and dateline.

    Args:
        documents: The articles. The first few hundred characters of each text are enough.

    Returns:
        For each article, how many characters of its text come before the news.
    """
    passages = documents.boilerplate_passages()
    languages = documents.with_known_languages().languages.tolist()
    starts = []
    for row, text in enumerate(documents.articles["text"]):
        start, *_ = next(news_sentences(text, languages[row], passages.get((row, "text"), ())), [0])
        starts.append(start)
    return starts
