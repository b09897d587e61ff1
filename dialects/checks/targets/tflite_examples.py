"""Valid examples of TensorFlow's ops: those in the kernels' tests, and guesses for the rest."""

import collections
import itertools
import pathlib
from typing import Any, Callable, Iterator

import numpy as np
import tensorflow.compat.v1 as tf
from tensorflow.python.framework import op_def_registry

from tflite_probes import Operand, Probe, is_valid, map_in_child

KERNEL_TESTS = pathlib.Path(__file__).parents[3] / "tests" / "inputs" / "kernels"
EXAMPLES_PER_OP = 3
PLAINEST_DTYPES = [dtype.as_datatype_enum for dtype in (tf.float32, tf.int32, tf.complex64)]
GUESSED_SHAPES = [(2, 4), (), (2,), (2, 4, 4, 2)]


def signature(op: str) -> Any:
    return op_def_registry.get(op)


def is_probed(op: str) -> bool:
    """Ops on handles, lists, refs and functions mean nothing alone."""
    found = signature(op)
    if not found or not found.input_arg or not found.output_arg:
        return False
    return not any("func" in attr.type for attr in found.attr) and not any(
        arg.is_ref or arg.type in (tf.resource, tf.variant)
        for arg in [*found.input_arg, *found.output_arg]
    )


def operand_like(tensor: Any) -> Operand:
    value = tf.get_static_value(tensor)
    is_plain = value is not None and (tensor.dtype.is_integer or not tensor.shape.rank)
    elements: tuple[Any, ...] = ()
    if is_plain:
        elements = tuple(tf.make_ndarray(tf.make_tensor_proto(value)).ravel().tolist())
    return Operand(tensor.dtype.as_datatype_enum, tuple(tensor.shape.as_list()), elements)


def probe_like(op: Any) -> Probe:
    attrs = {key: value.SerializeToString() for key, value in op.node_def.attr.items()}
    public = sorted(item for item in attrs.items() if not item[0].startswith("_"))
    return Probe(op.type, tuple(map(operand_like, op.inputs)), tuple(public))


def is_ordinary(tensor: Any) -> bool:
    is_data = tensor.dtype.is_numpy_compatible and not tensor.dtype._is_ref_dtype
    return bool(is_data and tensor.shape.is_fully_defined())


def is_empty(tensor: Any) -> bool:
    return bool(tensor.shape.num_elements() == 0 and tensor.shape.rank > 1)


def tested_ops() -> Iterator[Any]:
    for path in sorted(KERNEL_TESTS.glob("*.pb")):
        graph_def = tf.GraphDef.FromString(path.read_bytes())
        failing = {node.name[:-4] for node in graph_def.node if node.name.endswith("/fail")}
        with tf.Graph().as_default() as graph:
            tf.import_graph_def(graph_def, name="")
        for op in graph.get_operations():
            if is_probed(op.type) and op.name.split("/")[0] + "/" not in failing:
                if all(map(is_ordinary, op.inputs)) and not any(map(is_empty, op.inputs)):
                    yield op


def oddness(op: Any) -> tuple[bool, bool, bool]:
    return (
        any(tensor.shape.num_elements() == 0 for tensor in [*op.inputs, *op.outputs]),
        any(tensor.dtype not in PLAINEST_DTYPES[:2] for tensor in op.inputs),
        not any(2 <= tensor.shape.rank <= 4 for tensor in op.inputs),
    )


def guessed_attr(attr: Any) -> Any:
    if attr.HasField("default_value"):
        return attr.default_value
    allowed = attr.allowed_values.list
    types = [t for t in PLAINEST_DTYPES if t in allowed.type or not allowed.type] or allowed.type
    values: dict[str, dict[str, Any]] = {
        "type": {"type": types[0]},
        "list(type)": {"list": {"type": types[:1]}},
        "int": {"i": max(attr.minimum, 2)},
        "list(int)": {"list": {"i": [1] * (attr.minimum or 4)}},
        "string": {"s": allowed.s[0] if allowed.s else b"a"},
        "float": {"f": 0.5},
        "bool": {"b": False},
        "shape": {"shape": {"unknown_rank": True}},
    }
    return tf.AttrValue(**values.get(attr.type, {"list": {}}))


def argument_dtypes(arg: Any, attrs: dict[str, Any]) -> list[int]:
    if arg.type_list_attr:
        return list(attrs[arg.type_list_attr].list.type)
    count = attrs[arg.number_attr].i if arg.number_attr else 1
    return list([arg.type or attrs[arg.type_attr].type] * count)


def guesses(op: str, given: dict[str, Any] | None = None) -> list[Probe]:
    attrs = {attr.name: guessed_attr(attr) for attr in signature(op).attr} | (given or {})
    dtypes = [dtype for arg in signature(op).input_arg for dtype in argument_dtypes(arg, attrs)]
    packed = tuple(sorted((key, value.SerializeToString()) for key, value in attrs.items()))
    return [
        Probe(op, tuple(Operand(t, rest if i else first) for i, t in enumerate(dtypes)), packed)
        for first, rest in [*itertools.product(GUESSED_SHAPES, repeat=2), (None, None)]
    ]


def first_valid_guess(op: str) -> int | None:
    return next((index for index, probe in enumerate(guesses(op)) if is_valid(probe)), None)


def all_examples() -> dict[str, list[Probe]]:
    tested = collections.defaultdict(list)
    for op in tested_ops():
        tested[op.type].append(op)
    examples = {}
    for name, ops in tested.items():
        plainest = map(probe_like, sorted(ops, key=oddness)[: 3 * EXAMPLES_PER_OP])
        examples[name] = list(dict.fromkeys(map(with_floats, plainest)))[:EXAMPLES_PER_OP]
    examples |= {name: [make(3)] for name, make in BY_RANK.items()}
    examples |= {probe.op: [probe] for probe in WRITTEN}
    rest = [name for name in sorted(vars(tf.raw_ops)) if is_probed(name) and name not in examples]
    for name, index in zip(rest, map_in_child(first_valid_guess, rest)):
        examples[name] = [] if index is None else [guesses(name)[index]]
    return examples


def places(probe: Probe) -> Iterator[tuple[Any, range]]:
    """Each argument of the op, and which operands belong to it."""
    attrs, start = {key: probe.attr(key) for key, _ in probe.attrs}, 0
    for arg in signature(probe.op).input_arg:
        count = len(argument_dtypes(arg, attrs))
        yield arg, range(start, start + count)
        start += count


def with_dtype(probe: Probe, attr: str, dtype: Any) -> Probe:
    number = dtype.as_datatype_enum
    typed = [p for arg, own in places(probe) if arg.type_attr == attr for p in own]
    return probe.with_attr(attr, type=number).with_operands(typed, dtype=number)


def with_floats(probe: Probe) -> Probe:
    """If the op takes them, and the example has a rarer dtype."""
    for attr in signature(probe.op).attr:
        allowed = attr.allowed_values.list.type or PLAINEST_DTYPES
        if attr.name == "T" and attr.type == "type" and PLAINEST_DTYPES[0] in allowed:
            if probe.attr("T").type not in (*PLAINEST_DTYPES[:2], tf.string):
                return with_dtype(probe, "T", tf.float32)
    return probe


def at_rank(probe: Probe, rank: int) -> Probe:
    """Adds or drops leading axes of the operands of the highest rank. It may not be valid."""
    if probe.op in BY_RANK:
        return BY_RANK[probe.op](rank)
    highest = max(len(operand.shape or ()) for operand in probe.operands)
    for place, operand in enumerate(probe.operands):
        if operand.shape is not None and len(operand.shape) == highest:
            sizes = (2,) * rank + operand.shape
            probe = probe.with_operands([place], shape=sizes[len(sizes) - rank :])
    return probe


def channels_first(probe: Probe) -> Probe:
    """Moves the channels of an example whose data_format has been changed to have them first."""
    shape = probe.operands[0].shape
    if not shape or b"NC" not in dict(probe.attrs).get("data_format", b""):
        return probe

    def moved(items: Any) -> Any:
        return (items[0], items[-1], *items[1:-1])

    for name in {"strides", "ksize", "dilations"} & dict(probe.attrs).keys():
        probe = probe.with_attr(name, list={"i": moved(probe.attr(name).list.i)})
    for place, operand in enumerate(probe.operands):
        if operand.shape == shape and not place and len(shape) > 2:
            probe = probe.with_operands([place], shape=moved(shape))
    return probe


def attr_fields(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {"list": {"i": value}}
    if isinstance(value, tf.DType):
        return {"type": value.as_datatype_enum}
    return {{bool: "b", int: "i", float: "f", bytes: "s"}[type(value)]: value}


def written(op: str, *operands: Any, **attrs: Any) -> Probe:
    """An operand is a shape, as a tuple, or else its elements."""
    probe = guesses(op, {name: tf.AttrValue(**attr_fields(v)) for name, v in attrs.items()})[0]
    for place, operand in enumerate(operands):
        if isinstance(operand, tuple):
            probe = probe.with_operands([place], shape=operand)
        else:
            elements = tuple(np.ravel(operand).tolist())
            probe = probe.with_operands([place], shape=np.shape(operand), elements=elements)
    return probe


# Ops whose other operands depend on the rank of the first.
BY_RANK: dict[str, Callable[[int], Probe]] = {
    "Transpose": lambda n: written("Transpose", (2,) * n, list(range(n))[::-1]),
    "Pad": lambda n: written("Pad", (2,) * n, [[1, 1]] * n),
    "PadV2": lambda n: written("PadV2", (2,) * n, [[1, 1]] * n, ()),
    "MirrorPad": lambda n: written("MirrorPad", (2,) * n, [[1, 1]] * n),
    "Slice": lambda n: written("Slice", (3,) * n, [1] * n, [2] * n),
    "StridedSlice": lambda n: written("StridedSlice", (3,) * n, [1] * n, [3] * n, [1] * n),
    "Tile": lambda n: written("Tile", (2,) * n, [2] * n),
    "BroadcastTo": lambda n: written("BroadcastTo", (1,) * n, [2] * n),
}
# Where the other examples are too odd, or leave the op nothing to do.
IMAGE, MATRICES, CHANNELS, MARGINS = (2, 4, 6, 4), (2, 3, 3), (4,), [[2, 0], [1, 1]]
WINDOW = [1, 2, 2, 1]
WRITTEN = [
    written("Atan2", (2, 3), (2, 3)),
    written("BatchMatMulV3", MATRICES, MATRICES),
    written("BatchToSpace", (4, 3, 3, 2), MARGINS, block_size=2),
    written("BatchToSpaceND", (4, 3, 3, 2), [2, 2], MARGINS),
    written("BiasAdd", IMAGE, CHANNELS),
    written("Conv2DBackpropInput", [4] * 4, (3, 3, 4, 4), (4,) * 4, strides=[1] * 4),
    written("Conv3DBackpropInputV2", [4] * 5, (3, 3, 3, 4, 4), (4,) * 5, strides=[1] * 5),
    written("BiasAddV1", IMAGE, CHANNELS),
    written("ClipByValue", (2, 3), (2, 3), (2, 3)),
    written("Concat", 1, (2, 3), (2, 3)),
    written("ConcatV2", (2, 3), (2, 3), 1),
    written("Conv2D", IMAGE, (3, 3, 4, 2), strides=[1] * 4, padding=b"SAME"),
    written("DepthwiseConv2dNative", IMAGE, (3, 3, 4, 2), strides=[1] * 4, padding=b"SAME"),
    written("DepthToSpace", IMAGE, block_size=2),
    *(
        written(name, [0, 2], [1], (2, 3), (1, 3))
        for name in ("DynamicStitch", "ParallelDynamicStitch")
    ),
    written("Einsum", (2, 3), (3, 4), equation=b"ab,bc->ac"),
    written("Empty", [2, 3], init=True),
    written("FakeQuantWithMinMaxArgs", IMAGE),
    written("FakeQuantWithMinMaxVars", IMAGE, -1.0, 1.0),
    written("FakeQuantWithMinMaxVarsPerChannel", IMAGE, [-1.0] * 4, [1.0] * 4),
    *(
        written(f"FusedBatchNorm{version}", IMAGE, *[CHANNELS] * 4, is_training=False)
        for version in ("", "V2", "V3")
    ),
    written("GatherV2", (3, 4, 5), [0, 2], 1),
    written("LinSpace", (), (), 5),
    written("MatrixBandPart", MATRICES, 1, 0),
    written("MatrixDiag", (2, 3)),
    *(written(f"MatrixDiagV{n}", (2, 3), 0, -1, -1, 0.0) for n in (2, 3)),
    *(written(f"MatrixDiagPartV{n}", MATRICES, 0, 0.0) for n in (2, 3)),
    *(written(f"MatrixSetDiagV{n}", MATRICES, (2, 3), 0) for n in (2, 3)),
    written("MaxPoolV2", IMAGE, WINDOW, WINDOW, padding=b"SAME"),
    written("QuantizeAndDequantizeV2", IMAGE, -1.0, 1.0, range_given=True),
    written("QuantizeAndDequantizeV4", IMAGE, -1.0, 1.0, range_given=True),
    written("Reshape", IMAGE, [2, -1]),
    written("Roll", (3, 4, 5), 1, 1),
    written("SpaceToBatch", IMAGE, MARGINS, block_size=2),
    written("SpaceToBatchND", IMAGE, [2, 2], MARGINS),
    written("SpaceToDepth", IMAGE, block_size=2),
    written("SparseMatMul", (2, 3), (3, 4)),
    written("SparseSoftmaxCrossEntropyWithLogits", (2, 3), [0, 1]),
    written("Split", 1, IMAGE, num_split=2),
    written("SplitV", IMAGE, [1, 3], 1, num_split=2, Tlen=tf.int32),
    *(
        written(f"TensorScatter{name}", (4, 3), [[0], [2]], (2, 3))
        for name in ("Update", "Add", "Sub", "Min", "Max")
    ),
    *(written(name, IMAGE, [1]) for name in ("Sum", "Mean", "Prod", "Min", "Max", "All", "Any")),
    written("XlaDynamicUpdateSlice", (4, 4), (2, 2), [1, 1]),
]
