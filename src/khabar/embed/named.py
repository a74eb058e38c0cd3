"""An embedder that the user named, fitted on articles."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from khabar.embed.base import FittedEmbedder, State
from khabar.errors import ModelError
from khabar.text.analysis import Texts


@dataclass(frozen=True)
class NamedEmbedder:
    spec: str
    defaults: dict[str, Any]
    fitted: FittedEmbedder
    portable: bool

    @classmethod
    def fit(cls, spec: str, defaults: dict[str, Any], articles: pl.DataFrame) -> tuple["NamedEmbedder", Any]:
        from khabar.embed.registry import embedder

        method = embedder(spec, **defaults)
        fitted, vectors = method.fit(whole_texts(articles))
        return cls(spec, defaults, fitted, method.portable), vectors.values

    @classmethod
    def restore(cls, spec: str, defaults: dict[str, Any], state: State) -> "NamedEmbedder":
        from khabar.embed.registry import embedder

        if not (method := embedder(spec, **defaults)).portable:
            raise ModelError(
                "The saved model would send text away or run code, which khabar never saves: fit it again."
            )
        return cls(spec, defaults, method.restore(state), True)

    @property
    def fingerprint(self) -> str:
        return self.fitted.fingerprint

    def vectors(self, texts: Texts) -> Any:
        return self.fitted.transform(whole_texts(texts.articles)).values


def whole_texts(articles: pl.DataFrame) -> list[str]:
    return (articles["title"] + "\n" + articles["text"]).str.strip_chars().to_list()
