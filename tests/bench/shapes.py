"""Modules of a given number of nodes, in shapes that strain different parts of islet."""

import textwrap
from collections.abc import Callable, Iterable

INT = "tensor<i32>"


def op(name: str, kind: str, *inputs: str, result: str = INT) -> str:
    types = ", ".join([INT] * len(inputs))
    call = f'"tf.{kind}"({", ".join(inputs)}) : ({types}) -> {result}'
    return f'%{name}, %{name}_c = tf_executor.island wraps {call} loc("{name}")'


def function(lines: Iterable[str], last: str, name: str = "main") -> str:
    body = "\n".join([op("n0", "Neg", "%x"), *lines, op("out", "Neg", last)])
    return (
        f"func.func @{name}(%x: {INT}) -> {INT} "
        'attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {\n'
        f"%r = tf_executor.graph {{\n{body}\ntf_executor.fetch %out : {INT}\n}}\n"
        f"return %r : {INT}\n}}\n"
    )


def chain(size: int) -> str:
    return function((op(f"n{i + 1}", "Neg", f"%n{i}") for i in range(size)), f"%n{size}")


def fan(size: int) -> str:
    return function((op(f"n{i + 1}", "Neg", "%n0") for i in range(size)), "%n1")


def island(size: int) -> str:
    ops = [f'%i{i + 1} = "tf.Neg"(%i{i}) : ({INT}) -> {INT}' for i in range(size)]
    first = f'%i0 = "tf.Neg"(%n0) : ({INT}) -> {INT}'
    end = f"tf_executor.yield %i{size} : {INT}\n}}"
    return function(["%all, %done = tf_executor.island {", first, *ops, end], "%all")


def functions(size: int) -> str:
    return "".join(function([], "%n0", f"f{i}" if i else "main") for i in range(size // 2))


def loop(k: int, start: str, body: Callable[[str], tuple[list[str], str]]) -> list[str]:
    """A loop that is never entered, whose result is %exit{k}."""
    inside, last = body(f"%s{k}#1")
    return [
        f'%e{k}:2 = tf_executor.Enter {start} frame "f{k}" : {INT}',
        f"%b{k}:3 = tf_executor.NextIteration.Source : {INT}",
        f"%m{k}:3 = tf_executor.Merge %e{k}#0, %b{k}#0 : {INT}",
        op(f"t{k}", "Less", f"%m{k}#0", f"%m{k}#0", result="tensor<i1>"),
        f"%c{k}:2 = tf_executor.LoopCond %t{k} : tensor<i1>",
        f"%s{k}:3 = tf_executor.Switch %m{k}#0, %c{k}#0 : {INT}",
        *inside,
        f"tf_executor.NextIteration.Sink [%b{k}#1] {last} : {INT}",
        f"%exit{k}, %x{k} = tf_executor.Exit %s{k}#0 : {INT}",
    ]


def nest(k: int, depth: int, start: str) -> tuple[list[str], str]:
    if not depth:
        return [], start
    return loop(k, start, lambda value: nest(k + 1, depth - 1, value)), f"%exit{k}"


def loops(size: int) -> str:
    depth, lines, last = 50, [], "%n0"
    for k in range(0, size // 7, depth):
        more, last = nest(k, depth, last)
        lines += more
    return function(lines, last)


def errors(size: int) -> str:
    return function((op(f"n{i + 1}", "Neg", f"%lost{i}") for i in range(size)), "%n0")


def dump(size: int) -> str:
    stage = "module {\n" + textwrap.indent(chain(size // 300), "  ") + "}\n"
    return "".join(f"// -----// IR Dump After Pass{i} //----- //\n{stage}\n" for i in range(300))
