"""Times islet on generated files, through -c and on the screen.

A row gives milliseconds at each size, and what the last tenfold step multiplies them by. Under -c
that is the whole process, followed by its peak memory. Each row of the screen has an islet of its
own. A quick row that grows more than twelvefold is measured once more at the largest size. One
whose command fails shows nan, and makes the exit status 1. At the end come the five slowest rows,
and those of a tenth of a second or more whose time or memory grows more than twelvefold.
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
from typing import NamedTuple

import models
import shapes
from graphs import write_frozen, write_saved_model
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
KEYS = {
    "navigation": " ".join(NAVIGATION.values()),
    "editing": "g j j j j j j :bypass\r j :delete\r u u U u m m",
    "picker": "\x10 n 1 2 3 \x7f \x1b",
    "collapsing": "G k l j j h h l - + G h h l g",
    # These go over the whole graph. No node has a z in its name, so a search for one finds none.
    "search": "/zq\r /n1z\r /Negz\r /%z\r /out\r n N",
    "path and grouping": "G k k O \x1b H H # # # # #",
}

# Rows, each named as it is printed: the first screen, a group of keys, or a line of commands. A
# line is given to -c, or typed at the prompt if it begins with a colon. {} is the file.
OPENING, FIRST_KEY, AT_ONCE = "first screen", "first key", "keys: moving, at once"
BROWSING = [OPENING, "keys: navigation"]
LONG_KEYS = [":path out", ":trivia hide", ":group scope"]  # O, H and #, to their end
ALL_KEYS = [OPENING, FIRST_KEY, AT_ONCE, *(f"keys: {name}" for name in KEYS), *LONG_KEYS]
LOOKING = [
    *("verify", "verify export", "verify converted", "errors {}.errors", "why out", "info"),
    *("instances tf.Neg", "show out", "tree", "print", "print generic", "find op=Neg"),
    *("select n99; save {}.out.dot marked", "group scope; tree", "trivia hide; tree"),
    *("upstream out", "path n0 out", "draw out", "diff {}"),
    *(":verify", ":find op=Neg", ":filter n99", ":downstream n0", ":goto out", ":reload"),
]
EDITS = [
    *("outputs n5", "inputs n5", "bind n5=1", "rewire out 0 n5", "wait out n5; unwait out n5"),
    *("bypass n5; changes", "delete n5", "insert n5 Abs; duplicate n6; kind n7 Abs"),
    *("set n5 _a=1; unset n5 _a; rename n5 five", "type n5 tensor<f32>", "shape n5 2"),
    *("bypass n5; undo; redo; script {}.out", "extract {}.out.mlir n5"),
    "edit n5 " + shapes.op("n5", "Abs", "%n4"),
    *("bypass n*", "kind n* Abs", "insert n* Abs", "outputs n*"),
    *(":rewire out 0 n5", ":insert n5 Abs", ":type n5 tensor<f32>", ":bypass n*"),
]
REWRITES = [
    *("canonicalize", "prune", "simplify", "fold", "pass coarsen; changes", "split"),
    *("rewrites coarsen; preview 1; apply 1", "unwrap; wrap", ":step 1 coarsen", ":coarsen"),
]
RUN = "feed x=1; run"
RUNS = [
    *(RUN + "; counts; timeline; moment 9; unfeed", "bypass n5,n6; check", ":" + RUN),
    ":feed x=1; start; fire 9; unfire; ready; pick n8",
    "feed x=1; limit 9000000; shuffle 1; break out; start; wave; continue; unbreak; stop",
]
SAVES = ["save {}.out.mlir", "save {}.out.pb", "save {}.out.pbtxt", "save {}.out.dot"]
EVERYDAY = ["verify", "canonicalize; fold; simplify; prune", "coarsen"]
FLOW = [*BROWSING, "verify", "fold", "functionalize; lower", RUN]


def both_ways(*lines: str) -> list[str]:
    return [prompt + line for line in lines for prompt in ("", ":")]


MODEL = [*BROWSING, "keys: picker", *both_ways("shapes", "verify shapes")]
FOR_OUTPUTS = ["verify tflite", "optimize", "adapt tflite", "optimize; check"]
FROZEN = [*MODEL, *both_ways(*(f"outputs out; {line}" for line in FOR_OUTPUTS))]
FREEZE = "signature serving_default; freeze"
FREEZING = [FREEZE + "; save {}.out.pb", ":" + FREEZE]
FOR_SIGNATURE = ["verify tflite", "freeze; optimize", "adapt tflite", "freeze; check"]
VARIABLES = MODEL + FREEZING
VARIABLES += both_ways(*(f"signature serving_default; {line}" for line in FOR_SIGNATURE))

# A shape of MLIR, or a network; how its file's name ends; and its rows.
Make = Callable[[int], str | models.Network]
WORK: list[tuple[Make, str, list[str]]] = [
    (shapes.chain, ".mlir", [*ALL_KEYS, *LOOKING, *EDITS, *REWRITES, *RUNS, *SAVES]),
    (shapes.chain, ".pbtxt", [OPENING, "verify", "bypass n5; save {}.out.pbtxt"]),
    (
        shapes.layers,
        ".pb",
        [*ALL_KEYS, "verify", "bypass */n5; save {}.out.pb", "group layers; tree", "draw"]
        + ["verify tflite", "adapt tflite"],
    ),
    (shapes.fan, ".mlir", [*BROWSING, *EVERYDAY, "bypass n0", "downstream n0", "delete n*", RUN]),
    (
        shapes.join,
        ".mlir",
        [*BROWSING, "keys: collapsing", *EVERYDAY, "show sum", "bypass n*", "delete n*"]
        + ["wait n*1 n0", RUN],
    ),
    (shapes.outputs, ".mlir", [*BROWSING, "keys: collapsing", "type n* f32", "bind n*=1"]),
    (shapes.attributes, ".mlir", ["verify", ":show n1", "set n1 _a=1; print", "save {}.out.pb"]),
    (shapes.aliases, ".mlir", ["verify", "bypass n5; save {}.out.mlir"]),
    (shapes.weights, ".mlir", ["value n1", ":value n1"]),
    (shapes.dynamic, ".mlir", ["origin out"]),
    (shapes.island, ".mlir", [*BROWSING, *EVERYDAY, "split", "unwrap", RUN]),
    (shapes.functions, ".mlir", [*BROWSING, *EVERYDAY, "unwrap", "rename n0* m", "save {}.out.pb"]),
    (
        shapes.calls,
        ".mlir",
        [*BROWSING, "verify", "callers n0@f1", "rename @f1 @g", "rename n0@f1 m", "inline", RUN],
    ),
    (shapes.loops, ".mlir", [*FLOW, "coarsen", "simplify; prune"]),
    (shapes.long_loop, ".mlir", ["functionalize; lower", "draw-loop n5", "feed x=-1; iterate"]),
    (shapes.conds, ".mlir", FLOW),
    (shapes.deep_conds, ".mlir", [*FLOW, "draw-loop then0"]),
    (shapes.no_enters, ".mlir", ["fix all"]),
    (shapes.errors, ".mlir", [*BROWSING, "verify", "print generic", "find is=error"]),
    (shapes.typos, ".mlir", [OPENING, "verify", "print"]),
    (shapes.dump, ".log", [*BROWSING, "history", "first n1", "stage 300; diff previous"]),
    (models.transformer, ".pb", [*FROZEN, *both_ways("errors {}.errors")]),
    (models.transformer, "", [OPENING, "keys: picker", *FREEZING]),
    (models.heavy, ".pb", [*FROZEN, "bypass out; save {}.out.pb"]),
    (models.heavy, "", [OPENING, *FREEZING, FREEZE + "; check"]),
    (models.variables, "", VARIABLES),
    (models.whiles, ".pb", FROZEN),
    (models.whiles, "", FREEZING),
]

Measure = tuple[float, int]  # seconds, and peak kilobytes or 0
Row = Callable[[str, str], Measure]  # of islet and a file
FAILED = (math.nan, 0)
MOST_GROWTH = 12
WORST_SHOWN = 5
LONGEST_REPEATED = 3  # seconds
LEAST_TO_RANK = 0.1  # seconds: the growth of a quicker row is mostly noise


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
    if child.returncode not in (0, 1 if "verify" in command else 0):
        return FAILED
    return time.perf_counter() - start, usage.ru_maxrss


def open_once(islet: str, path: str) -> Measure:
    with Screen(islet, path) as screen:
        return screen.opening_time, 0


def best_of_some(row: Row, islet: str, path: str) -> Measure:
    """Of as many runs as begin within half a second, up to three."""
    runs = [row(islet, path)]
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 0.5:
        runs.append(row(islet, path))
    return min(runs)


def time_first_key(islet: str, path: str) -> Measure:
    """From the start until a key has acted: a large module's first screen is only a preview."""
    start = time.perf_counter()
    with Screen(islet, path) as screen:
        screen.send(b"j")
        return time.perf_counter() - start, 0


def time_keys(keys: str, at_once: bool, islet: str, path: str) -> Measure:
    """The longest that one of them keeps islet from taking the next."""
    with Screen(islet, path) as screen:
        if path.endswith(".log"):
            screen.press(b"\r")
        if not at_once:
            screen.wait_until_idle()
        return max(screen.press(key.encode()).heard for key in keys.split(" ")), 0


def time_prompt(command: str, islet: str, path: str) -> Measure:
    remove_outputs(path)
    with Screen(islet, path) as screen:
        screen.wait_until_idle()
        seconds, succeeded = screen.enter(command.replace("{}", path))
        return (seconds, 0) if succeeded else FAILED


def row_named(name: str) -> Row:
    if name == OPENING:
        return partial(best_of_some, open_once)
    if name == FIRST_KEY:
        return partial(best_of_some, time_first_key)
    if name == AT_ONCE:
        return partial(time_keys, NAVIGATION["moving"], True)
    if name.startswith("keys: "):
        return partial(time_keys, KEYS[name.removeprefix("keys: ")], False)
    if name.startswith(":"):
        return partial(time_prompt, name[1:])
    return partial(best_of_some, partial(run_once, name))


def write_input(islet: str, make: Make, size: int, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    made, log = make(size), Path(f"{path}.errors")
    if not isinstance(made, str):
        (write_frozen if path.suffix else write_saved_model)(path, *made)
    elif path.suffix.startswith(".pb"):
        source = path.with_suffix(".mlir")
        source.write_text(made)
        subprocess.run([islet, "-c", f"save {path}", source], check=True)
    else:
        path.write_text(made)
    if path.name == "transformer.pb":
        models.write_log(size, log)
    else:
        log.write_text('error: loc("out"): this op is not supported\n')


def measure(row: Row, islet: str, path: str) -> Measure:
    try:
        return row(islet, path)
    except OSError:  # islet has ended, or takes too long
        return FAILED


def growth(values: list[float], sizes: list[int]) -> float:
    if len(sizes) < 2 or not values[-2]:
        return 0
    return float((values[-1] / values[-2]) ** (1 / math.log10(sizes[-1] / sizes[-2])))


class Result(NamedTuple):
    seconds: float  # at the largest size
    growth: float  # of the time or of the memory, whichever is more
    line: str


def time_row(label: str, row: Row, islet: str, paths: dict[int, str]) -> Result:
    sizes, measures = list(paths), [measure(row, islet, path) for path in paths.values()]
    # A virtual machine may have to fetch its memory from the host first.
    first = [seconds for seconds, _ in measures]
    if growth(first, sizes) > MOST_GROWTH and first[-1] < LONGEST_REPEATED:
        measures[-1] = min(measures[-1], measure(row, islet, paths[sizes[-1]]))
    times, peaks = [measure[0] for measure in measures], [measure[1] / 1024 for measure in measures]
    line = f"{label[:71]:72}{''.join(f'{seconds * 1000:9.1f}' for seconds in times)}"
    line += f"{growth(times, sizes):7.1f}x"
    line += f"{peaks[-1]:7.0f} MB{growth(peaks, sizes):7.1f}x" if peaks[-1] else ""
    failed = FAILED in measures
    return Result(
        math.nan if failed else times[-1], max(growth(times, sizes), growth(peaks, sizes)), line
    )


def time_file(make: Make, file: str, names: list[str], options: argparse.Namespace) -> list[Result]:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        paths = {size: f"{folder}/{size}/{file}" for size in options.sizes}
        for size, path in paths.items():
            # In another process, since a child's peak memory starts at that of its parent.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_input, options.islet, make, size, Path(path)).result()
        for name in names:
            label = f"{file:14} {name.replace('{}', 'F')}"
            results.append(time_row(label, row_named(name), options.islet, paths))
            print(results[-1].line, flush=True)
    return results


def print_worst(results: list[Result]) -> None:
    ranked = [result for result in results if result.seconds >= LEAST_TO_RANK]
    steep = [result for result in ranked if result.growth > MOST_GROWTH]
    lists = {
        "Slowest": sorted(ranked, key=lambda result: -result.seconds)[:WORST_SHOWN],
        f"Growing more than {MOST_GROWTH}-fold": sorted(steep, key=lambda result: -result.growth),
        "Failed": [result for result in results if math.isnan(result.seconds)],
    }
    for title, rows in lists.items():
        print(f"\n{title}:", *([row.line for row in rows] or ["none"]), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("islet")
    parser.add_argument("--only", default="", help="a regular expression that picks rows")
    parser.add_argument("sizes", nargs="*", type=int, default=[100000, 1000000])
    options = parser.parse_intermixed_args()
    print(f"{'size':72}{''.join(f'{size:9}' for size in options.sizes)}")
    start, results = time.perf_counter(), []
    for make, suffix, names in WORK:
        file = make.__name__ + suffix
        wanted = [name for name in names if re.search(options.only, f"{file} {name}")]
        results += time_file(make, file, wanted, options) if wanted else []
    print(f"\n{len(results)} rows in {(time.perf_counter() - start) / 60:.1f} minutes")
    print_worst(results)
    sys.exit(any(math.isnan(result.seconds) for result in results))


if __name__ == "__main__":
    main()
