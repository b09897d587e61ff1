"""Builds a model, and writes it as a frozen graph or as a SavedModel laid out like TensorFlow's."""

import struct
from collections.abc import Callable, Iterable
from pathlib import Path

from checkpoint import Weight, write_checkpoint
from wire import FLOAT, INT32, RESOURCE, STRING, entry, field, repeated, shape_proto

# Inside a function a value is named with its op's result, which is `output` for all other ops.
RESULT_NAMES = {
    **dict.fromkeys(["AddV2", "Less", "Mul", "SquaredDifference", "Sub"], "z"),
    **dict.fromkeys(["Erf", "Rsqrt", "Tanh", "Transpose"], "y"),
    **{"MatMul": "product", "ReadVariableOp": "value", "RestoreV2": "tensors"},
    "Softmax": "softmax",
}
VERSIONS = field(4, field(1, 1882))

# Attributes' values.
TRUE = field(5, 1)


def dtype(number: int) -> bytes:
    return field(6, number)


def dtypes(numbers: Iterable[int]) -> bytes:
    return field(1, repeated(6, numbers))


def shape(sizes: Iterable[int]) -> bytes:
    return field(7, shape_proto(sizes))


class Model:
    def __init__(self, is_frozen: bool) -> None:
        self.is_frozen = is_frozen
        self.weights: list[Weight] = []
        self.functions: list[bytes] = []


class Graph:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.nodes: list[bytes] = []
        self.captured: list[Weight] = []

    def result(self, name: str, kind: str) -> str:
        return f"{name}:0"

    def handle(self, weight: Weight) -> str:
        self.captured.append(weight)
        attrs = {"shape": shape(weight.shape), "shared_name": field(2, weight.name)}
        return self.node(weight.name, "VarHandleOp", dtype=dtype(FLOAT), **attrs)

    def node(self, name: str, kind: str, *inputs: str, **attrs: bytes) -> str:
        entries = b"".join(entry(5, key, value) for key, value in attrs.items())
        self.nodes.append(field(1, name) + field(2, kind) + repeated(3, inputs) + entries)
        return self.result(name, kind)

    def op(self, scope: str, kind: str, *inputs: str, **attrs: bytes) -> str:
        """On floats."""
        name = f"{scope}/{kind}_{len(self.nodes)}"
        return self.node(name, kind, *inputs, T=dtype(FLOAT), **attrs)

    def constant(self, name: str, of: int, sizes: Iterable[int], elements: bytes) -> str:
        value = field(8, field(1, of) + field(2, shape_proto(sizes)) + elements)
        return self.node(name, "Const", dtype=dtype(of), value=value)

    def numbers(self, scope: str, values: float | list[int]) -> str:
        flat: list[float] = [*values] if isinstance(values, list) else [values]
        of, letter = (FLOAT, "f") if isinstance(values, float) else (INT32, "i")
        content = field(4, struct.pack(f"<{len(flat)}{letter}", *flat))
        sizes = [len(flat)] if isinstance(values, list) else []
        return self.constant(f"{scope}/Const_{len(self.nodes)}", of, sizes, content)

    def strings(self, name: str, values: list[str]) -> str:
        return self.constant(name, STRING, [len(values)], repeated(8, values))

    def weight(self, name: str, *sizes: int) -> str:
        weight = Weight(name, sizes, len(self.model.weights))
        self.model.weights.append(weight)
        if self.model.is_frozen:
            return self.constant(name, FLOAT, sizes, field(4, weight.content()))
        return self.node(f"{name}/read", "ReadVariableOp", self.handle(weight), dtype=dtype(FLOAT))

    def call(self, name: str, callee: "Function", *inputs: str) -> str:
        handles = [self.handle(weight) for weight in callee.captured]
        types = {"Tin": dtypes(callee.arguments.values()), "Tout": dtypes(callee.result_types)}
        return self.node(name, "StatefulPartitionedCall", *inputs, *handles, f=callee.attr, **types)


class Function(Graph):
    def __init__(self, model: Model, name: str, **arguments: int) -> None:
        super().__init__(model)
        self.name, self.arguments, self.attr = name, arguments, field(10, field(1, name))
        self.result_types: list[int] = []

    def result(self, name: str, kind: str) -> str:
        return f"{name}:{RESULT_NAMES.get(kind, 'output')}:0"

    def handle(self, weight: Weight) -> str:
        self.captured.append(weight)
        name = f"resource_{weight.number}"
        self.arguments[name] = RESOURCE
        return name

    def returning(self, *results: tuple[str, int]) -> "Function":
        self.result_types = [of for _, of in results]
        inputs = (field(1, name) + field(3, of) for name, of in self.arguments.items())
        outputs = (field(1, f"y{i}") + field(3, of) for i, of in enumerate(self.result_types))
        stateful = field(17, len(self.captured) > 0)
        signature = field(1, self.name) + repeated(2, inputs) + repeated(3, outputs) + stateful
        returned = b"".join(entry(4, f"y{i}", value) for i, (value, _) in enumerate(results))
        self.model.functions.append(field(1, signature) + repeated(3, self.nodes) + returned)
        return self


Layers = Callable[[Graph, str], str]  # adds them to a graph, after its input


def in_function(graph: Graph, name: str, layers: Layers, x: str) -> str:
    callee = Function(graph.model, name, x=FLOAT)
    return graph.call(name, callee.returning((layers(callee, "x"), FLOAT)), x)


def main_graph(is_frozen: bool, sizes: list[int], layers: Layers) -> Graph:
    graph = Graph(Model(is_frozen))
    x = graph.node("x", "Placeholder", dtype=dtype(FLOAT), shape=shape(sizes))
    graph.node("out", "Identity", layers(graph, x), T=dtype(FLOAT))
    return graph


def graph_def(graph: Graph) -> bytes:
    return repeated(1, graph.nodes) + field(2, repeated(1, graph.model.functions)) + VERSIONS


def write_frozen(path: Path, sizes: list[int], layers: Layers) -> None:
    path.write_bytes(graph_def(main_graph(True, sizes, layers)))


def add_restoring(graph: Graph) -> None:
    weights = graph.captured
    f = Function(graph.model, "restore", prefix=STRING)
    keys = f.strings("keys", [weight.name for weight in weights])
    slices = f.strings("slices", [""] * len(weights))
    f.node("read", "RestoreV2", "prefix", keys, slices, dtypes=dtypes([FLOAT] * len(weights)))
    for i, weight in enumerate(weights):
        value = f.op("restored", "Identity", f"read:tensors:{i}")
        f.node(f"assign_{i}", "AssignVariableOp", f.handle(weight), value, dtype=dtype(FLOAT))
    waits = (f"^assign_{i}" for i in range(len(weights)))
    f.returning((f.node("done", "Identity", "prefix", *waits, T=dtype(STRING)), STRING))
    prefix = graph.node("saver_filename", "Placeholder", dtype=dtype(STRING), shape=shape([]))
    types = {"Tin": dtypes(f.arguments.values()), "Tout": dtypes(f.result_types)}
    handles = (weight.name for weight in weights)
    graph.node("restore", "StatefulPartitionedCall", prefix, *handles, f=f.attr, **types)


def write_saved_model(folder: Path, sizes: list[int], layers: Layers) -> None:
    graph = main_graph(False, sizes, lambda main, x: in_function(main, "model", layers, x))
    add_restoring(graph)
    write_checkpoint(folder / "variables/variables", graph.captured)
    given = field(1, "x:0") + field(2, FLOAT) + field(3, shape_proto(sizes))
    signature = entry(1, "x", given) + entry(2, "y", field(1, "out:0") + field(2, FLOAT))
    saver = (
        field(1, "saver_filename:0")
        + field(2, "saver_filename:0")
        + field(3, "restore")
        + field(7, 2)
    )
    meta = field(1, field(4, "serve")) + field(2, graph_def(graph)) + field(3, saver)
    meta += entry(5, "serving_default", signature)
    (folder / "saved_model.pb").write_bytes(field(1, 1) + field(2, meta))
