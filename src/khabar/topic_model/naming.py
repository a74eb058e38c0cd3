"""Topic names written by a language model, on request only."""

from collections.abc import Container
from dataclasses import replace

import polars as pl

from khabar import progress
from khabar.remote import RemoteError, Server
from khabar.topic_model.keywords import Description

HEADLINE_LETTERS = 150
NAME_LETTERS = 80
NAME_WORDS = 10
_REQUEST = (
    "Name this news topic in at most five words, in the language of its headlines. Reply with the name alone.\n\n"
    "Keywords: {keywords}\nHeadlines:\n{headlines}"
)


def with_written_names(
    descriptions: list[Description], examples: list[pl.DataFrame], kept: Container[str], server: Server, model: str
) -> list[Description]:
    """Rename as many of the topics as the server names well.

    Args:
        descriptions: The topics.
        examples: Each topic's typical articles.
        kept: The names that a guide gave. Those topics are not sent.
        server: Where to ask.
        model: The language model there.
    """
    topics = [topic for topic, description in enumerate(descriptions) if description.name not in kept]
    if not topics:
        return descriptions
    sent = f"the keywords and typical headlines (or first {HEADLINE_LETTERS} letters) of {len(topics)} topics"
    progress.log.warning(f"Sending {sent} to {server}, for {model} to name them.")
    names: dict[int, str] = {}
    try:
        with progress.task("Asking for names", len(topics)) as advance:
            for topic in topics:
                reply = server.chat(model, _request(descriptions[topic], examples[topic]))
                answer = reply.split("</think>")[-1].strip()
                name = answer.split("\n")[0].strip(" \r\"'“”*#.۔")
                if 0 < len(name) <= NAME_LETTERS and len(name.split()) <= NAME_WORDS and name not in names.values():
                    names[topic] = name
                advance(1)
        fault = "gave no short, distinct name"
    except RemoteError as error:
        fault = f"failed ({error.cause})"
    if len(names) < len(topics):
        progress.log.warning(f"The server {fault}, so {len(topics) - len(names)} topics keep their keyword names.")
    return [replace(old, name=names.get(topic, old.name)) for topic, old in enumerate(descriptions)]


def _request(description: Description, examples: pl.DataFrame) -> str:
    headlines = [(title or text)[:HEADLINE_LETTERS] for title, text in examples.select("title", "text").rows()]
    lines = [f"- {' '.join(headline.split())}" for headline in headlines]
    return _REQUEST.format(keywords=", ".join(description.keywords + description.phrases), headlines="\n".join(lines))
