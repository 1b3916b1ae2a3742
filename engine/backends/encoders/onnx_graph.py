"""Writes a graph in ONNX's file format.

The onnx package does the same, but would take the install past its size limit. The field numbers
are those of onnx.proto.
"""

import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

INPUT = "input"

_FLOAT, _INT, _INT8 = 1, 2, 3
_IR_VERSION = 9
_DOMAIN = "com.microsoft"  # ONNX Runtime's own fused operators


@dataclass
class Graph:
    """Of one float input and one float output."""

    _parts: list[bytes] = field(default_factory=list)

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: float) -> str:
        """Returns the name of the node's output. An empty name leaves an optional input out."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = self._new_name()
        node = [*(_field(1, name) for name in names), _field(2, output), _field(4, operator)]
        node += [_field(5, _attribute(*pair)) for pair in attributes.items()]
        self._parts.append(_field(1, b"".join([*node, _field(7, _DOMAIN)])))
        return output

    def as_model(self, output: str) -> bytes:
        ends = [_field(11, _float_tensor(INPUT)), _field(12, _float_tensor(output))]
        graph = b"".join([*self._parts, _field(2, "graph"), *ends])
        operators = _field(1, _DOMAIN) + _field(2, 1)
        return _field(1, _IR_VERSION) + _field(7, graph) + _field(8, operators)

    def _constant(self, array: NDArray[Any]) -> str:
        name = self._new_name()
        kind, stored = (_INT8, array) if array.dtype == np.int8 else (_FLOAT, array.astype("<f4"))
        shape = b"".join(_field(1, size) for size in array.shape)
        tensor = shape + _field(2, kind) + _field(8, name) + _field(9, stored.tobytes())
        self._parts.append(_field(5, tensor))
        return name

    def _new_name(self) -> str:
        return f"value{len(self._parts)}"


def _attribute(name: str, value: float) -> bytes:
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, _INT)
    return _field(1, name) + _field(2, value) + _field(20, _FLOAT)


def _float_tensor(name: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _FLOAT)))


def _field(number: int, value: float | str | bytes) -> bytes:
    """One field of a Protocol Buffers message."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(number: int) -> bytes:
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
