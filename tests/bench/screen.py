"""islet in a pty of 160x50, with a stopwatch on its keys."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import tempfile
import termios
import time
from typing import NamedTuple

PATIENCE = 120
# Ctrl-L is answered with this, so it shows when the keys before it are done.
REDRAW, CLEARED = b"\x0c", re.escape(b"\x1b[H\x1b[2J")
# A long command says this once it has read a key and kept it for later. Esc would stop it as soon.
KEPT = rb"to follow"


class Delays(NamedTuple):
    heard: float  # seconds until islet takes the next key
    done: float  # and until the screen has the result


class Screen:
    def __init__(self, islet: str, path: str) -> None:
        self.seen = b""
        self.pty, inside = pty.openpty()
        fcntl.ioctl(inside, termios.TIOCSWINSZ, struct.pack("4H", 50, 160, 0, 0))
        environment = {
            **os.environ,
            "TERM": "xterm-256color",
            "LC_ALL": "C.UTF-8",
            # Edits outlive the kill at the end, and the next screen would offer them.
            "XDG_STATE_HOME": tempfile.mkdtemp(dir=os.path.dirname(path)),
        }
        start = time.perf_counter()
        self.child = subprocess.Popen([islet, path], stdin=inside, stdout=inside, env=environment)
        os.close(inside)
        self.wait_for(rb"help")
        self.opening_time = time.perf_counter() - start

    def __enter__(self) -> "Screen":
        return self

    def __exit__(self, *exception: object) -> None:
        self.child.kill()
        self.child.wait()
        os.close(self.pty)

    def wait_for(self, pattern: bytes) -> None:
        while not re.search(pattern, self.seen):
            if not select.select([self.pty], [], [], PATIENCE)[0]:
                raise TimeoutError(f"islet never showed {pattern!r}")
            self.seen += os.read(self.pty, 1 << 16)

    def drain(self) -> None:
        while select.select([self.pty], [], [], 0.01)[0]:
            self.seen += os.read(self.pty, 1 << 16)

    def press(self, keys: bytes) -> Delays:
        self.drain()
        return self.send(keys)

    def send(self, keys: bytes) -> Delays:
        self.seen = b""
        start = time.perf_counter()
        os.write(self.pty, keys + REDRAW)
        self.wait_for(CLEARED + b"|" + KEPT)
        heard = time.perf_counter() - start
        self.wait_for(CLEARED)
        return Delays(heard, time.perf_counter() - start)

    def enter(self, commands: str) -> tuple[float, bool]:
        """Times the Enter after a line of commands, and tells whether they all succeeded."""
        # A failure or a question keeps the last word from being run, and so from being refused.
        self.press(f":{commands}; finished".encode())
        seconds = self.press(b"\r").done
        self.drain()
        return seconds, b"called finished" in self.seen

    def wait_until_idle(self) -> None:
        """The check and the search index take processor time until they are complete."""
        before = None
        while before != (used := self.processor_time()):
            before = used
            time.sleep(0.05)
            self.drain()

    def processor_time(self) -> list[str]:
        with open(f"/proc/{self.child.pid}/stat") as status:
            return status.read().rpartition(")")[2].split()[11:13]
