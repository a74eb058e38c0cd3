"""BERT's layers as an ONNX graph, made from a safetensors file.

Summed embeddings go in (texts x tokens x width), and hidden states come out.
"""

import json
import math
import re
from functools import reduce
from pathlib import Path

import numpy as np

from khabar.embed.encoder import onnx_file
from khabar.embed.encoder.checkpoint import Settings
from khabar.types import Floats, Ints

STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}

INPUT = "embeddings"
RUNTIME_DOMAIN = "com.microsoft"
VERSIONS = {"": 17, RUNTIME_DOMAIN: 1}
RUNTIME_OPERATORS = {"Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
ONE = np.float32(1)
TINY = np.float32(1e-8)
HADAMARD = reduce(np.kron, [np.array([[1.0, 1.0], [1.0, -1.0]])] * 4)
GELU_ZERO_CODE = 16  # GELU is never far below zero, so most of the 256 codes go to the values above


class Weights:
    """Tensors, or single rows of them, from a safetensors file.

    The safetensors library maps or reads a whole tensor, and a multilingual vocabulary alone is 384 MB. Every method
    raises OSError, KeyError or ValueError if the file is not what it should be.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        size = file.stat().st_size
        with file.open("rb") as content:
            self._start = 8 + int.from_bytes(content.read(8), "little")
            if self._start > size:
                raise ValueError("not a safetensors file")
            header = json.loads(content.read(self._start - 8))
        self._tensors = {_plain_name(name): tensor for name, tensor in header.items() if name != "__metadata__"}
        if self._start + max(tensor["data_offsets"][1] for tensor in self._tensors.values()) != size:
            raise ValueError("the file is cut short")

    def __getitem__(self, name: str) -> Floats:
        tensor = self._tensors[name]
        offset = self._start + tensor["data_offsets"][0]
        stored = np.fromfile(self._file, STORED_AS[tensor["dtype"]], math.prod(tensor["shape"]), offset=offset)
        return _as_floats(stored).reshape(tensor["shape"])

    def rows(self, name: str, numbers: Ints) -> Floats:
        tensor = self._tensors[name]
        if numbers.max() >= tensor["shape"][0]:
            raise ValueError(f"{name} has too few rows")
        stored = np.empty((len(numbers), tensor["shape"][1]), STORED_AS[tensor["dtype"]])
        with self._file.open("rb", buffering=0) as content:
            for number, row in zip(numbers.tolist(), stored, strict=True):
                content.seek(self._start + tensor["data_offsets"][0] + number * row.nbytes)
                content.readinto(row)
        return _as_floats(stored)


def _plain_name(name: str) -> str:
    """Drop the prefix of a checkpoint with a task's head, and the TensorFlow names of the oldest layer norms."""
    return re.sub(r"^(bert|roberta)\.", "", name).replace(".gamma", ".weight").replace(".beta", ".bias")


def _as_floats(stored: np.ndarray) -> Floats:
    if stored.dtype.kind == "u":  # bfloat16 is the upper half of a float32
        return (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float32, copy=False)


def build_graph(weights: Weights, settings: Settings, weight_bits: int) -> bytes:
    """Serialise the graph. With 32 bits the arithmetic is the original's; with fewer, linear layers use integers."""
    graph = _Graph(weights, settings, weight_bits)
    states = graph.normalise(INPUT, "embeddings")
    for number in range(settings.layers):
        states = graph.feed_forward(graph.attend(states, f"encoder.layer.{number}"), f"encoder.layer.{number}")
    return graph.serialise(states)


class _Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: Weights, settings: Settings, weight_bits: int) -> None:
        self.weights = weights
        self.settings = settings
        self.weight_bits = weight_bits
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []

    def attend(self, states: str, layer: str) -> str:
        output = f"{layer}.attention.output"
        matrices = (self.weights[f"{layer}.attention.self.{part}.weight"] for part in ("query", "key", "value"))
        query, key, value = self._multiply_spread(states, *matrices)
        # Softmax cancels the key's bias, and passes the value's through unchanged to join the output's.
        query = self._node("Add", query, self.weights[f"{layer}.attention.self.query.bias"])
        context = self._node("MultiHeadAttention", query, key, value, num_heads=self.settings.heads)
        matrix = self.weights[f"{output}.dense.weight"]
        value_bias = self.weights[f"{layer}.attention.self.value.bias"]
        bias = self.weights[f"{output}.dense.bias"] + (matrix * value_bias).sum(axis=1)
        return self._add_back(states, self._multiply(context, matrix)[0], bias, output)

    def feed_forward(self, states: str, layer: str) -> str:
        widened = self._multiply_spread(states, self.weights[f"{layer}.intermediate.dense.weight"])
        # These two nodes are faster than BiasGelu, and give the same bits.
        biased = self._node("Add", *widened, self.weights[f"{layer}.intermediate.dense.bias"])
        activated = self._node("Gelu", biased)
        (change,) = self._multiply(activated, self.weights[f"{layer}.output.dense.weight"], zero_code=GELU_ZERO_CODE)
        return self._add_back(states, change, self.weights[f"{layer}.output.dense.bias"], f"{layer}.output")

    def normalise(self, states: str, layer: str) -> str:
        gain = self.weights[f"{layer}.LayerNorm.weight"]
        bias = self.weights[f"{layer}.LayerNorm.bias"]
        return self._node("LayerNormalization", states, gain, bias, epsilon=self.settings.epsilon)

    def serialise(self, result: str) -> bytes:
        shape: list[str | int] = ["texts", "tokens", self.settings.width]
        given = onnx_file.float_variable(INPUT, shape)
        return onnx_file.model(self._nodes, self._constants, given, onnx_file.float_variable(result, shape), VERSIONS)

    def _add_back(self, states: str, change: str, bias: Floats, layer: str) -> str:
        """Add a change to the states. Three plain nodes are several times faster than SkipLayerNormalization."""
        return self.normalise(self._node("Add", self._node("Add", change, bias), states), layer)

    def _multiply_spread(self, states: str, *matrices: Floats) -> list[str]:
        """Multiply a layer norm's output, in which a few loud channels would use up the codes.

        Rotating both sides by a Hadamard matrix spreads each channel over a block and leaves the product as it was.
        """
        if self.weight_bits == 32 or self.settings.width % len(HADAMARD):
            return self._multiply(states, *matrices)
        blocks = self._node("Reshape", states, np.array([0, -1, len(HADAMARD)], np.int64))
        rotated = self._node("MatMul", blocks, HADAMARD.astype(np.float32))
        spread = self._node("Reshape", rotated, np.array([0, -1, self.settings.width], np.int64))
        return self._multiply(spread, *map(_rotate_back, matrices))

    def _multiply(self, states: str, *matrices: Floats, zero_code: int = 128) -> list[str]:
        """Multiply `states` by the transpose of each matrix."""
        if self.weight_bits == 32:
            return [self._node("MatMul", states, matrix.T) for matrix in matrices]
        codes, token_steps = self._quantise_tokens(states, zero_code)
        products = []
        for matrix in matrices:
            integers, steps = _quantise_rows(matrix, self.weight_bits)
            product = self._node("MatMulIntegerToFloat", codes, integers.T, ONE, steps, np.uint8(zero_code))
            products.append(self._node("Mul", product, token_steps))
        return products

    def _quantise_tokens(self, states: str, zero_code: int) -> tuple[str, str]:
        """Round to bytes, with a step for each token. One for the whole batch would tie a vector to its neighbours."""
        above = self._node("Div", self._node("ReduceMax", states, axes=[-1]), np.float32(255 - zero_code))
        below = self._node("Div", self._node("ReduceMin", states, axes=[-1]), np.float32(-zero_code))
        steps = self._node("Max", above, below, TINY)
        in_steps = self._node("Mul", states, self._node("Reciprocal", steps))
        return self._node("QuantizeLinear", in_steps, ONE, np.uint8(zero_code)), steps

    def _node(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: onnx_file.Attribute) -> str:
        names = [value if isinstance(value, str) else self._constant(np.asarray(value)) for value in inputs]
        result = f"{operator}_{len(self._nodes)}"
        domain = RUNTIME_DOMAIN if operator in RUNTIME_OPERATORS else ""
        self._nodes.append(onnx_file.node(operator, domain, names, result, attributes))
        return result

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(onnx_file.tensor(name, value))
        return name


def _rotate_back(matrix: Floats) -> Floats:
    """Undo the rotation, in float64, so that the order in which BLAS adds does not show in the result."""
    rotated = matrix.reshape(-1, len(HADAMARD)) @ (HADAMARD / len(HADAMARD))
    return rotated.astype(np.float32).reshape(matrix.shape)


def _quantise_rows(matrix: Floats, bits: int) -> tuple[np.ndarray, Floats]:
    """Round to signed integers, and give each row the step that turns them back into its weights."""
    steps = np.maximum(np.abs(matrix).max(axis=1), TINY) / np.float32(2 ** (bits - 1) - 1)
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps
