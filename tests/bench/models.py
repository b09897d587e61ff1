"""Networks of float layers, and a converter's log. The figures are for a size of a million."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from graphs import TRUE, Function, Graph, Layers, dtype, dtypes, in_function
from wire import BOOL, FLOAT, INT32, field

TOKENS, WIDTH, HEADS = 8, 16, 2
Network = tuple[list[int], Layers]  # the input's shape, and what follows it


def in_a_row(count: int, layer: Callable[[str, Graph, str], str]) -> Layers:
    def layers(g: Graph, x: str) -> str:
        for i in range(max(count, 1)):
            x = layer(f"block{i}", g, x)
        return x

    return layers


def called(layer: Callable[[str, Graph, str], str], scope: str, g: Graph, x: str) -> str:
    return in_function(g, scope.replace("/", "_"), partial(layer, scope), x)


def dense(width: int, scope: str, g: Graph, x: str) -> str:
    product = g.op(scope, "MatMul", x, g.weight(f"{scope}/kernel", width, width))
    return g.op(scope, "Tanh", g.op(scope, "BiasAdd", product, g.weight(f"{scope}/bias", width)))


def einsum(scope: str, g: Graph, equation: str, *inputs: str) -> str:
    return g.op(scope, "Einsum", *inputs, N=field(3, len(inputs)), equation=field(2, equation))


def normalized(scope: str, g: Graph, x: str) -> str:
    op = partial(g.op, scope)
    mean = op("Mean", x, g.numbers(scope, [-1]), keep_dims=TRUE)
    squares = op("SquaredDifference", x, op("StopGradient", mean))
    variance = op("Mean", squares, g.numbers(scope, [-1]), keep_dims=TRUE)
    scale = op("Rsqrt", op("AddV2", variance, g.numbers(scope, 1e-3)))
    scaled = op("Mul", op("Sub", x, mean), op("Mul", scale, g.weight(f"{scope}/gamma", WIDTH)))
    return op("AddV2", scaled, g.weight(f"{scope}/beta", WIDTH))


def attention(scope: str, g: Graph, x: str) -> str:
    def heads(role: str) -> str:
        kernel = g.weight(f"{scope}/{role}/kernel", WIDTH, HEADS, WIDTH // HEADS)
        return einsum(f"{scope}/{role}", g, "btw,whd->bthd", x, kernel)

    query = g.op(scope, "Mul", heads("query"), g.numbers(scope, (WIDTH / HEADS) ** -0.5))
    scores = g.op(scope, "Softmax", einsum(scope, g, "bshd,bthd->bhts", heads("key"), query))
    mixed = einsum(scope, g, "bhts,bshd->bthd", scores, heads("value"))
    kernel = g.weight(f"{scope}/output/kernel", WIDTH, HEADS, WIDTH // HEADS)
    attended = einsum(f"{scope}/output", g, "bthd,whd->btw", mixed, kernel)
    return normalized(f"{scope}/norm", g, g.op(scope, "AddV2", x, attended))


def feed_forward(scope: str, g: Graph, x: str) -> str:
    op = partial(g.op, scope)
    rows = dense(WIDTH, scope, g, op("Reshape", x, g.numbers(scope, [-1, WIDTH])))
    gate = op("AddV2", op("Erf", rows), g.numbers(scope, 1.0))
    back = op("Reshape", op("Mul", rows, gate), op("Shape", x))
    return normalized(f"{scope}/norm", g, op("AddV2", x, back))


def transformer(size: int) -> Network:
    """2,000 blocks of 60 nodes, in 4,000 calls."""

    def block(scope: str, g: Graph, x: str) -> str:
        attended = called(attention, f"{scope}/attention", g, x)
        return called(feed_forward, f"{scope}/feed_forward", g, attended)

    return [-1, TOKENS, WIDTH], in_a_row(size // 500, block)


def heavy(size: int) -> Network:
    """A gigabyte of weights."""
    return [1, 512], in_a_row(size // 1000, partial(dense, 512))


def variables(size: int) -> Network:
    """50,000 small ones."""
    return [1, 4], in_a_row(size // 40, partial(dense, 4))


def looped(depth: int, scope: str, g: Graph, x: str) -> str:
    """A While that runs once. Its body has a layer, and the next loop."""
    body = Function(g.model, f"{scope}_body{depth}", i=INT32, x=FLOAT)
    count = body.node("count", "AddV2", "i", body.numbers("step", 1), T=dtype(INT32))
    y = dense(4, f"{scope}/cell{depth}", body, "x")
    y = looped(depth - 1, scope, body, y) if depth > 1 else y
    body.returning((count, INT32), (y, FLOAT), *list(body.arguments.items())[2:])
    test = Function(g.model, f"{scope}_test{depth}", **body.arguments)
    test.returning((test.node("less", "Less", "i", test.numbers("end", 1), T=dtype(INT32)), BOOL))
    attrs = {"T": dtypes(body.arguments.values()), "cond": test.attr, "body": body.attr}
    handles = [g.handle(weight) for weight in body.captured]
    counter = g.node(f"{scope}/while", "While", g.numbers(scope, 0), x, *handles, **attrs)
    return counter.removesuffix("0") + "1"


def whiles(size: int) -> Network:
    """200 nests, each 50 deep."""
    return [1, 4], in_a_row(size // 5000, partial(looped, 50))


LOG_OF_BLOCK = """\
2025-03-01 12:00:{0:02}.123456: I tensorflow/core/grappler/optimizers/meta_optimizer.cc:1229] \
constant_folding: Graph size after: {1} nodes (-12), {1} edges (-24), time = 3.{1}ms.
W0000 00:00:1740830400.{1} 4242 tf_tfl_flatbuffer_helpers.cc:365] Ignored output_format.
  File "/srv/train/layers.py", line {1}, in call
    outputs = self.attention(inputs, inputs, training=training)
\x1b[33mWARNING:absl:Found untraced functions such as block{2}_layer_call_fn while saving\x1b[0m
loc(callsite("block{2}/attention/query/kernel@block{2}_attention" at "block{2}_attention")): \
error: 'tf.Const' op is neither a custom op nor a flex op
note: see current operation: %{1} = "tf.Einsum"(%arg0, %cst_{0}) {{device = ""}} : \
(tensor<?x8x16xf32>, tensor<16x2x8xf32>) -> tensor<?x8x2x8xf32>
"""


def write_log(size: int, path: Path) -> None:
    """100 MB about the transformer."""
    with open(path, "w") as log:
        for i in range(size * 100 // len(LOG_OF_BLOCK)):
            log.write(LOG_OF_BLOCK.format(i % 60, i, i % max(size // 500, 1)))
