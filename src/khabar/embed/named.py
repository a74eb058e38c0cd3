"""An embedder that the user named, fitted on articles."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from khabar.analysis.documents import Documents
from khabar.embed.base import FittedEmbedder, State
from khabar.errors import ModelError


@dataclass(frozen=True)
class NamedEmbedder:
    spec: str
    defaults: dict[str, Any]
    fitted: FittedEmbedder
    portable: bool
    reads_raw_text: bool  # whether it gets the share bars, datelines and other boilerplate too

    @classmethod
    def fit(
        cls, spec: str, defaults: dict[str, Any], documents: Documents, reads_raw_text: bool
    ) -> tuple["NamedEmbedder", Any]:
        from khabar.embed.registry import embedder

        method = embedder(spec, **defaults)
        fitted, vectors = method.fit(whole_texts(documents, reads_raw_text))
        return cls(spec, defaults, fitted, method.portable, reads_raw_text), vectors.values

    @classmethod
    def restore(cls, spec: str, defaults: dict[str, Any], reads_raw_text: bool, state: State) -> "NamedEmbedder":
        from khabar.embed.registry import embedder

        if not (method := embedder(spec, **defaults)).portable:
            raise ModelError(
                "The saved model would send text away or run code, which khabar never saves: fit it again."
            )
        return cls(spec, defaults, method.restore(state), True, reads_raw_text)

    @property
    def fingerprint(self) -> str:
        return self.fitted.fingerprint

    def vectors(self, texts: Documents) -> Any:
        return self.fitted.transform(whole_texts(texts, self.reads_raw_text)).values


def whole_texts(documents: Documents, raw: bool) -> list[str]:
    """Join each title to its text, with the boilerplate cut unless `raw`."""
    news = documents.articles if raw else pl.concat(documents.map(Documents.without_boilerplate, "Cutting boilerplate"))
    return (news["title"] + "\n" + news["text"]).str.strip_chars().to_list()
