"""Topic names written by a language model, on request only."""

from collections.abc import Mapping, Sequence

from khabar import progress
from khabar.remote import RemoteError, Server
from khabar.topic_model.keywords import Description

HEADLINE_LETTERS, NAME_LETTERS, NAME_WORDS = 150, 80, 10
_REQUEST = (
    "Name this news topic in at most five words, in the language of its headlines. Reply with the name alone.\n\n"
    "Keywords: {keywords}\nHeadlines:\n{headlines}"
)


def written_names(
    server: Server, model: str, topics: Mapping[int, tuple[Description, Sequence[str]]]
) -> dict[int, str]:
    """Names for as many of the topics, each given with its typical headlines, as the server names well."""
    progress.log.warning(
        f"Sending the keywords and typical headlines (or first {HEADLINE_LETTERS} letters) "
        f"of {len(topics)} topics to {server}, for {model} to name them."
    )
    names: dict[int, str] = {}
    try:
        with progress.task("Asking for names", len(topics)) as advance:
            for topic, (description, headlines) in topics.items():
                keywords = description.keywords + description.phrases
                lines = (f"- {' '.join(headline[:HEADLINE_LETTERS].split())}" for headline in headlines)
                reply = server.chat(model, _REQUEST.format(keywords=", ".join(keywords), headlines="\n".join(lines)))
                name = reply.rpartition("</think>")[2].strip().partition("\n")[0].strip(" \r\"'“”*#.۔")
                if 0 < len(name) <= NAME_LETTERS and len(name.split()) <= NAME_WORDS and name not in names.values():
                    names[topic] = name
                advance(1)
        fault = "gave no short, distinct name"
    except RemoteError as error:
        fault = f"failed ({error.cause})"
    if len(names) < len(topics):
        progress.log.warning(f"The server {fault}, so {len(topics) - len(names)} topics keep their keyword names.")
    return names
