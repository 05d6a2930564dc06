"""Runs a shell script under a time limit, and outlasts all that it starts.

A compile goes on after the program that asked for it has ended.  The caller
adopts such orphans and waits for them, so it must have no other children.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import contextlib
import ctypes
import os
import resource
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


class Failure(Exception):
    """A step that the rest of a program's steps depend on has failed."""


@dataclass(frozen=True)
class Outcome:
    error: str | None
    seconds: float = 0  # Until the script ended
    cpu_seconds: float = 0  # Of all that it started

    def require(self, step: str) -> "Outcome":
        if self.error:
            raise Failure(f"{step}: {self.error}")
        return self


def empty_folder(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def children() -> Iterator[int]:
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parent = stat.read_bytes().rpartition(b")")[2].split()[1]
            if int(parent) == os.getpid():
                yield int(stat.parent.name)


def wait_for_descendants() -> None:
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()


def kill_descendants() -> None:
    """Each generation that is killed leaves the next to this process."""
    while generation := list(children()):
        for child in generation:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


@contextlib.contextmanager
def supervision(seconds: int) -> Iterator[None]:
    """Raises TimeoutError after so long, and leaves no process behind."""

    def expire(*_: object) -> None:
        raise TimeoutError

    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    signal.signal(signal.SIGALRM, expire)
    signal.alarm(seconds)
    try:
        yield
        wait_for_descendants()
    finally:
        signal.alarm(0)
        kill_descendants()


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(
    script: str,
    folder: Path,
    log: Path,
    limit: int,
    variables: Mapping[str, object],
    launcher: Sequence[str] = (),
) -> Outcome:
    """Runs SCRIPT in FOLDER, until a command fails or LIMIT seconds have passed."""
    command = [*launcher, "bash", "-euo", "pipefail", "-c", script]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    log.parent.mkdir(parents=True, exist_ok=True)
    cpu_before = cpu_seconds_of_children()
    try:
        with log.open("w") as out, supervision(limit):
            start = time.perf_counter()
            status = subprocess.call(
                command, cwd=folder, env=environment,
                stdin=subprocess.DEVNULL, stdout=out, stderr=out,
            )
            seconds = time.perf_counter() - start
    except TimeoutError:
        return Outcome(f"no end after {limit} s; see {log}")
    error = f"status {status}; see {log}" if status else None
    return Outcome(error, seconds, cpu_seconds_of_children() - cpu_before)
