"""Where the news of an article begins."""

from khabar.analysis.documents import Documents
from khabar.analysis.trimming import news_spans


def news_starts(documents: Documents) -> list[int]:
    """Count the characters of each article's text that come before its news: caption, share bar and dateline."""
    passages = documents.boilerplate_passages()
    starts = []
    for row, (text, language) in enumerate(documents.articles.select("text", "language").rows()):
        spans = news_spans(text, language, passages.get((row, "text"), ()))
        starts.append(next(spans, (0,))[0])
    return starts
