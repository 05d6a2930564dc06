"""Times a program's job in each build.  Nothing else may run meanwhile.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from .builds import (
    JIT,
    MARKED,
    MARKED_OPENMP,
    NATIVE,
    OPENMP,
    PLAIN,
    TUNED,
    Build,
    Flavour,
    write_script,
)
from .jobs import Job, run_job
from .process import empty_folder
from .program import Program

WARMING_RUNS = 3


class Sample(TypedDict):
    seconds: float
    peak_kilobytes: int
    compiles: list[float]  # The CPU seconds of each


class Timing(TypedDict):
    # By column: a flavour's name, and for Davit's also NAME-cold and NAME-warming.
    samples: dict[str, list[Sample]]
    output_faults: list[str]
    entry_bytes: list[int]  # Of the variants in the exact build's warm cache
    # Of a run on the original loops: in all, in loops, and in those that are regions.
    reported_seconds: list[float]


def timed_jit(folder: Path, log: Path) -> Path:
    """A stand-in for davit-jit that adds each compile's CPU time to LOG."""
    return write_script(folder / "timed-jit", f"""#!/bin/bash
TIMEFORMAT='%3U %3S'
{{ time {shlex.quote(str(JIT))} "$@" 2>&3 3>&-; }} 3>&2 2>>{shlex.quote(str(log))}
""")


def read_compiles(log: Path) -> list[float]:
    """Bash also writes there when a compile is killed."""
    lines = [line.split() for line in log.read_text().splitlines()]
    return [round(sum(map(float, words)), 3) for words in lines if len(words) == 2]


class Stopwatch:
    """Collects the samples of one program."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.compile_log = program.folder / "compiles"
        self.jit = timed_jit(program.folder, self.compile_log)
        self.timing = Timing(samples={}, output_faults=[], entry_bytes=[], reported_seconds=[])
        self.first_runs: dict[Flavour, Job] = {}

    def cache(self, name: str) -> Path:
        return self.program.folder / "caches" / name

    def expected(self, flavour: Flavour) -> Job | None:
        """Other flags change the results, and OpenMP's may vary from run to run."""
        plain, openmp = self.first_runs.get(PLAIN), self.first_runs.get(OPENMP)
        openmp_is_exact = plain and openmp and plain.output == openmp.output
        is_exact = flavour in (MARKED, TUNED) or flavour == MARKED_OPENMP and openmp_is_exact
        return plain if is_exact else None

    def sample(self, flavour: Flavour, column: str, cache: Path) -> None:
        self.compile_log.write_text("")
        settings = {"DAVIT_CACHE": cache, "DAVIT_JIT": "off" if flavour == TUNED else self.jit}
        job = run_job(Build(self.program, flavour), f"timed-{column}", settings)
        if flavour == NATIVE and job.fault(None):
            return  # Some programs cannot bear those flags.
        if not flavour.davit:
            job.outcome.require(f"the {flavour.name} job")
            self.first_runs.setdefault(flavour, job)
        elif fault := job.fault(self.expected(flavour)):
            self.timing["output_faults"].append(f"{column}: {fault}")
            return
        sample = Sample(seconds=round(job.outcome.seconds, 4), peak_kilobytes=job.peak_kilobytes,
                        compiles=read_compiles(self.compile_log))
        self.timing["samples"].setdefault(column, []).append(sample)

    def sample_cold(self, flavour: Flavour, cache: Path) -> None:
        self.sample(flavour, f"{flavour.name}-cold", empty_folder(cache))

    def divide_time(self) -> None:
        reports = empty_folder(self.program.folder / "reports")
        settings = {"DAVIT_DEVICE": "off", "DAVIT_REPORT": reports / "%p.json"}
        if run_job(Build(self.program, MARKED), "reported", settings).fault(None):
            return
        runs = [json.loads(path.read_text()) for path in reports.iterdir()]
        places = [place for run in runs for place in run.get("places", [])]
        self.timing["reported_seconds"] = [
            sum(place["seconds"] for place in places if place.get(key))
            for key in ("seconds", "line", "region_line")
        ]

    def warm_up(self, flavour: Flavour) -> None:
        cache = self.cache(flavour.name)
        self.sample_cold(flavour, cache)
        for _ in range(WARMING_RUNS - 1):
            self.sample(flavour, f"{flavour.name}-warming", cache)


def measure(program: Program, flavours: Sequence[Flavour], rounds: int) -> Timing:
    """Each round runs every build once, since noise comes in spells."""
    watch = Stopwatch(program)
    for number in range(rounds):
        for flavour in flavours:
            if flavour.davit and flavour != TUNED and number == 0:
                watch.warm_up(flavour)
            elif flavour == MARKED:
                watch.sample_cold(flavour, watch.cache("cold"))
            watch.sample(flavour, flavour.name, watch.cache(flavour.name))
    if MARKED in flavours:
        watch.divide_time()
    entries = (path for path in watch.cache(MARKED.name).rglob("*") if path.is_file())
    images = (path.read_bytes() for path in entries)
    watch.timing["entry_bytes"] = sorted(len(image) for image in images if image[:4] == b"\x7fELF")
    return watch.timing
