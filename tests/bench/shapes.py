"""Modules of a given number of nodes, in shapes that strain different parts of islet."""

import re
import textwrap
from collections.abc import Callable, Iterable

INT, BOOL = "tensor<i32>", "tensor<i1>"


def op(name: str, kind: str, *inputs: str, result: str = INT, attrs: str = "") -> str:
    types = ", ".join([INT] * len(inputs))
    call = f'"tf.{kind}"({", ".join(inputs)}) {attrs}: ({types}) -> {result}'
    return f'%{name}, %{name}_c = tf_executor.island wraps {call} loc("{name}")'


def constant(name: str, value: object, of: str = INT) -> str:
    return op(name, "Const", result=of, attrs=f"{{value = dense<{value}> : {of}}} ")


def function(lines: Iterable[str], last: str, name: str = "main", waits: Iterable[str] = ()) -> str:
    body = "\n".join([op("n0", "Neg", "%x"), *lines, op("out", "Neg", last)])
    fetched = {"%out": INT, **dict.fromkeys(waits, "!tf_executor.control")}
    return (
        f"func.func @{name}(%x: {INT}) -> {INT} "
        'attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {\n'
        f"%r = tf_executor.graph {{\n{body}\n"
        f"tf_executor.fetch {', '.join(fetched)} : {', '.join(fetched.values())}\n}}\n"
        f"return %r : {INT}\n}}\n"
    )


def chain(size: int) -> str:
    return function((op(f"n{i + 1}", "Neg", f"%n{i}") for i in range(size)), f"%n{size}")


def layers(size: int) -> str:
    """A chain in scopes of ten nodes, and those in scopes of a hundred."""
    return re.sub(
        r'loc\("n(\d+)"\)',
        lambda n: f'loc("net/block{int(n[1]) // 1000}/layer{int(n[1]) // 10}/n{n[1]}")',
        chain(size),
    )


def fan(size: int) -> str:
    return function((op(f"n{i + 1}", "Neg", "%n0") for i in range(size)), "%n1")


def join(size: int) -> str:
    """One op reads every node, and the fetch waits for each."""
    names = [f"n{i + 1}" for i in range(size)]
    total = op("sum", "AddN", *(f"%{name}" for name in names))
    lines = [*(op(name, "Neg", "%n0") for name in names), total]
    return function(lines, "%sum", waits=(f"%{name}_c" for name in names))


def outputs(size: int) -> str:
    """Every node is one, and they are a tenth as many as in other shapes."""
    names = [f"n{i + 1}" for i in range(size // 10)]
    values, types = ", ".join(f"%{name}" for name in names), ", ".join([INT] * len(names))
    entry = f'{{tf.entry_function = {{inputs = "x", outputs = "{",".join(names)}"}}}}'
    return "\n".join(
        [
            f"func.func @main(%x: {INT}) -> ({types}) attributes {entry} {{",
            f"{values.replace('%', '%r')} = tf_executor.graph {{",
            *(op(name, "Neg", "%x") for name in names),
            f"tf_executor.fetch {values} : {types}\n}}",
            f"return {values.replace('%', '%r')} : {types}\n}}\n",
        ]
    )


def attributes(size: int) -> str:
    entries = ", ".join(f"_a{i} = {i}" for i in range(size))
    return function([op("n1", "Neg", "%n0", attrs=f"{{{entries}}} ")], "%n1")


def aliases(size: int) -> str:
    definitions = "".join(f'#loc{i} = loc("n{i}")\n' for i in range(size + 1))
    return re.sub(r'loc\("n(\d+)"\)', r"loc(#loc\1)", chain(size)) + definitions


def weights(size: int) -> str:
    return function([constant("n1", list(range(size)), f"tensor<{size}xi32>")], "%n0")


def dynamic(size: int) -> str:
    return chain(size).replace(INT, "tensor<?xi32>")


def island(size: int) -> str:
    ops = [f'%i{i + 1} = "tf.Neg"(%i{i}) : ({INT}) -> {INT}' for i in range(size)]
    first = f'%i0 = "tf.Neg"(%n0) : ({INT}) -> {INT}'
    end = f"tf_executor.yield %i{size} : {INT}\n}}"
    return function(["%all, %done = tf_executor.island {", first, *ops, end], "%all")


def functions(size: int) -> str:
    return "".join(function([], "%n0", f"f{i}" if i else "main") for i in range(size // 2))


def calls(size: int) -> str:
    count, entry = size // 5, ' attributes {tf.entry_function = {inputs = "x", outputs = "out"}}'
    lines = (
        op(f"n{i + 1}", "PartitionedCall", f"%n{i}", attrs=f"{{f = @f{i}}} ") for i in range(count)
    )
    callee = function([], "%n0", "f").replace(entry, "")
    callees = (callee.replace("@f", f"private @f{i}") for i in range(count))
    return function(lines, f"%n{count}") + "".join(callees)


def loop(k: int, start: str, body: Callable[[str], tuple[list[str], str]]) -> list[str]:
    """A loop that runs while its variable is positive, and whose result is %exit{k}."""
    inside, last = body(f"%s{k}#1")
    return [
        f'%e{k}:2 = tf_executor.Enter {start} frame "f{k}" : {INT}',
        f"%b{k}:3 = tf_executor.NextIteration.Source : {INT}",
        f"%m{k}:3 = tf_executor.Merge %e{k}#0, %b{k}#0 : {INT}",
        op(f"a{k}", "Neg", f"%m{k}#0"),
        op(f"t{k}", "Less", f"%a{k}", f"%m{k}#0", result=BOOL),
        f"%c{k}:2 = tf_executor.LoopCond %t{k} : {BOOL}",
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
    for k in range(0, size // 8, depth):
        more, last = nest(k, depth, last)
        lines += more
    return function(lines, last)


def long_loop(size: int, other: str = "") -> str:
    """Each node of the body also reads `other`, with its number in place of {}."""

    def body(value: str) -> tuple[list[str], str]:
        steps = (
            op(f"n{i + 1}", "Maximum", f"%n{i}", other.format(i) or f"%n{i}")
            for i in range(1, size)
        )
        return [op("n1", "Neg", value), *steps], f"%n{size}"

    before = [op(f"o{i}", "Neg", "%n0") for i in range(size) if other]
    return function([*before, *loop(0, "%n0", body)], "%exit0")


def no_enters(size: int) -> str:
    return long_loop(size // 2, "%o{}")


def cond_nests(size: int, depth: int) -> str:
    """Nests in a row. Each cond has a predicate of its own, which is true."""
    lines, last = [], "%n0"
    for first in range(0, max(size // 5, depth), depth):
        for k in range(first, first + depth):
            pivot = f"island(%then{k - 1}_c)" if k > first else "island"
            lines += [
                constant(f"p{k}", "true", BOOL).replace("island", pivot),
                f"%s{k}:3 = tf_executor.Switch {last}, %p{k} : {INT}",
                op(f"then{k}", "Neg", f"%s{k}#1"),
                op(f"else{k}", "Abs", f"%s{k}#0"),
            ]
            last = f"%then{k}"
        for k in reversed(range(first, first + depth)):
            lines.append(f"%m{k}:3 = tf_executor.Merge %else{k}, {last} : {INT}")
            last = f"%m{k}#0"
    return function(lines, last)


def conds(size: int) -> str:
    return cond_nests(size, 1)


def deep_conds(size: int) -> str:
    return cond_nests(size, min(size // 5, 1000))


def typos(size: int) -> str:
    return chain(size).replace('"(%n', '"((%n')


def errors(size: int) -> str:
    return function((op(f"n{i + 1}", "Neg", f"%lost{i}") for i in range(size)), "%n0")


def dump(size: int) -> str:
    stage = "module {\n" + textwrap.indent(chain(size // 300), "  ") + "}\n"
    return "".join(f"// -----// IR Dump After Pass{i} //----- //\n{stage}\n" for i in range(300))
