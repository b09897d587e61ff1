"""Asks TensorFlow Lite's converter whether it takes single ops, many at a time."""

import dataclasses
import hashlib
import json
import os
import pathlib
import re
import sys
from typing import Any, Callable, Iterable

import numpy as np
import tensorflow.compat.v1 as tf

BATCH_SIZE = 120
Shape = tuple[int | None, ...] | None


@dataclasses.dataclass(frozen=True)
class Operand:
    dtype: int
    shape: Shape
    elements: tuple[Any, ...] = ()  # for when it is a constant; they are repeated as needed
    is_constant: bool = False


@dataclasses.dataclass(frozen=True)
class Probe:
    op: str
    operands: tuple[Operand, ...]
    attrs: tuple[tuple[str, bytes], ...]

    def attr(self, name: str) -> Any:
        return tf.AttrValue.FromString(dict(self.attrs)[name])

    def with_attr(self, name: str, **value: Any) -> "Probe":
        attrs = dict(self.attrs) | {name: tf.AttrValue(**value).SerializeToString()}
        return dataclasses.replace(self, attrs=tuple(sorted(attrs.items())))

    def with_operands(self, places: Iterable[int], **changes: Any) -> "Probe":
        operands = list(self.operands)
        for place in places:
            operands[place] = dataclasses.replace(operands[place], **changes)
        return dataclasses.replace(self, operands=tuple(operands))


def add_operand(operand: Operand) -> Any:
    dtype = tf.as_dtype(operand.dtype)
    if not operand.is_constant:
        return tf.placeholder(dtype, operand.shape)
    elements = np.resize(
        np.array(operand.elements or (2, 3)), [n or 0 for n in operand.shape or ()]
    )
    return tf.constant(elements.astype("S" if dtype == tf.string else dtype.as_numpy_dtype), dtype)


def add_probe(probe: Probe, name: str) -> tuple[list[Any], list[Any]]:
    """Adds it to the default graph, and returns its placeholders and its results."""
    operands = [add_operand(operand) for operand in probe.operands]
    attrs = {key: probe.attr(key) for key, _ in probe.attrs}
    op = tf.get_default_graph().create_op(probe.op, operands, name=name, attrs=attrs)
    # The other results of a batch norm are for training.
    results = op.outputs[:1] if op.type.startswith("FusedBatchNorm") else op.outputs
    return [value for value in operands if value.op.type == "Placeholder"], results


def is_valid(probe: Probe) -> bool:
    try:
        with tf.Graph().as_default():
            return bool(add_probe(probe, "probe")[1])
    except (ValueError, TypeError, tf.errors.OpError):
        return False


def convert(probes: list[Probe]) -> str:
    """The converter's complaint, which is empty if it has none."""
    with tf.Graph().as_default() as graph:
        # The converter wants an input even if no probe has one.
        inputs, outputs = [tf.placeholder(tf.float32, [1])], []
        for index, probe in enumerate(probes):
            placeholders, results = add_probe(probe, f"probe_{index}_")
            inputs += placeholders
            outputs += [tf.identity(result, f"probe_{index}_out") for result in results]
        try:
            tf.lite.TFLiteConverter(graph.as_graph_def(), inputs, outputs).convert()
        except Exception as error:
            return str(error) or "failed"
    return ""


def map_in_child(function: Callable[[Any], Any], items: list[Any]) -> list[Any]:
    """TensorFlow crashes on some probes. The result for such an item is None."""
    results: list[Any] = []
    while len(results) < len(items):
        reader, writer = os.pipe()
        child = os.fork()
        if not child:
            try:
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                with os.fdopen(writer, "w") as pipe:
                    for item in items[len(results) :]:
                        print(json.dumps(function(item)), file=pipe, flush=True)
                os._exit(0)
            finally:
                os._exit(1)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            results += map(json.loads, pipe)
        if os.waitpid(child, 0)[1]:
            results.append(None)
    return results


class Converter:
    """Keeps its answers in a file: a complaint, an empty one, or None for an invalid op."""

    def __init__(self, cache: pathlib.Path) -> None:
        self.cache = cache
        self.answers: dict[str, str | None] = (
            json.loads(cache.read_text()) if cache.exists() else {}
        )

    @staticmethod
    def key(probe: Probe) -> str:
        return hashlib.sha1(repr(probe).encode()).hexdigest()

    def settle(self, probes: list[Probe]) -> None:
        """An early failure hides later ones, so a probe passes only in a graph that converts."""
        while probes:
            [complaint] = map_in_child(convert, [probes])
            complaint = "crashed" if complaint is None else complaint
            blamed = {int(m[1]): m[0] for m in re.finditer(r"error: .*?probe_(\d+)_.*", complaint)}
            if not complaint or len(probes) == 1:
                blamed = {index: blamed.get(index, complaint) for index in range(len(probes))}
            if not blamed:
                self.settle(probes[: len(probes) // 2])
                probes = probes[len(probes) // 2 :]
            self.answers |= {self.key(probes[index]): text[:400] for index, text in blamed.items()}
            probes = [probe for index, probe in enumerate(probes) if index not in blamed]

    def ask(self, probes: Iterable[Probe]) -> None:
        new = [probe for probe in dict.fromkeys(probes) if self.key(probe) not in self.answers]
        validity = zip(new, map_in_child(is_valid, new))
        self.answers |= {self.key(probe): None for probe, valid in validity if not valid}
        new = [probe for probe in new if self.key(probe) not in self.answers]
        for start in range(0, len(new), BATCH_SIZE):
            print(f"{start} of {len(new)} probes", file=sys.stderr)
            self.settle(new[start : start + BATCH_SIZE])
            self.cache.write_text(json.dumps(self.answers))

    def accepts(self, probe: Probe) -> bool:
        return self.answers[self.key(probe)] == ""

    def refuses(self, probe: Probe) -> bool:
        return bool(self.answers[self.key(probe)])

    def ops_blamed(self, probe: Probe) -> list[str]:
        return re.findall(r"'tf\.(\w+)' op is neither", self.answers[self.key(probe)] or "")
