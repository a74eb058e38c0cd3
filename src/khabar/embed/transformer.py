"""A model from the Hugging Face hub or a folder: on ONNX Runtime where that reproduces it, else on PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np

from khabar.embed.base import Norm, Pretrained, digest, normalised
from khabar.embed.encoder import Encoder, hub
from khabar.embed.encoder.checkpoint import Unsupported, read_settings
from khabar.embed.encoder.pooling import Pooling
from khabar.parallel import map_chunks
from khabar.parallel.hardware import chosen
from khabar.types import Vectors

if TYPE_CHECKING:
    from khabar.embed.pytorch import TorchEncoder

Tokens = Annotated[int, 3, 1_000_000]
Precision = Literal["int8", "float32"]
RAY_TEXTS = 1000


def runs_on_onnx(model: str) -> bool:
    try:
        read_settings(model, None)
    except Unsupported:
        return False
    return hub.optional_file(model, hub.TOKENIZER) is not None


@dataclass(frozen=True)
class Transformer(Pretrained):
    """Pooled hidden states of an encoder or a decoder. Without `pooling` and `tokens`, the model's own are used."""

    model: str
    layer: int = -1
    pooling: Pooling | None = None
    tokens: Tokens | None = None
    norm: Norm = "unit"
    prefix: str = ""
    precision: Precision = "int8"
    engine: Literal["auto", "onnx", "torch"] = "auto"
    trust_remote_code: bool = False

    def transform(self, texts: Sequence[str]) -> Vectors:
        if chosen().ray and len(texts) > RAY_TEXTS:
            chunks = [texts[start : start + RAY_TEXTS] for start in range(0, len(texts), RAY_TEXTS)]
            parts = map_chunks(replace(self).transform, chunks, "Encoding")  # a copy, so no loaded model is sent
            return Vectors(np.vstack([part.values for part in parts]), self.fingerprint)
        pooled = self._encoder.encode([self.prefix + text for text in texts]).values
        return Vectors(normalised(pooled, self.norm), self.fingerprint)

    @property
    def fingerprint(self) -> str:
        return digest(self._encoder.fingerprint, self.norm, self.prefix)

    @property
    def portable(self) -> bool:
        return not self.trust_remote_code

    @cached_property
    def _encoder(self) -> "Encoder | TorchEncoder":
        if self.engine == "onnx" or (self.engine == "auto" and self.portable and runs_on_onnx(self.model)):
            return Encoder(self.model, self.precision, self.tokens, self.layer, self.pooling, unit=False)
        return self._torch_encoder()

    def _torch_encoder(self) -> "TorchEncoder":
        from khabar.embed.pytorch import HiddenStates

        return HiddenStates(self.model, self.tokens, self.trust_remote_code, self.layer, self.pooling)


class SentenceTransformer(Transformer):
    """The model with all of its modules, such as a dense layer after the pooling."""

    def _torch_encoder(self) -> "TorchEncoder":
        from khabar.embed.pytorch import SentenceModules

        if self.layer != -1 or self.pooling:
            return super()._torch_encoder()
        return SentenceModules(self.model, self.tokens, self.trust_remote_code)
