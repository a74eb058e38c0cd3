"""The few messages of the ONNX format that a graph needs. The onnx package would add 24 MB to every install for them.

The format is Protocol Buffers. Each field's number and name are those in
https://github.com/onnx/onnx/blob/main/onnx/onnx.proto.
"""

import struct
from collections.abc import Mapping, Sequence

import numpy as np

IR_VERSION = 8
DATA_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int64": 7}
ATTRIBUTE_TYPES = {float: 1, int: 2, list: 7}

Attribute = float | int | list[int]


def model(
    nodes: Sequence[bytes], tensors: Sequence[bytes], given: bytes, result: bytes, versions: Mapping[str, int]
) -> bytes:
    """Serialise a graph with one input and one output. `versions` has that of each domain of operators."""
    graph = _message(
        node=(1, nodes), name=(2, "graph"), initializer=(5, tensors), input=(11, given), output=(12, result)
    )
    domains = [_message(domain=(1, domain), version=(2, version)) for domain, version in versions.items()]
    return _message(ir_version=(1, IR_VERSION), graph=(7, graph), opset_import=(8, domains))


def node(operator: str, domain: str, inputs: list[str], output: str, attributes: Mapping[str, Attribute]) -> bytes:
    settings = [_attribute(name, value) for name, value in attributes.items()]
    return _message(
        input=(1, inputs), output=(2, output), op_type=(4, operator), attribute=(5, settings), domain=(7, domain)
    )


def tensor(name: str, values: np.ndarray) -> bytes:
    data_type = DATA_TYPES[values.dtype.name]
    return _message(dims=(1, values.shape), data_type=(2, data_type), name=(8, name), raw_data=(9, values.tobytes()))


def float_variable(name: str, shape: Sequence[int | str]) -> bytes:
    """Describe an input or output. A size that may vary is given as a name."""
    sizes = [
        _message(dim_param=(2, size)) if isinstance(size, str) else _message(dim_value=(1, size)) for size in shape
    ]
    tensor_type = _message(elem_type=(1, DATA_TYPES["float32"]), shape=(2, _message(dim=(1, sizes))))
    return _message(name=(1, name), type=(2, _message(tensor_type=(1, tensor_type))))


def _attribute(name: str, value: Attribute) -> bytes:
    number = {float: 2, int: 3, list: 8}[type(value)]  # the fields f, i and ints
    return _message(name=(1, name), value=(number, value), type=(20, ATTRIBUTE_TYPES[type(value)]))


def _message(**fields: tuple[int, int | float | str | bytes | Sequence[int | str | bytes]]) -> bytes:
    """Encode fields, each given as its number and its value. A list or tuple of values repeats the field."""
    parts = []
    for number, values in fields.values():
        for value in [values] if isinstance(values, int | float | str | bytes) else values:
            # The lowest three bits of a field's tag say how its value is written.
            if isinstance(value, int):
                parts += [_varint(number << 3), _varint(value)]
            elif isinstance(value, float):
                parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
            else:
                content = value.encode() if isinstance(value, str) else value
                parts += [_varint(number << 3 | 2), _varint(len(content)), content]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    """Write an int64 seven bits to a byte, the lowest first. A byte's top bit says that more follow."""
    rest, lowest = divmod(number % 2**64, 128)
    return bytes([lowest + 128]) + _varint(rest) if rest else bytes([lowest])
