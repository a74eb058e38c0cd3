"""Whether a corpus needs an encoder, and which."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from khabar.analysis.documents import Documents
from khabar.embed.encoder import ENGLISH, MULTILINGUAL, Encoder
from khabar.parallel import map_chunks
from khabar.parallel.hardware import chosen
from khabar.text.normalise import tidy
from khabar.types import Flags, Floats

MAX_TOKENS = 128
# More letters than the encoder reads. So few that topics and stories cut a text alike, and share its cached vector.
TOKEN_LETTERS, MOST_LETTERS = 12, 4000
RAY_TEXTS = 500

# The languages on the multilingual model's card, then their near kin that the identifier tells apart.
_TAUGHT = """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nl no
    pl pt ro ru sk sl sq sr sv th tr uk ur vi zh  ary arz bs nn pcm wuu yue"""
KNOWN_LANGUAGES = {ENGLISH: ("en", "pcm"), MULTILINGUAL: tuple(_TAUGHT.split())}


@dataclass(frozen=True)
class EncoderChoice:
    encoder: Encoder
    languages: tuple[str, ...] | None  # None: the user chose it, so it is trusted with all

    def knows(self, languages: NDArray[np.str_]) -> Flags:
        return np.ones(len(languages), bool) if self.languages is None else np.isin(languages, self.languages)

    @property
    def fingerprint(self) -> str:
        return self.encoder.fingerprint

    def vectors(self, texts: Documents) -> Floats:
        """Zeros for a text in a language that the encoder does not know: there it does worse than words alone."""
        is_known = self.knows(texts.languages)
        news = texts.take(np.flatnonzero(is_known)).without_boilerplate()
        letters = min(TOKEN_LETTERS * (self.encoder.max_tokens or MOST_LETTERS), MOST_LETTERS)
        joined = news.select((pl.col("title") + " " + pl.col("text")).str.head(letters)).to_series()
        if chosen().ray and len(joined):
            known = np.vstack(map_chunks(self._encode, list(joined.to_frame().iter_slices(RAY_TEXTS)), "Encoding"))
        else:
            known = self._encode(joined.to_frame())
        vectors = np.zeros((len(texts), known.shape[1]), np.float32)
        vectors[is_known] = known
        return vectors

    def _encode(self, texts: pl.DataFrame) -> Floats:
        return self.encoder.encode(tidy(texts.to_series()).to_list()).values


def is_built_in(spec: str) -> bool:
    """Whether the default method has its own way with this embedder."""
    if spec.startswith("hf:") and "?" not in spec:
        from khabar.embed.transformer import runs_on_onnx

        return runs_on_onnx(spec.removeprefix("hf:"))
    return spec in ("auto", "tfidf")


def choose_encoder(
    spec: str, precision: Literal["int8", "float32"], languages: Sequence[str], is_short: bool
) -> EncoderChoice | None:
    """For full articles in one language, words beat an encoder at a hundredth of the cost."""
    if spec.startswith("hf:"):
        return EncoderChoice(Encoder(spec.removeprefix("hf:"), precision), None)
    known = set(languages) & set(KNOWN_LANGUAGES[MULTILINGUAL])
    if spec == "tfidf" or len(known) < (1 if is_short else 2):
        return None
    model = ENGLISH if known <= set(KNOWN_LANGUAGES[ENGLISH]) else MULTILINGUAL
    return EncoderChoice(Encoder(model, precision, MAX_TOKENS), KNOWN_LANGUAGES[model])
