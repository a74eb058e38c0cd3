"""A checkpoint loaded into ONNX Runtime. Importing this module is slow, so it waits until there is a text to encode."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from khabar.embed.cache import Deliver
from khabar.embed.encoder.checkpoint import POOLINGS, Checkpoint, equal_length_batches
from khabar.embed.encoder.graph import INPUT, Weights, build_graph
from khabar.embed.encoder.hub import damaged
from khabar.errors import ModelError
from khabar.parallel import thread_map
from khabar.parallel.hardware import CUDA_PROVIDER, NO_CUDA, onnx_has_cuda
from khabar.telemetry import turn_off_telemetry
from khabar.types import Ints

BATCH_TOKENS = {"cpu": 256, "cuda": 16384}  # on a processor, a larger batch falls out of its cache
ROUND_TEXTS = 2048  # bounds the memory for tokens and their embeddings
USUAL_TOKEN_CHARACTERS = 6
# TF32, the runtime's default on recent GPUs, keeps 10 of the 23 bits of a float32's fraction.
PROVIDERS = {"cpu": ("CPUExecutionProvider", {}), "cuda": (CUDA_PROVIDER, {"use_tf32": "0"})}


class Network:
    def __init__(self, checkpoint: Checkpoint, weight_bits: int, device: str) -> None:
        self._checkpoint = checkpoint
        self._settings = checkpoint.settings
        self._device = device
        if device == "cuda" and not onnx_has_cuda():
            raise ModelError(f"{checkpoint.model} runs on ONNX Runtime, which has no CUDA here: {NO_CUDA}")
        with self._reading(checkpoint.weights):
            self._weights = Weights(checkpoint.weights)
            positions = self._weights["embeddings.position_embeddings.weight"][self._settings.first_position :]
            self._positions = positions + self._weights["embeddings.token_type_embeddings.weight"][0]
            self._session = _start_session(build_graph(self._weights, self._settings, weight_bits), device)
        # The runtime falls back to the processor without a word when the driver is missing.
        if device == "cuda" and CUDA_PROVIDER not in self._session.get_providers():
            advice = 'check its driver and install "onnxruntime-gpu[cuda,cudnn]", or leave out --device'
            raise ModelError(f"The GPU could not be started: {advice}.")
        self._session.disable_fallback()
        with self._reading(checkpoint.tokenizer):
            self._tokenizer = Tokenizer.from_file(str(checkpoint.tokenizer))
        self._dense = []
        width = self._settings.width
        for layer in checkpoint.dense:
            with self._reading(layer.weights):
                self._dense.append(layer.function(Weights(layer.weights), width))
            width = layer.width
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._settings.max_tokens)

    def encode(self, texts: Sequence[str], deliver: Deliver) -> None:
        """Call `deliver` with the positions in `texts` and the pooled states of each batch, from any thread."""
        for start in range(0, len(texts), ROUND_TEXTS):
            self._encode_round(texts[start : start + ROUND_TEXTS], start, deliver)

    def _encode_round(self, texts: Sequence[str], start: int, deliver: Deliver) -> None:
        tokens = self._tokenise(texts, USUAL_TOKEN_CHARACTERS * self._settings.max_tokens)
        seen = np.unique(np.concatenate(tokens))
        with self._reading(self._checkpoint.weights):
            embeddings = self._weights.rows("embeddings.word_embeddings.weight", seen)

        def encode_batch(rows: Ints) -> None:
            words = embeddings[np.searchsorted(seen, [tokens[row] for row in rows])]
            (states,) = self._session.run(None, {INPUT: words + self._positions[: words.shape[1]]})
            pooled = POOLINGS[self._settings.pooling](states)
            for layer in self._dense:
                pooled = layer(pooled)
            if not np.isfinite(pooled).all():
                raise damaged(self._checkpoint.model, self._checkpoint.weights)
            deliver(start + rows, pooled)

        thread_map(encode_batch, equal_length_batches(tokens, BATCH_TOKENS[self._device]))

    def _tokenise(self, texts: Sequence[str], reach: int) -> list[Ints]:
        """Tokenise only each text's opening words, and reach further for those where that leaves room."""
        ends = [text.index(" ", reach) if " " in text[reach:] else len(text) for text in texts]
        # Encoding replaces lone surrogates, which the tokenizer refuses.
        openings = [text[:end].encode(errors="replace").decode().strip() for text, end in zip(texts, ends, strict=True)]
        if self._settings.lower_case:
            openings = [opening.lower() for opening in openings]
        tokens: list[Ints] = [np.array(each.ids, np.int32) for each in self._tokenizer.encode_batch_fast(openings)]
        limit = self._settings.max_tokens
        short = [row for row, ids in enumerate(tokens) if len(ids) < limit and ends[row] < len(texts[row])]
        if short:
            for row, ids in zip(short, self._tokenise([texts[row] for row in short], 4 * reach), strict=True):
                tokens[row] = ids
        return tokens

    @contextmanager
    def _reading(self, file: Path) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # the tokenizer and the runtime raise bare exceptions
            raise damaged(self._checkpoint.model, file) from error


def _start_session(graph: bytes, device: str) -> onnxruntime.InferenceSession:
    turn_off_telemetry()  # some Windows builds ignore the variable, and can be told only once they are imported
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch per core is faster, and rounds the same on any number of cores
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # its fusions are slower
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=[PROVIDERS[device]])
