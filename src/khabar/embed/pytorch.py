"""The models that need PyTorch: decoders, and encoders outside BERT's family."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from khabar.embed.base import short_hash
from khabar.embed.cache import Deliver, cached_vectors
from khabar.embed.encoder import checkpoint, hub
from khabar.embed.encoder.checkpoint import POOLINGS, equal_length_batches, layer_number, own_pooling, read_json
from khabar.embed.encoder.hub import model_error
from khabar.errors import KhabarError, ModelError
from khabar.extras import require
from khabar.parallel import core_count
from khabar.parallel.choice import chosen
from khabar.parallel.hardware import torch_has_cuda
from khabar.paths import user_path
from khabar.types import Vectors

SHARDS = "model.safetensors.index.json"
USUAL_TOKENS = 512  # for a model that sets no limit of its own for sentences: a decoder's context can be 128,000
BATCH_TOKENS = 2048
ROUND_TEXTS = 2048  # a batch has texts of one length, so fewer would leave a GPU mostly idle


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Set PyTorch's threads, whose count otherwise depends on whether it was loaded before BLAS was limited."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def full_float32() -> Iterator[None]:
    """Keep a GPU from rounding to TF32, as it does for convolutions by default and for products if a program asks."""
    import torch

    backends: Any = torch.backends  # its attributes are made at run time
    operations = [backends.cuda.matmul, backends.cudnn.conv]
    before = [operation.fp32_precision for operation in operations]
    for operation in operations:
        operation.fp32_precision = "ieee"
    try:
        yield
    finally:
        for operation, precision in zip(operations, before, strict=True):
            operation.fp32_precision = precision


@dataclass(frozen=True)
class TorchEncoder(ABC):
    model: str
    tokens: int | None
    trust_remote_code: bool

    def encode(self, texts: Sequence[str]) -> Vectors:
        def encode(missing: list[str], deliver: Deliver) -> None:
            from transformers.utils import logging

            is_on_gpu = chosen().device == "cuda"
            if is_on_gpu and not torch_has_cuda():
                advice = "install its CUDA build, or leave out --device"
                raise ModelError(f"{self.model} runs on PyTorch, which has no CUDA here: {advice}.")
            logging.set_verbosity_error()
            logging.disable_progress_bar()
            arithmetic = full_float32() if is_on_gpu else nullcontext()
            with self._failures_explained(), torch_threads(core_count()), arithmetic:
                for start in range(0, len(missing), ROUND_TEXTS):
                    for rows, values in self._batches(missing[start : start + ROUND_TEXTS]):
                        deliver(start + rows, values)

        return Vectors(cached_vectors(f"torch-{self.fingerprint}", None, texts, encode), self.fingerprint)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the model. It fetches the weights, so that their size is shown and no pickle is the fallback."""
        config = hub.required_file(self.model, hub.CONFIG).read_bytes()
        require("torch", self.model, "torch", "transformers", "sentence_transformers")
        with self._failures_explained():
            if not self.trust_remote_code and self._has_own_code():
                raise model_error(self.model, "it runs code of its own", "Add ?trust_remote_code=true if you trust it")
            hashes = [hub.sha256(hub.required_file(self.model, name)) for name in self._weight_files()]
            return short_hash(type(self).__name__, config, hashes, own_pooling(self.model), astuple(self)[1:])

    def _has_own_code(self) -> bool:
        modules = read_json(self.model, "modules.json")
        if not all(module["type"].startswith("sentence_transformers.") for module in modules):
            return True
        config = read_json(self.model, hub.CONFIG)
        if "auto_map" not in config:
            return False
        from transformers import CONFIG_MAPPING

        return config.get("model_type") not in CONFIG_MAPPING

    def _weight_files(self) -> list[str]:
        shards = sorted(set(read_json(self.model, SHARDS).get("weight_map", {}).values()))
        if not all(name.endswith(".safetensors") for name in shards):
            raise model_error(self.model, "its weights are not safetensors", "Choose another")
        modules = checkpoint.sentence_modules(self.model)
        folders = [folder for kind, folder in modules.items() if kind not in checkpoint.MODULES]
        return (shards or [hub.WEIGHTS]) + [f"{folder}/{hub.WEIGHTS}" for folder in folders]

    @abstractmethod
    def _batches(self, texts: list[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]: ...

    @property
    def _source(self) -> str:
        return str(user_path(self.model)) if user_path(self.model).is_dir() else self.model

    @property
    def _loading(self) -> dict[str, Any]:
        """Give the options that make a library load the very commit that the fingerprint describes."""
        return {"trust_remote_code": self.trust_remote_code, "revision": hub.commit_of(self.model)}

    @contextmanager
    def _failures_explained(self) -> Iterator[None]:
        try:
            yield
        except (KhabarError, MemoryError):
            raise
        except Exception as error:  # each architecture fails in its own way
            cause = str(error).strip().partition("\n")[0].rstrip(".")[:200] or type(error).__name__
            raise model_error(self.model, f"it does not run ({cause})", "Choose another") from error


@dataclass(frozen=True)
class HiddenStates(TorchEncoder):
    layer: int
    pooling: str | None

    def _batches(self, texts: list[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        import torch

        pooling = self.pooling or own_pooling(self.model)
        if pooling not in POOLINGS:
            raise model_error(self.model, f"its pooling is {pooling}", "Name one with ?pooling=mean")
        tokenizer, network = self._loaded
        network.to(chosen().device)  # an earlier call may have chosen the other
        stated_limit = read_json(self.model, "sentence_bert_config.json").get("max_seq_length") or USUAL_TOKENS
        limit = min(self.tokens or stated_limit, tokenizer.model_max_length)
        # A decoder's tokenizer makes nothing of an empty text.
        tokens = tokenizer(texts, truncation=True, max_length=limit).input_ids
        tokens = [ids or [tokenizer.eos_token_id] for ids in tokens]
        for rows in equal_length_batches(tokens, BATCH_TOKENS):
            with torch.inference_mode():
                ids = torch.tensor([tokens[row] for row in rows], device=network.device)
                states = network(ids, output_hidden_states=True).hidden_states
            yield rows, POOLINGS[pooling](states[layer_number(self.model, self.layer, len(states) - 1)].cpu().numpy())

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModel, AutoTokenizer

        network = AutoModel.from_pretrained(self._source, use_safetensors=True, dtype="float32", **self._loading)
        encoder = network.get_encoder() if network.config.is_encoder_decoder else network
        return AutoTokenizer.from_pretrained(self._source, **self._loading), encoder


class SentenceModules(TorchEncoder):
    def _batches(self, texts: list[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        yield np.arange(len(texts)), self._loaded.encode(texts, show_progress_bar=False, device=chosen().device)

    @cached_property
    def _loaded(self) -> Any:
        from sentence_transformers import SentenceTransformer

        options = self._loading | {"device": chosen().device}
        loaded = SentenceTransformer(self._source, model_kwargs={"use_safetensors": True}, **options)
        loaded.max_seq_length = self.tokens or loaded.max_seq_length
        return loaded
