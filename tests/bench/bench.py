"""Times islet on generated files, through -c and on the screen.

A row gives milliseconds at each size, and what the last tenfold step multiplies them by. Under -c
that is the whole process, followed by its peak memory. Each row of the screen has an islet of its
own. A row that grows more than twelvefold is measured once more at the largest size. One whose
command fails shows nan, and makes the exit status 1.
"""

import argparse
import glob
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import shapes
from screen import PATIENCE, Screen

# Each begins and ends in the tree.
NAVIGATION = {
    "moving": "j j j j \x06 \x06 k G k \x02 g j j j h l - + \t j \t g",
    "edges": "g j j j o \r i \r b b",
    "drawing": "g j j j j V j j l k V",
    "source": "@ j \x06 G g @",
    "tracing": "G k k a j l h + - \x1b g j j j A j l h + G - \x1b",
    "calls": "g j j j K J",
    "problems": "e e E p j G \x1b",
}
OTHER_KEYS = {
    "editing": "g j j j j j j :bypass\r j :delete\r u u U u m m",
    "picker": "\x10 n 1 2 3 \x7f \x1b",
    # These go over the whole graph. No node has a q in its name, so a search for one finds none.
    "search": "/q\r /n1q\r /Negq\r /%q\r /out\r n N",
    "path and grouping": "G k k O \x1b H H # # # # #",
}

LOOKING = [
    *("verify", "verify export", "verify converted", "errors {}.errors", "why out", "info"),
    *("instances tf.Neg", "goto out", "show out", "tree", "print", "print generic", "find op=Neg"),
    *("filter n99", "select n99; save {}.out.dot marked", "group scope; tree", "trivia hide; tree"),
    *("upstream out", "downstream n0", "path n0 out", "draw out", "copy out", "diff {}", "help"),
    "reload",
]
EDITS = [
    *("outputs n5", "inputs n5", "bind n5=1", "rewire out 0 n5", "wait out n5; unwait out n5"),
    *("bypass n5; changes", "delete n5", "insert n5 Abs", "duplicate n5", "kind n5 Abs"),
    *("set n5 a=1; unset n5 a", "type n5 tensor<f32>", "shape n5 2", "rename n5 five"),
    *("mark n5; unmark", "bypass n5; undo; redo; script {}.out", "extract {}.out.mlir n5"),
    "edit n5 " + shapes.op("n5", "Abs", "%n4"),
]
EDITS_OF_ALL = ["bypass n*", "kind n* Abs", "insert n* Abs", "outputs n*"]
PASSES = ["canonicalize", "coarsen", "prune", "simplify", "fold"]
REWRITES = [
    *PASSES,
    *("rewrites coarsen; preview 1; apply 1", "step 1 coarsen", "pass coarsen; changes"),
    *("split", "unwrap; wrap"),
]
RUN = "feed x=1; run"
RUNS = [
    *(RUN, RUN + "; counts; timeline; moment 9; unfeed", "bypass n5,n6; check"),
    "feed x=1; start; fire 9; unfire; ready; pick n8",
    "feed x=1; limit 9000000; shuffle 1; break out; start; wave; continue; unbreak; stop",
]
SAVES = ["save {}.out.mlir", "save {}.out.pb", "save {}.out.pbtxt", "save {}.out.dot"]
EVERYDAY = ["verify", "print generic", *PASSES]
FLOW = ["verify", "fold", "functionalize", "functionalize; lower", RUN]
WORK: list[tuple[Callable[[int], str], str, list[str]]] = [
    (shapes.chain, ".mlir", [*LOOKING, *EDITS, *EDITS_OF_ALL, *REWRITES, *RUNS, *SAVES]),
    (shapes.chain, ".pb", ["verify", "print generic", "coarsen", "bypass n5; save {}.out.pb"]),
    (shapes.chain, ".pbtxt", ["verify", "bypass n5; save {}.out.pbtxt"]),
    (shapes.layers, ".pb", ["group layers; tree", "draw", "verify tflite", "adapt tflite"]),
    (shapes.chain, "/saved_model.pbtxt", ["tags serve; signature main"]),
    (shapes.fan, ".mlir", [*EVERYDAY, "bypass n0", "downstream n0", "delete n*", RUN]),
    (shapes.join, ".mlir", [*EVERYDAY, "show sum", "bypass n*", "delete n*", "wait n*1 n0", RUN]),
    (shapes.attributes, ".mlir", ["verify", "show n1", "set n1 a=1; print", "save {}.out.pb"]),
    (shapes.aliases, ".mlir", ["verify", "bypass n5; save {}.out.mlir"]),
    (shapes.weights, ".mlir", ["value n1"]),
    (shapes.dynamic, ".mlir", ["origin out"]),
    (shapes.island, ".mlir", [*EVERYDAY, "split", "unwrap", RUN]),
    (shapes.functions, ".mlir", [*EVERYDAY, "unwrap", "functionalize", "save {}.out.pb"]),
    (shapes.calls, ".mlir", ["verify", "callees n1", "callers n0@f1", "inline", RUN]),
    (shapes.loops, ".mlir", [*FLOW, "print generic", "coarsen", "prune", "simplify"]),
    (shapes.long_loop, ".mlir", ["functionalize; lower", "draw-loop n5", "feed x=-1; iterate"]),
    (shapes.conds, ".mlir", FLOW),
    (shapes.deep_conds, ".mlir", [*FLOW, "draw-loop then0"]),
    (shapes.no_enters, ".mlir", ["fix all"]),
    (shapes.errors, ".mlir", ["verify", "print generic", "find is=error"]),
    (shapes.typos, ".mlir", ["verify", "print"]),
    (shapes.dump, ".log", ["stages", "history", "first n1", "stage 300; diff previous"]),
]

Measure = tuple[float, int]  # seconds, and peak kilobytes or 0
Row = Callable[[str, str], Measure]  # of islet and a file
FAILED = (math.nan, 0)
MOST_GROWTH = 12


def remove_outputs(path: str) -> None:
    """The screen would ask before it replaced one."""
    for output in glob.glob(path + ".out*"):
        os.remove(output)


def run_once(command: str, islet: str, path: str) -> Measure:
    remove_outputs(path)
    start = time.perf_counter()
    arguments = ["timeout", str(PATIENCE), islet, "-c", command.replace("{}", path), path]
    child = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1 if command.startswith("verify") else 0):
        return FAILED
    return time.perf_counter() - start, usage.ru_maxrss


def time_command(command: str, islet: str, path: str) -> Measure:
    """The best of as many runs as begin within half a second, up to three."""
    runs = [run_once(command, islet, path)]
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 0.5:
        runs.append(run_once(command, islet, path))
    return min(runs)


def time_opening(islet: str, path: str) -> Measure:
    """The best of three: as a file's first row, it often has to wait for the machine's memory."""
    times = []
    for _ in range(3):
        with Screen(islet, path) as screen:
            times.append(screen.opening_time)
    return min(times), 0


def time_keys(keys: str, at_once: bool, islet: str, path: str) -> Measure:
    """The slowest of them."""
    with Screen(islet, path) as screen:
        if path.endswith(".log"):
            screen.press(b"\r")
        if not at_once:
            screen.wait_until_idle()
        return max(screen.press(key.encode()) for key in keys.split(" ")), 0


def time_prompt(command: str, islet: str, path: str) -> Measure:
    remove_outputs(path)
    with Screen(islet, path) as screen:
        screen.wait_until_idle()
        seconds, succeeded = screen.enter(command.replace("{}", path))
        return (seconds, 0) if succeeded else FAILED


def rows_for(commands: list[str]) -> dict[str, Row]:
    groups = {"navigation": " ".join(NAVIGATION.values()), **OTHER_KEYS}
    return {
        "first screen": time_opening,
        "keys: moving, at once": partial(time_keys, NAVIGATION["moving"], True),
        **{f"keys: {name}": partial(time_keys, keys, False) for name, keys in groups.items()},
        **{f"-c {command}": partial(time_command, command) for command in commands},
        **{f":{command}": partial(time_prompt, command) for command in commands},
    }


def write_input(islet: str, make: Callable[[int], str], size: int, path: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    source = Path(path + ".mlir" * (".pb" in path))
    source.write_text(make(size))
    if "saved_model" in path:
        graph = source.with_name("graph.pbtxt")
        subprocess.run([islet, "-c", f"save {graph}", source], check=True)
        Path(path).write_text(shapes.saved_model(graph.read_text()))
    elif ".pb" in path:
        subprocess.run([islet, "-c", f"save {path}", source], check=True)
    Path(path + ".errors").write_text('error: loc("out"): this op is not supported\n')


def measure(row: Row, islet: str, path: str) -> Measure:
    try:
        return row(islet, path)
    except OSError:  # islet has ended, or takes too long
        return FAILED


def growth(values: list[float], sizes: list[int]) -> float:
    if len(sizes) < 2 or not values[-2]:
        return 0
    return float((values[-1] / values[-2]) ** (1 / math.log10(sizes[-1] / sizes[-2])))


def print_row(label: str, measures: list[Measure], sizes: list[int]) -> None:
    times, peaks = [measure[0] for measure in measures], [measure[1] / 1024 for measure in measures]
    row = f"{label[:63]:64}{''.join(f'{seconds * 1000:9.1f}' for seconds in times)}"
    memory = f"{peaks[-1]:7.0f} MB{growth(peaks, sizes):7.1f}x" if peaks[-1] else ""
    print(f"{row}{growth(times, sizes):7.1f}x{memory}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("islet")
    parser.add_argument("--only", default="", help="a regular expression that picks rows")
    parser.add_argument("sizes", nargs="*", type=int, default=[1000, 100000, 1000000])
    options = parser.parse_intermixed_args()
    print(f"{'nodes':64}{''.join(f'{size:9}' for size in options.sizes)}")
    failed = False
    for make, suffix, commands in WORK:
        file = make.__name__ + suffix
        rows = {f"{file:16} {name}": row for name, row in rows_for(commands).items()}
        wanted = [label for label in rows if re.search(options.only, " ".join(label.split()))]
        with tempfile.TemporaryDirectory() as folder:
            paths = {size: f"{folder}/{size}/{file}" for size in options.sizes if wanted}
            for size, path in paths.items():
                # In another process, since a child's peak memory starts at that of its parent.
                with ProcessPoolExecutor(1) as pool:
                    pool.submit(write_input, options.islet, make, size, path).result()
            for label in wanted:
                measures = [measure(rows[label], options.islet, path) for path in paths.values()]
                # A virtual machine may have to fetch its memory from the host first.
                if growth([seconds for seconds, _ in measures], options.sizes) > MOST_GROWTH:
                    again = measure(rows[label], options.islet, paths[options.sizes[-1]])
                    measures[-1] = min(measures[-1], again)
                print_row(label.replace("{}", "F"), measures, options.sizes)
                failed |= FAILED in measures
    sys.exit(failed)


if __name__ == "__main__":
    main()
