"""Writing an ONNX graph, operator by operator. Weights go straight to a file, so memory stays small."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, BinaryIO, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from safetensors import safe_open

from lexicon.records import Floats

WEIGHTS_FILE = "weights"
RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""

_PAGE = 4_096
_WEIGHT_STEPS = 63  # AVX2 adds two products in 16 bits, which weights of all eight bits would overflow
_VALUE_STEPS = 127


class Weights:
    """A safetensors file, in which every name may begin with the model's family, as `bert.` or `model.`."""

    def __init__(self, path: str, family: str) -> None:
        self._file = cast(Any, safe_open(path, "numpy"))  # importing onnx has taught NumPy bfloat16
        names: list[str] = self._file.keys()
        self._names = {name.removeprefix(f"{family}."): name for name in names}

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(self._names[name]), np.float32)

    def joined(self, *names: str) -> tuple[Floats, Floats | None]:
        """The matrix and the bias of one linear layer that does the work of several."""
        biases = [self[f"{name}.bias"] for name in names if f"{name}.bias" in self]
        return np.vstack([self[f"{name}.weight"] for name in names]), np.hstack(biases) if biases else None


class Graph:
    """A value is known by its name. Where an operator is given anything else, that becomes a constant."""

    def __init__(self, file: BinaryIO, is_quantised: bool) -> None:
        self._file, self._is_quantised = file, is_quantised
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []

    def input(self, name: str, kind: DTypeLike, shape: Sequence[int | str]) -> str:
        code = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._inputs.append(helper.make_tensor_value_info(name, code, shape))
        return name

    def op(self, kind: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        return self._node(kind, inputs, 1, attributes)[0]

    def split(self, value: str, sizes: Sequence[int], axis: int) -> list[str]:
        return self._node("Split", [value, sizes], len(sizes), {"axis": axis})

    def largest(self, value: str, count: int) -> list[str]:
        """The largest values of each row, and their places."""
        return self._node("TopK", [value, [count]], 2, {})

    def table(self, rows: Floats) -> Callable[[str], str]:
        """What looks up rows by their places."""
        stored = self._constant(rows.astype(np.float16) if self._is_quantised else rows)
        return lambda places: self.op("Cast", self.op("Gather", stored, places), to=TensorProto.FLOAT)

    def linear(self, value: str, matrix: Floats, bias: Floats | None = None, spread: int = 1) -> str:
        """`value @ matrix.T + bias`. In whole numbers, each token has a scale of its own, so that its result
        does not depend on the others.

        A few of a language model's values are far larger than the rest, which would all be rounded to zero.
        Both factors are therefore rotated, which keeps the product and spreads each value over `spread`.
        """
        if not self._is_quantised:
            product = self.op("MatMul", value, matrix.T)
        else:
            if (spread := int(np.gcd(spread, matrix.shape[1]))) > 1:
                hadamard = reduce(np.kron, [np.array([[1, 1], [1, -1]])] * (spread.bit_length() - 1))
                rotation = (hadamard / spread**0.5).astype(np.float32)
                matrix = (matrix.reshape(-1, spread) @ rotation).reshape(matrix.shape)
                rotated = self.op("MatMul", self.op("Reshape", value, [-1, spread]), rotation)
                value = self.op("Reshape", rotated, self.op("Shape", value))
            product = self._whole_product(value, matrix)
        return product if bias is None else self.op("Add", product, bias)

    def model(self, outputs: Mapping[str, str]) -> ModelProto:
        nodes = self._nodes + [helper.make_node("Identity", [v], [name]) for name, v in outputs.items()]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(nodes, "model", self._inputs, results, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def _whole_product(self, value: str, matrix: Floats) -> str:
        steps = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / _WEIGHT_STEPS
        whole = np.rint(matrix / steps[:, None]).astype(np.int8).T
        largest = self.op("Max", self.op("ReduceMax", self.op("Abs", value), axes=[-1]), np.float32(1e-12))
        step, zero = np.float32(1 / _VALUE_STEPS), np.uint8(128)
        rounded = self.op("QuantizeLinear", self.op("Div", value, largest), step, zero)
        product = self.op("MatMulIntegerToFloat", rounded, whole, step, steps, zero, domain=RUNTIME)
        return self.op("Mul", product, largest)

    def _node(
        self, kind: str, inputs: Sequence[str | ArrayLike], count: int, attributes: Mapping[str, Any]
    ) -> list[str]:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        outputs = [f"{kind} {len(self._nodes)}.{place}" for place in range(count)]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def _constant(self, given: ArrayLike) -> str:
        array, name = np.asarray(given), f"constant {len(self._constants)}"
        if array.nbytes < _PAGE:
            tensor = numpy_helper.from_array(array, name)
        else:
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location="EXTERNAL")
            offset = self._file.seek(-self._file.tell() % _PAGE, 1)
            length = self._file.write(array.tobytes())
            for key, said in {"location": WEIGHTS_FILE, "offset": offset, "length": length}.items():
                tensor.external_data.add(key=key, value=str(said))
        self._constants.append(tensor)
        return name
