"""Times whole processes, taking turns so that a busy moment hits every contender alike."""

import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Argv = Sequence[str | Path]


class Failure(Exception):
    """A command ended with the wrong exit code, so its time would mean nothing."""


@dataclass(frozen=True)
class Command:
    argv: Argv
    exit: int = 0
    prepare: Callable[[], None] = lambda: None  # before each run, not timed


@dataclass(frozen=True)
class Figure:
    seconds: float
    mebibytes: float  # the peak RSS of the largest process: the client or a server

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.mebibytes:.0f} MiB"


def run_once(command: Command) -> Figure:
    argv = [str(argument) for argument in command.argv]
    command.prepare()
    with tempfile.NamedTemporaryFile("r") as usage, tempfile.TemporaryFile() as output:
        # A direct child would inherit this process's peak RSS; GNU time's is tiny.
        timed = ["time", "--quiet", "--format=%M", f"--output={usage.name}", *argv]
        started = time.perf_counter()
        status = subprocess.call(timed, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        seconds = time.perf_counter() - started
        if status != command.exit:
            output.seek(0)
            tail = output.read()[-2000:].decode(errors="replace")
            raise Failure(f"{shlex.join(argv)}\nexited {status}, not {command.exit}:\n{tail}")
        return Figure(seconds, int(usage.read()) / 1024)


def compare(commands: Sequence[Command], runs: int) -> list[Figure]:
    """The median time and highest peak RSS of each command, after one turn to warm the caches."""
    turns = [[run_once(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Figure(
            statistics.median(sample.seconds for sample in samples),
            max(sample.mebibytes for sample in samples),
        )
        for samples in zip(*turns)
    ]
