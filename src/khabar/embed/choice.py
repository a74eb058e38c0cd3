"""Which embedder khabar's own methods use for a spec and a corpus.

The registry and the encoder are imported only once they are chosen, since a run on words alone needs neither.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from khabar.analysis.documents import Documents
from khabar.embed.base import Embedder, FittedEmbedder, Precision
from khabar.embed.tuning import TUNING

ENGLISH_LANGUAGES = ["en", "pcm"]
# The languages on the multilingual model's card, then their near kin that the identifier tells apart.
_MULTILINGUAL_CODES = """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr
    ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh  ary arz bs nn pcm wuu yue"""
MULTILINGUAL_LANGUAGES = _MULTILINGUAL_CODES.split()


@dataclass(frozen=True)
class Recipe:
    """How to get an embedder from the registry. A saved model keeps this beside the embedder's state.

    Attributes:
        spec: The embedder's name and options.
        defaults: Values for the options that the spec leaves out.
        reads_raw_text: Whether it gets the share bars, datelines and other boilerplate too.
    """

    spec: str
    defaults: dict[str, Any]
    reads_raw_text: bool = False

    @property
    def is_automatic(self) -> bool:
        """Whether khabar chose it, and not the user. Only then is it limited to some languages by default."""
        return "languages" in self.defaults

    def build(self) -> Embedder:
        from khabar.embed.registry import embedder

        return embedder(self.spec, self.defaults)

    def read(self, documents: Documents) -> Sequence[str]:
        """Give the articles as this embedder is to see them."""
        return [text.strip() for text in Documents(documents.articles)] if self.reads_raw_text else documents


def resolve(spec: str) -> str:
    """Translate the two specs that mean something else when no clusterer is named.

    Bare `tfidf` then means `words`, and bare `hf:MODEL` means `encoder:MODEL` if ONNX Runtime can run the model.
    """
    if spec.startswith("hf:") and "?" not in spec:
        from khabar.embed.transformer import runs_on_onnx

        model = spec.removeprefix("hf:")
        return f"encoder:{model}" if runs_on_onnx(model) else spec
    return "words" if spec == "tfidf" else spec


def choose_recipe(spec: str, defaults: dict[str, Any], languages: Sequence[str], is_short: bool) -> Recipe | None:
    """Choose the embedder to use beside the articles' words.

    Args:
        spec: What the user asked for, or `auto`.
        defaults: Values for the options that the spec leaves out.
        languages: The corpus's languages.
        is_short: Whether the corpus is mostly headlines.

    Returns:
        None for words alone. On full articles in one language, they beat an encoder at a hundredth of the cost.
    """
    spec = resolve(spec)
    if spec != "auto":
        return None if spec == "words" else Recipe(spec, defaults)
    known = set(languages) & set(MULTILINGUAL_LANGUAGES)
    if len(known) < (1 if is_short else 2):
        return None
    from khabar.embed.encoder import ENGLISH, MULTILINGUAL

    is_english = known <= set(ENGLISH_LANGUAGES)
    codes = ",".join(ENGLISH_LANGUAGES if is_english else MULTILINGUAL_LANGUAGES)
    model = ENGLISH if is_english else MULTILINGUAL
    return Recipe(f"encoder:{model}", defaults | {"tokens": TUNING.encoder_tokens, "languages": codes})


def choose_encoder(spec: str, precision: Precision, languages: Sequence[str], is_short: bool) -> FittedEmbedder | None:
    """Choose as `choose_recipe` does among `auto`, `tfidf` and `hf:MODEL`, which need no fitting."""
    recipe = choose_recipe(spec.replace("hf:", "encoder:", 1), {"precision": precision}, languages, is_short)
    return recipe.build().restore({}) if recipe else None
