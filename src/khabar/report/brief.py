"""The front page as Markdown, short enough to paste into a message."""

import re
from urllib.parse import quote

from khabar.editions.edition import Edition
from khabar.editions.forwarding import fit_to_forward
from khabar.report.page import templates
from khabar.report.paper import Paper
from khabar.report.words import words_for

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def render_brief(edition: Edition, language: str | None = None, match: str | None = None) -> str:
    paper = Paper(fit_to_forward(edition))
    links = paper.selection.articles["link"]
    text = templates.get_template("brief.md").render(
        paper=paper,
        say=words_for(language, paper.languages),
        match=match,
        plain=lambda text: _MARKUP.sub(r"\\\g<0>", _BREAKS.sub(" ", text).strip()),
        link=lambda place: links[place] and quote(links[place], safe="%/:?#@!$&+,;="),
    )
    return text.strip() + "\n"
