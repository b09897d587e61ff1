"""Times islet against TensorFlow, and prints the tables "Against TensorFlow" of docs/figures.md.

Each time is the best of several. islet is timed as a whole process, and TensorFlow inside this
one, without its start-up. If the two disagree on the result of a job, the exit status is 1.
"""

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import keras
import numpy as np
import tensorflow as tf
from screen import Screen
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

T = TypeVar("T")
v1 = tf.compat.v1

FULL_SIZE = 100_000
LATER_RUNS = 10
# A child's peak memory starts from its parent's, so a small process has to start islet.
STOPWATCH = """
import resource, subprocess, sys, time
with open("printed", "wb") as output:
    start = time.perf_counter()
    subprocess.run(sys.argv[1:], stdout=output, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


# Graphs.


def node(name: str, kind: str, *inputs: str, **attrs: str) -> str:
    """As text. Without attributes, it computes on int32."""
    lines = [f'name: "{name}"', f'op: "{kind}"', *(f'input: "{each}"' for each in inputs)]
    for key, value in (attrs or {"T": "type: DT_INT32"}).items():
        lines.append(f'attr {{\n    key: "{key}"\n    value {{\n      {value}\n    }}\n  }}')
    return "node {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def constant(name: str, value: int, *waits: str) -> str:
    tensor = f"tensor {{ dtype: DT_INT32 tensor_shape {{ }} int_val: {value} }}"
    return node(name, "Const", *waits, dtype="type: DT_INT32", value=tensor)


def counting_loop(scope: str, start: str, limit: int) -> list[str]:
    """Its result is SCOPE/Exit, and each iteration has eight firings."""
    frame = {"T": "type: DT_INT32", "frame_name": f's: "{scope}"'}
    return [
        constant(f"{scope}/limit", limit),
        node(f"{scope}/Enter", "Enter", start, **frame),
        node(f"{scope}/Enter_1", "Enter", f"{scope}/limit", **frame, is_constant="b: true"),
        node(f"{scope}/Merge", "Merge", f"{scope}/Enter", f"{scope}/Next", T=frame["T"], N="i: 2"),
        node(f"{scope}/Less", "Less", f"{scope}/Merge", f"{scope}/Enter_1"),
        f'node {{ name: "{scope}/LoopCond" op: "LoopCond" input: "{scope}/Less" }}\n',
        node(f"{scope}/Switch", "Switch", f"{scope}/Merge", f"{scope}/LoopCond"),
        node(f"{scope}/Identity", "Identity", f"{scope}/Switch:1"),
        constant(f"{scope}/one", 1, f"^{scope}/Identity"),
        node(f"{scope}/add", "AddV2", f"{scope}/Identity", f"{scope}/one"),
        node(f"{scope}/Next", "NextIteration", f"{scope}/add"),
        node(f"{scope}/Exit", "Exit", f"{scope}/Switch"),
    ]


def graph_text(nodes: list[str], last: str) -> str:
    versions = f"versions {{ producer: {tf.version.GRAPH_DEF_VERSION} }}\n"
    return "".join([*nodes, node("y", "Identity", last), versions])


def chain(size: int) -> str:
    """Blocks of a hundred nodes: a loop, and then arithmetic on the two latest values."""
    nodes = [node("x", "Placeholder", dtype="type: DT_INT32", shape="shape { }")]
    values = ["x"]
    for block in range(size // 100):
        loop = counting_loop(f"block_{block}/while", values[-1], block)
        nodes += loop
        values.append(f"block_{block}/while/Exit")
        for i in range(100 - len(loop)):
            kind = ("AddV2", "Mul", "Sub", "Maximum")[i % 4]
            values.append(f"block_{block}/{kind}_{i}")
            nodes.append(node(values[-1], kind, values[-2], values[-3]))
    return graph_text(nodes, values[-1])


def one_island_function(name: str, of: str, ops: list[str]) -> str:
    """The ops start from %v0, and the last of them gives %y."""
    body = "".join(f"      {op}\n" for op in ops)
    return (
        f"func.func @{name}(%v0: {of}) -> {of} {{\n"
        "  %graph = tf_executor.graph {\n"
        f"    %island:2 = tf_executor.island {{\n{body}      tf_executor.yield %y : {of}\n    }}\n"
        f"    tf_executor.fetch %island#0 : {of}\n  }}\n"
        f"  func.return %graph : {of}\n}}\n"
    )


def small_functions(count: int) -> str:
    of = "tensor<8xf32>"
    ops = [
        f'%v1 = "tf.Tanh"(%v0) : ({of}) -> {of}',
        f'%v2 = "tf.Mul"(%v0, %v1) : ({of}, {of}) -> {of}',
        f'%y = "tf.Sub"(%v2, %v1) : ({of}, {of}) -> {of}',
    ]
    return "".join(one_island_function(f"f{i}", of, ops) for i in range(count))


def weights(count: int) -> str:
    """Products with constants of 1 MiB each."""
    of, ops = "tensor<512x512xf32>", []
    random = np.random.default_rng(0)
    for i in range(count):
        digits = random.standard_normal((512, 512), np.float32).tobytes().hex().upper()
        ops.append(f'%w{i} = "tf.Const"() {{value = dense<"0x{digits}"> : {of}}} : () -> {of}')
        ops.append(f'%v{i + 1} = "tf.MatMul"(%v{i}, %w{i}) : ({of}, {of}) -> {of}')
    ops.append(f'%y = "tf.Tanh"(%v{count}) : ({of}) -> {of}')
    return one_island_function("main", of, ops)


# TensorFlow's side.


def transform(path: str, passes: str = "", with_locations: bool = False) -> str:
    """Reads MLIR, verifies it, runs the passes and prints it."""
    return str(
        tf.mlir.experimental.run_pass_pipeline(Path(path).read_text(), passes, with_locations)
    )


def import_as_mlir(path: str, with_locations: bool = False) -> str:
    return str(tf.mlir.experimental.convert_graph_def(Path(path).read_text(), "", with_locations))


def import_graph(path: str) -> Any:
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(v1.GraphDef.FromString(Path(path).read_bytes()), name="")
    return graph


def freeze(function: Any, path: str) -> None:
    frozen = convert_variables_to_constants_v2(function)
    Path(path).write_bytes(frozen.graph.as_graph_def().SerializeToString())


def freeze_saved_model(folder: str, path: str) -> None:
    model = tf.saved_model.load(folder)
    freeze(model.signatures["serving_default"], path)


def run_once(path: str, output: str, feeds: dict[str, Any]) -> Any:
    with v1.Session(graph=import_graph(path)) as session:
        return session.run(output, feeds)


def convert(path: str) -> None:
    v1.lite.TFLiteConverter.from_frozen_graph(path, ["x"], ["Identity"]).convert()


def export_network(name: str) -> None:
    """Writes the SavedModel `saved`, the frozen `net.pb`, and an input `x.npy`."""
    keras.utils.set_random_seed(0)
    image = keras.Input((224, 224, 3), batch_size=1, name="x")
    # With random weights, a softmax would give much the same whatever comes before it.
    build = getattr(keras.applications, name)
    model = build(weights=None, input_tensor=image, classifier_activation=None)
    spec = tf.TensorSpec(image.shape, name="x")
    model.export("saved", input_signature=[spec], verbose=False)
    freeze(tf.function(lambda x: model(x)).get_concrete_function(spec), "net.pb")
    np.save("x.npy", np.random.default_rng(0).random(image.shape, np.float32))


def signature_output(folder: str) -> str:
    model = SavedModel.FromString(Path(folder, "saved_model.pb").read_bytes())
    (output,) = model.meta_graphs[0].signature_def["serving_default"].outputs.values()
    return str(output.name)


# Whether the two sides agree.


def require(agrees: bool, job: str) -> None:
    if not agrees:
        sys.exit(f"{job}: islet and TensorFlow disagree")


def op_counts(mlir: str) -> Counter[str]:
    return Counter(re.findall(r'[ "]tf(?:_executor)?\.[\w.]+', mlir.partition("graph {")[2]))


def are_close(ours: Any, theirs: Any) -> bool:
    largest = np.abs(theirs).max()
    return bool(ours.shape == theirs.shape and np.abs(ours - theirs).max() < 1e-3 * largest)


def shapes_agree(listing: str, graph: Any) -> bool:
    """Wherever TensorFlow knows all the sizes."""
    ours = dict(re.findall(r"^(\S+) tensor<((?:\d+x)*)", listing, re.MULTILINE))
    return all(
        ours.get(tensor.name) == "".join(f"{size}x" for size in tensor.shape)
        for op in graph.get_operations()
        for tensor in op.outputs
        if tensor.shape.is_fully_defined()
    )


# Measuring.


class Usage(NamedTuple):
    seconds: float
    peak_bytes: int


def megabytes(path: str) -> str:
    return f"{os.path.getsize(path) / 1e6:.1f} MB"


def time_cells(theirs: float, ours: float) -> list[str]:
    return [f"{theirs:.3f} s", f"{ours:.3f} s", f"{theirs / ours:.1f}"]


class Comparison:
    """Works in the current folder, where islet's latest output is in the file `printed`."""

    def __init__(self, program: str, repeats: int) -> None:
        self.program, self.repeats = program, repeats
        self.graph_rows: list[list[str]] = []
        self.network_rows: dict[str, list[list[str]]] = {}
        self.memory_rows: list[list[str]] = []

    def islet_once(self, commands: str, path: str) -> Usage:
        line = [sys.executable, "-S", "-c", STOPWATCH, self.program, "-c", commands, path]
        seconds, kibibytes = subprocess.check_output(line).split()
        return Usage(float(seconds), int(kibibytes) * 1024)

    def islet(self, commands: str, path: str) -> Usage:
        return min(self.islet_once(commands, path) for _ in range(self.repeats))

    def screen_once(self, path: str) -> Usage:
        with Screen(self.program, os.path.abspath(path)) as screen:
            screen.wait_until_idle()
            status = Path(f"/proc/{screen.child.pid}/status").read_text()
            return Usage(screen.opening_time, int(status.split("VmHWM:")[1].split()[0]) * 1024)

    def tensorflow(self, job: Callable[[], T]) -> tuple[float, T]:
        times = []
        for _ in range(self.repeats):
            start = time.perf_counter()
            result = job()
            times.append(time.perf_counter() - start)
        return min(times), result

    def note_memory(self, job: str, usage: Usage, path: str) -> None:
        ratio = usage.peak_bytes / os.path.getsize(path)
        self.memory_rows.append([job, f"{usage.peak_bytes / 1e6:.1f}", f"{ratio:.2f}"])

    def race_on_text(
        self,
        job: str,
        what: str,
        path: str,
        commands: str,
        their_job: Callable[[str], str] = transform,
        essence: Callable[[str], object] = str,
    ) -> tuple[float, Usage]:
        """Both sides print MLIR. TensorFlow reprints islet's, and the essences must be equal."""
        theirs, expected = self.tensorflow(lambda: their_job(path))
        ours = self.islet(commands, path)
        # Locations decide whether TensorFlow prints an island in its short form.
        require(essence(transform("printed", "strip-debuginfo")) == essence(expected), job)
        source = f"{what}, {megabytes(path)}"
        self.graph_rows.append([job, source, f"`{commands}`", *time_cells(theirs, ours.seconds)])
        return theirs, ours

    def write_chains(self, size: int) -> None:
        """The MLIR is as TensorFlow prints it."""
        Path("chain.pbtxt").write_text(chain(size))
        Path("located.mlir").write_text(import_as_mlir("chain.pbtxt", with_locations=True))
        self.islet_once("outputs y; save", "located.mlir")
        Path("chain.mlir").write_text(transform("located.mlir"))

    def reading(self, size: int) -> None:
        read = "verify ir; print generic"
        theirs, ours = self.race_on_text("Read, verify, print", "Chain", "chain.mlir", read)
        self.note_memory("Read, verify and print the chain", ours, "chain.mlir")
        ours = min(self.screen_once("chain.mlir") for _ in range(self.repeats))
        self.graph_rows.append(["First screen", "The same", "", *time_cells(theirs, ours.seconds)])
        self.note_memory("The chain on the screen, checked and indexed", ours, "chain.mlir")
        self.race_on_text("With locations", "Chain", "located.mlir", read)
        Path("weights.mlir").write_text(weights(max(1, 96 * size // FULL_SIZE)))
        _, ours = self.race_on_text("With weights", "Constants", "weights.mlir", read)
        self.note_memory("Read, verify and print the weights", ours, "weights.mlir")

    def rewriting(self, size: int) -> None:
        Path("small.mlir").write_text(small_functions(size // 8))
        self.race_on_text(
            "Canonicalize",
            "One-island graphs",
            "small.mlir",
            "canonicalize; print",
            lambda path: transform(path, "canonicalize"),
        )
        _, ours = self.race_on_text(
            "Coarsen",
            "Chain",
            "chain.mlir",
            "coarsen; print",
            lambda path: transform(path, "func.func(tf-executor-island-coarsening)"),
            op_counts,
        )
        self.note_memory("Coarsen the chain", ours, "chain.mlir")
        self.race_on_text(
            "Import", "Chain as `.pbtxt`", "chain.pbtxt", "print", import_as_mlir, op_counts
        )

    def running(self, size: int) -> None:
        firings = size * 25 // 2
        nodes = [constant("zero", 0), *counting_loop("while", "zero", firings // 8)]
        Path("loop.pbtxt").write_text(graph_text(nodes, "while/Exit"))
        self.islet_once("save loop.pb", "loop.pbtxt")
        with v1.Session(graph=import_graph("loop.pb")) as session:
            theirs, expected = self.tensorflow(partial(session.run, "y:0"))
        ours = self.islet("run y", "loop.pb").seconds
        require(f"dense<{expected}>" in Path("printed").read_text(), "Run")
        source = f"A counting loop, {firings:,} firings"
        self.graph_rows.append(["Run", source, "`run y`", *time_cells(theirs, ours)])

    def note_network(self, job: str, commands: str, name: str, theirs: float, ours: float) -> None:
        rows = self.network_rows.setdefault(job, [])
        heading = ["", ""] if rows else [job, f"`{commands}`"]
        rows.append([*heading, name, *time_cells(theirs, ours)])

    def race_on_network(
        self, job: str, name: str, path: str, commands: str, their_job: Callable[[str], T]
    ) -> T:
        theirs, result = self.tensorflow(lambda: their_job(path))
        self.note_network(job, commands, name, theirs, self.islet(commands, path).seconds)
        return result

    def later_runs(self, name: str, feeds: dict[str, Any]) -> None:
        with v1.Session(graph=import_graph("net.pb")) as session:
            session.run("Identity:0", feeds)
            theirs, _ = self.tensorflow(
                lambda: [session.run("Identity:0", feeds) for _ in range(LATER_RUNS)]
            )
        run = "feed x=@x.npy; run Identity"
        first = self.islet(run, "net.pb").seconds
        ours = self.islet("; ".join([run] * (1 + LATER_RUNS)), "net.pb").seconds - first
        self.note_network("Each later run", run, name, theirs / LATER_RUNS, ours / LATER_RUNS)

    def network(self, name: str) -> None:
        export_network(name)
        image = np.load("x.npy")
        graph = self.race_on_network(
            "Shapes", name, "net.pb", "verify shapes; shapes", import_graph
        )
        require(shapes_agree(Path("printed").read_text(), graph), f"Shapes of {name}")
        self.race_on_network(
            "Freeze",
            name,
            "saved",
            "signature serving_default; freeze; save x.pb",
            lambda folder: freeze_saved_model(folder, "theirs.pb"),
        )
        frozen = run_once("x.pb", signature_output("saved"), {"serving_default_x:0": image})
        # Either side fails if it refuses the network.
        self.race_on_network("Verdict", name, "net.pb", "outputs Identity; verify tflite", convert)
        expected = self.race_on_network(
            "Open and run",
            name,
            "net.pb",
            "feed x=@x.npy; run Identity; dump y.npz",
            partial(run_once, output="Identity:0", feeds={"x:0": image}),
        )
        require(are_close(np.load("y.npz")["Identity"], expected), f"Run of {name}")
        require(are_close(frozen, expected), f"Freeze of {name}")
        self.later_runs(name, {"x:0": image})
        usage = self.islet("verify", "net.pb")
        self.note_memory(f"Read and verify {name} as a `.pb`", usage, "net.pb")


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    for cells in (headings, ["---"] * len(headings), *rows):
        print("|" + "".join(f" {cell} |" if cell else " |" for cell in cells))
    print()


def print_tables(comparison: Comparison) -> None:
    times = ["TensorFlow", "islet", "Ratio"]
    print_table(["Job", "Input", "islet's commands", *times], comparison.graph_rows)
    network_rows = [row for rows in comparison.network_rows.values() for row in rows]
    print_table(["Job", "islet's commands", "Network", *times], network_rows)
    print_table(["Peak resident memory", "MB", "Times the file"], comparison.memory_rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("islet")
    parser.add_argument("--size", type=int, default=FULL_SIZE, help="nodes in the chain")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--networks", nargs="*", default=["ResNet50", "MobileNetV2"], help="of keras.applications"
    )
    options = parser.parse_args()
    if options.size < 100 or options.repeats < 1:
        parser.error("the size must be at least 100, and the repeats at least 1")
    comparison = Comparison(os.path.abspath(options.islet), options.repeats)
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        os.chdir(folder)
        comparison.write_chains(options.size)
        comparison.reading(options.size)
        comparison.rewriting(options.size)
        comparison.running(options.size)
        for name in options.networks:
            comparison.network(name)
    print(f"TensorFlow {tf.__version__}, best of {options.repeats}.\n")
    print_tables(comparison)


if __name__ == "__main__":
    main()
