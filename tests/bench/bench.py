"""Times islet on generated files, through -c and on the screen.

A row gives milliseconds at each size, and what the last tenfold step multiplies them by. Under -c
that is the whole process, the best of two or three runs, followed by its peak memory.
"""

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator

import shapes
from screen import PATIENCE, Screen

# Each begins and ends in the tree.
KEYS = {
    "moving": "j j j j \x06 \x06 k G k \x02 g j j j h l - + \t j \t g",
    "edges": "g j j j o \r i \r b b",
    "drawing": "g j j j j V j j l k V",
    "source": "@ j \x06 G g @",
    "tracing": "G k k a j l h + - \x1b g j j j A j l h + G - \x1b",
    "calls": "g j j j K J",
    "problems": "e e E p j G \x1b",
    "arranging": "H H # # # #",
}
# No node has a q in its name, so a search for one looks at all of them.
SEARCHES = ["/q", "/n1q", "/Negq", "/%q", "/out"]

LOOKING = [
    *("verify", "verify export", "verify converted", "errors {}.errors", "why out", "info"),
    *("instances tf.Neg", "goto out", "show out", "tree", "print", "print generic", "find op=Neg"),
    *("filter n99", "select n99; save-marked {}.dot", "group scope; tree", "trivia hide; tree"),
    *("upstream out", "downstream n0", "path n0 out", "draw out", "copy out", "diff {}", "help"),
]
EDITS = [
    *("outputs n5", "inputs n5", "bind n5=1", "rewire out 0 n5", "wait out n5; unwait out n5"),
    *("bypass n5; changes", "delete n5", "insert n5 Abs", "duplicate n5", "kind n5 Abs"),
    *("set n5 a=1; unset n5 a", "type n5 tensor<f32>", "shape n5 2", "rename n5 five"),
    *("mark n5; unmark", "bypass n5; undo; redo; script {}.islet", "extract {}.out.mlir n5"),
]
PASSES = ["canonicalize", "coarsen", "prune", "simplify", "fold"]
OTHER_PASSES = ["rewrites coarsen", "step 1 coarsen", "split", "unwrap; wrap", "inline"]
RUNS = [
    *("feed x=1; run", "feed x=1; run; counts; timeline", "feed x=1; start; fire 9; unfire; ready"),
    *("feed x=1; shuffle 1; break out; start; wave; continue; stop", "bypass n5; check"),
]
SAVES = ["save {}.out.mlir", "save {}.out.pb", "save {}.out.pbtxt", "save {}.dot"]
EVERYDAY = ["verify", "print generic", *PASSES]
EVERYTHING = [*LOOKING, *EDITS, *PASSES, *OTHER_PASSES, *RUNS, *SAVES]
WORK: list[tuple[Callable[[int], str], str, list[str]]] = [
    (shapes.chain, ".mlir", EVERYTHING),
    (shapes.chain, ".pb", [*EVERYDAY, "bypass n5; save {}.out.pb"]),
    (shapes.chain, ".pbtxt", [*EVERYDAY, "bypass n5; save {}.out.pbtxt"]),
    (shapes.fan, ".mlir", [*EVERYDAY, "bypass n0", "downstream n0", "feed x=1; run"]),
    (shapes.island, ".mlir", [*EVERYDAY, "split", "unwrap", "feed x=1; run"]),
    (shapes.functions, ".mlir", [*EVERYDAY, "unwrap", "save {}.out.pb"]),
    (shapes.loops, ".mlir", [*EVERYDAY, "functionalize", "functionalize; lower", "feed x=1; run"]),
    (shapes.errors, ".mlir", ["verify", "print generic", "find is=error"]),
    (shapes.dump, ".log", ["stages", "history", "first n9", "stage 300; diff previous"]),
]

Measure = tuple[float, int]  # seconds, and peak kilobytes or 0
Rows = Iterator[tuple[str, Measure]]
Wanted = Callable[[str], bool]


def run_once(islet: str, path: str, command: str) -> Measure:
    start = time.perf_counter()
    arguments = ["timeout", str(PATIENCE), islet, "-c", command.replace("{}", path), path]
    child = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1 if command.startswith("verify") else 0):
        print(f"{path}: {command} ended with status {child.returncode}", file=sys.stderr)
    return time.perf_counter() - start, usage.ru_maxrss


def command_rows(islet: str, path: str, commands: list[str], wanted: Wanted) -> Rows:
    for command in commands:
        if wanted(name := f"-c {command}"):
            first = run_once(islet, path, command)
            again = [run_once(islet, path, command) for _ in range(1 + (first[0] < 0.3))]
            yield name, min([first, *again])


def slowest(screen: Screen, keys: str) -> Measure:
    return max(screen.press(key.encode()) for key in keys.split(" ")), 0


def screen_rows(screen: Screen, path: str, commands: list[str], wanted: Wanted) -> Rows:
    yield "first screen", (screen.opening_time, 0)
    if path.endswith(".log"):
        screen.press(b"\r")
    yield "keys: moving, at once", slowest(screen, KEYS["moving"])
    for name, keys in KEYS.items():
        if wanted(f"keys: {name}"):
            screen.wait_until_idle()
            yield f"keys: {name}", slowest(screen, keys)
    screen.wait_until_idle()
    yield "keys: search", (max(screen.press(text.encode() + b"\r") for text in SEARCHES), 0)
    for command in commands:
        if wanted(name := f":{command}"):
            screen.wait_until_idle()
            yield name, (screen.enter(name.replace("{}", path)), 0)
            screen.press(b"y" if command.startswith(("save", "extract")) else b"")
            screen.enter(":close; stop; undo all; group control; trivia show; verify; close")


def write_input(islet: str, make: Callable[[int], str], size: int, path: str) -> None:
    with open(path + ".mlir" * (".pb" in path), "w") as file:
        file.write(make(size))
    if file.name != path:
        subprocess.run([islet, "-c", f"save {path}", file.name], check=True)
    with open(path + ".errors", "w") as log:
        log.write('error: loc("out"): this op is not supported\n')


def measure(islet: str, path: str, commands: list[str], wanted: Wanted) -> dict[str, Measure]:
    rows = dict(command_rows(islet, path, commands, wanted))
    names = ["first screen", "keys: search", *(f"keys: {name}" for name in KEYS)]
    if any(wanted(name) for name in [*names, *(f":{command}" for command in commands)]):
        screen = Screen(islet, path)
        rows.update(row for row in screen_rows(screen, path, commands, wanted) if wanted(row[0]))
        screen.close()
    return rows


def growth(values: list[float], sizes: list[int]) -> str:
    if len(sizes) < 2 or not values[-2]:
        return ""
    return f"{(values[-1] / values[-2]) ** (1 / math.log10(sizes[-1] / sizes[-2])):7.1f}x"


def print_row(label: str, measures: list[Measure], sizes: list[int]) -> None:
    times, peaks = [measure[0] for measure in measures], [measure[1] / 1024 for measure in measures]
    row = f"{label[:63]:64}{''.join(f'{seconds * 1000:9.1f}' for seconds in times)}"
    memory = f"{peaks[-1]:7.0f} MB{growth(peaks, sizes)}" if peaks[-1] else ""
    print(row + growth(times, sizes) + memory, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("islet")
    parser.add_argument("--only", default="", help="a regular expression that picks rows")
    parser.add_argument("sizes", nargs="*", type=int, default=[1000, 100000, 1000000])
    options = parser.parse_intermixed_args()
    print(f"{'nodes':64}{''.join(f'{size:9}' for size in options.sizes)}")
    for make, suffix, commands in WORK:
        file = make.__name__ + suffix
        wanted = lambda name: bool(re.search(options.only, f"{file} {name}"))  # noqa: E731
        columns = []
        for size in options.sizes:
            with tempfile.TemporaryDirectory() as folder:
                write_input(options.islet, make, size, f"{folder}/{file}")
                columns.append(measure(options.islet, f"{folder}/{file}", commands, wanted))
        for name in columns[0]:
            label = f"{file:15}{name.replace('{}', 'F')}"
            print_row(label, [column[name] for column in columns], options.sizes)


if __name__ == "__main__":
    main()
