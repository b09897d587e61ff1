"""Prints tflite_table.inc, from what TensorFlow Lite's converter says to probes of each op.

Usage: python dialects/checks/targets/make_tflite_table.py CACHE.json > .../tflite_table.inc

An op is built in if the converter takes an example of it. One thing at a time is then changed in
that example, and each change that the converter refuses becomes a limit.
"""

import dataclasses
import math
import pathlib
import statistics
import sys
from typing import Any, Callable, Iterator

import tensorflow.compat.v1 as tf

sys.dont_write_bytecode = True
from tflite_examples import all_examples, at_rank, channels_first, places, signature  # noqa: E402
from tflite_examples import with_dtype  # noqa: E402
from tflite_probes import Converter, Probe, Shape  # noqa: E402

DTYPES = {
    "F32": tf.float32, "F64": tf.float64, "F16": tf.float16, "BF16": tf.bfloat16,
    "I8": tf.int8, "I16": tf.int16, "I32": tf.int32, "I64": tf.int64,
    "U8": tf.uint8, "U16": tf.uint16, "U32": tf.uint32, "U64": tf.uint64,
    "BOOL": tf.bool, "STRING": tf.string, "C64": tf.complex64, "C128": tf.complex128,
    "QI8": tf.qint8, "QU8": tf.quint8, "QI32": tf.qint32,
}  # fmt: skip
RANKS = range(9)


@dataclasses.dataclass
class Question:
    """A row of the table. It lists the choices whose probes are accepted, or else refused."""

    limit: str
    subject: str
    choices: dict[str, Probe]
    lists_accepted: bool = False


def dtype_choices(probe: Probe, attr: Any) -> dict[str, Probe]:
    allowed = attr.allowed_values.list.type
    return {
        name: with_dtype(probe, attr.name, dtype)
        for name, dtype in DTYPES.items()
        if not allowed or dtype.as_datatype_enum in allowed
    }


def dtype_questions(probe: Probe) -> Iterator[Question]:
    found = signature(probe.op)
    for attr in (attr for attr in found.attr if attr.type == "type"):
        args = [arg for arg in [*found.input_arg, *found.output_arg] if arg.type_attr == attr.name]
        own = [p for arg, own in places(probe) if arg in args for p in own]
        allowed = attr.allowed_values.list.type
        is_index = allowed and all(tf.as_dtype(dtype).is_integer for dtype in allowed)
        fixed = probe.with_operands(own, is_constant=True)
        if args and is_index and fixed != probe and not all(o.is_constant for o in fixed.operands):
            yield Question("DTYPES", args[0].name, dtype_choices(fixed, attr), True)
            for arg in (arg for arg in args if arg in found.input_arg):
                yield Question("VARYING_DTYPES", arg.name, dtype_choices(probe, attr), True)
        elif args:
            yield Question("DTYPES", args[0].name, dtype_choices(probe, attr), True)


def loosened_shapes(shape: tuple[int | None, ...]) -> dict[str, Shape]:
    shapes: dict[str, Shape] = {"THE_RANK": None}
    if shape:
        shapes["FIRST_SIZE"] = (None, *shape[1:])
    if len(shape) > 1:
        shapes["LAST_SIZE"] = (*shape[:-1], None)
    if len(shape) > 2:
        shapes["INNER_SIZES"] = (shape[0], *[None] * (len(shape) - 2), shape[-1])
    return shapes


def shape_questions(probe: Probe) -> Iterator[Question]:
    for arg, own in places(probe):
        operand = probe.operands[own[0]] if own else None
        if operand and not operand.is_constant and operand.shape is not None:
            shapes = loosened_shapes(operand.shape).items()
            choices = {name: probe.with_operands(own, shape=shape) for name, shape in shapes}
            yield Question("STATIC", arg.name, choices)


def rank_questions(probe: Probe) -> Iterator[Question]:
    ranks = [len(operand.shape or ()) for operand in probe.operands]
    arg = next(arg for arg, own in places(probe) if ranks.index(max(ranks)) in own)
    yield Question("RANKS", arg.name, {f"RANK({rank})": at_rank(probe, rank) for rank in RANKS})


def broadcast_questions(probe: Probe) -> Iterator[Question]:
    if [arg.name for arg in signature(probe.op).input_arg] not in (
        ["x", "y"],
        ["y", "x"],
    ) or "Mat" in probe.op:
        return
    for limit, size in (("BROADCAST_RANKS", 2), ("DYNAMIC_BROADCAST_RANKS", None)):
        choices = {
            f"RANK({rank})": probe.with_operands(
                [0], shape=(size,) + (2,) * (rank - 1)
            ).with_operands([1], shape=(2, 1))
            for rank in RANKS[3:]
        }
        yield Question(limit, signature(probe.op).input_arg[0].name, choices)


def attribute_questions(probe: Probe) -> Iterator[Question]:
    for attr in signature(probe.op).attr:
        choices = {
            f'.text = "{value.decode()}"': channels_first(probe.with_attr(attr.name, s=value))
            for value in attr.allowed_values.list.s
        }
        if attr.type == "bool":
            choices = {
                f'.text = "{str(b).lower()}"': probe.with_attr(attr.name, b=b)
                for b in (False, True)
            }
        for name, choice in choices.items():
            yield Question("ATTRIBUTE", attr.name, {name: choice})


QUESTIONS: list[Callable[[Probe], Iterator[Question]]] = [
    dtype_questions,
    attribute_questions,
    rank_questions,
    broadcast_questions,
    shape_questions,
]


def with_constants(probe: Probe) -> Probe:
    """All but its largest operand."""
    sizes = [math.prod(n or 1 for n in operand.shape or ()) for operand in probe.operands]
    others = [place for place in range(len(sizes)) if place != sizes.index(max(sizes))]
    return probe.with_operands(others, is_constant=True)


def accepted_examples(converter: Converter) -> dict[str, Probe]:
    """For each op that is built in, one with as few constants as will do."""
    examples = all_examples()
    converter.ask(probe for probes in examples.values() for probe in probes)
    for probes in examples.values():
        if not any(map(converter.accepts, probes)):
            probes[:] = map(with_constants, probes)
    converter.ask(probe for probes in examples.values() for probe in probes)
    taken = {op: list(filter(converter.accepts, probes)) for op, probes in examples.items()}
    accepted = {op: probes[0] for op, probes in taken.items() if probes}
    for place in range(max(len(probe.operands) for probe in accepted.values())):
        freed = {
            op: probe.with_operands([place], is_constant=False)
            for op, probe in accepted.items()
            if place < len(probe.operands)
        }
        converter.ask(freed.values())
        accepted |= {op: probe for op, probe in freed.items() if converter.accepts(probe)}
    return accepted


def limits(converter: Converter, probe: Probe, questions: list[Question]) -> Iterator[str]:
    yield "BUILT_IN"
    for arg, own in places(probe):
        if any(probe.operands[place].is_constant for place in own):
            yield f'CONSTANT, "{arg.name}"'
    for question in questions:
        is_listed = converter.accepts if question.lists_accepted else converter.refuses
        listed = [name for name, choice in question.choices.items() if is_listed(choice)]
        if any(map(converter.refuses, question.choices.values())):
            yield f'{question.limit}, "{question.subject}", {" | ".join(listed) or 0}'


def alias(converter: Converter, probe: Probe, questions: list[Question]) -> Iterator[str]:
    """The op that the converter turns this one into before it complains, if that is mostly one."""
    probes = [choice for question in questions for choice in question.choices.values()]
    names = [name for choice in probes for name in converter.ops_blamed(choice)]
    name = statistics.mode(names or [probe.op])
    if name != probe.op and names.count(name) > 0.8 * len(names):
        yield f'ALIAS, "{name}"'


def main() -> None:
    converter = Converter(pathlib.Path(sys.argv[1]))
    examples = accepted_examples(converter)
    questions = {op: [q for ask in QUESTIONS for q in ask(probe)] for op, probe in examples.items()}
    choices = [choice for qs in questions.values() for q in qs for choice in q.choices.items()]
    # Like probes fail in the same pass of the converter, which then names them all at once.
    converter.ask(probe for _, probe in sorted(choices, key=lambda choice: choice[0]))
    print(f"/* Generated by make_tflite_table.py from TensorFlow {tf.__version__}. Do not edit. */")
    for op, probe in sorted(examples.items()):
        for limit in (
            row for rows in (limits, alias) for row in rows(converter, probe, questions[op])
        ):
            print(f'{{"{op}", LIMIT_{limit}}},')


if __name__ == "__main__":
    main()
