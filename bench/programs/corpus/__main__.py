"""Reads the options, and takes the programs through each phase.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import argparse
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from subprocess import CalledProcessError
from typing import TypeVar

from . import sources
from .builds import DAVIT, FLAVOURS, MARKED, PLAIN, TUNED, Build, Flavour
from .checks import check
from .process import Failure
from .program import Program, load_recipe, recipe_names
from .results import Results, faults
from .table import report
from .timing import measure

PHASES = ("build", "check", "time")
NOTHING_TO_RUN = 77  # Automake's status for a skipped test

T = TypeVar("T")
Task = tuple[Program, str, Callable[[], T]]


def list_of(choices: Sequence[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for word in text.split(","):
            if word not in choices:
                raise argparse.ArgumentTypeError(f"'{word}' is none of {', '.join(choices)}")
        return text.split(",")

    return parse


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is no number from 1 up")
    return int(text)


def parse_options() -> argparse.Namespace:
    flavours = [flavour.name for flavour in FLAVOURS]
    parser = argparse.ArgumentParser(
        prog="bench/programs/run",
        description="Build, check and time real programs, with and without Davit.",
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="PROGRAM", help=f"all, or some of {', '.join(recipe_names())}")
    add("--phases", type=list_of(PHASES), default=PHASES, metavar="LIST",
        help=f"some of {','.join(PHASES)}; each builds what it needs")
    add("--builds", type=list_of(flavours), default=flavours, metavar="LIST",
        help=f"what to build and time beside plain: some of {','.join(flavours)}")
    add("--rounds", type=positive, default=2, metavar="N",
        help="time each build N times, and take the best (2)")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), metavar="N",
        help="build or check N things at once (one for each core)")
    add("--limit", type=positive, default=1200, metavar="SECONDS",
        help="a build, job or test that takes longer has failed (1200)")
    add("--work", type=Path, default=DAVIT / "bench/corpus", metavar="FOLDER",
        help="where sources, builds and results are kept (bench/corpus in the build folder)")
    options = parser.parse_intermixed_args()
    for name in set(options.names) - set(recipe_names()):
        parser.error(f"there is no program named {name}")
    return options


def attempt(task: Task[T]) -> tuple[Program, str, T | Failure, float]:
    """One program's trouble, such as a report that was cut short, must not end the run."""
    program, label, step = task
    start = time.monotonic()
    value: T | Failure
    try:
        value = step()
    except Failure as failure:
        value = failure
    except (OSError, ValueError, CalledProcessError) as error:
        value = Failure(f"{type(error).__name__}: {error}")
    return program, label, value, time.monotonic() - start


def perform(
    verb: str, tasks: Sequence[Task[T]], results: Results, jobs: int
) -> Iterator[tuple[Program, str, T]]:
    """Yields what each task that succeeds gives.  A worker process runs one at a time."""
    tasks = [task for task in tasks if results.can_go_on(task[0])]
    with multiprocessing.Pool(jobs) as pool:
        attempts = pool.imap_unordered(attempt, tasks)
        for done, (program, label, value, seconds) in enumerate(attempts, 1):
            if isinstance(value, sources.Unavailable):
                results[program]["skipped"] = str(value)
            elif isinstance(value, Failure):
                results[program]["failure"] = str(value)
            else:
                yield program, label, value
            results.save()
            what = " ".join(filter(None, [verb, program.name, label]))
            state = ", with faults" if faults(results[program]) else ""
            print(f"[{done}/{len(tasks)}] {what}: {seconds:.0f} s{state}", file=sys.stderr)


def obtain_all(programs: Sequence[Program], results: Results, jobs: int) -> None:
    if not all(map(sources.is_fetched, programs)):
        with multiprocessing.Pool(1) as pool:
            pool.apply(sources.update_lists, (programs[0].work, programs[0].limit))
    tasks = [(program, "", partial(sources.obtain, program)) for program in programs]
    for program, _, version in perform("unpack", tasks, results, jobs):
        results[program]["version"] = version


def timed_flavours(program: Program, options: argparse.Namespace) -> list[Flavour]:
    return [
        flavour for flavour in FLAVOURS
        if flavour == PLAIN or flavour.name in options.builds
        if program.recipe.openmp or not flavour.openmp
    ]


def needed_flavours(program: Program, options: argparse.Namespace) -> list[Flavour]:
    needed = [PLAIN, MARKED] if "check" in options.phases else []
    if {"build", "time"} & set(options.phases):
        needed += timed_flavours(program, options)
    return list(dict.fromkeys(needed))


def run_phases(programs: Sequence[Program], results: Results, options: argparse.Namespace) -> None:
    obtain_all(programs, results, options.jobs)
    for tunes, jobs in (False, options.jobs), (True, 1):  # Tuning times the job.
        builds = [
            (program, flavour.name, Build(program, flavour).make)
            for program in programs for flavour in needed_flavours(program, options)
            if (flavour == TUNED) == tunes
        ]
        for program, name, cost in perform("build", builds, results, jobs):
            results[program]["builds"][name] = cost
    if "check" in options.phases:
        checks = [(program, "", partial(check, program)) for program in programs]
        for program, _, checked in perform("check", checks, results, options.jobs):
            results[program]["check"] = checked
    if "time" in options.phases:
        in_rounds = partial(measure, rounds=options.rounds)
        timings = [
            (program, "", partial(in_rounds, program, timed_flavours(program, options)))
            for program in programs
        ]
        for program, _, timing in perform("time", timings, results, jobs=1):
            results[program]["timing"] = timing


def conclude(programs: Sequence[Program], results: Results) -> int:
    """Prints the tables and the faults, and returns the exit status."""
    had = [program for program in programs if "skipped" not in results[program]]
    if had:
        print(f"\n{report([(program, results[program]) for program in had])}\n")
    for program in programs:
        result = results[program]
        if "skipped" in result:
            print(f"UNSUPPORTED: {program.name}: {result['skipped']}")
        for test in result["check"]["broken_tests"] if "check" in result else []:
            print(f"UNSUPPORTED: {program.name}: this fails without Davit too: {test}")
        for fault in faults(result):
            print(f"FAIL: {program.name}: {fault}")
    failed = sum(bool(faults(results[program])) for program in had)
    print(f"The figures are in {results.path}")
    print(f"{len(had) - failed} passed, {failed} failed, {len(programs) - len(had)} skipped")
    return 1 if failed else 0 if had else NOTHING_TO_RUN


def main() -> int:
    options = parse_options()
    # The tests lift this limit, but here the settings are a user's.
    os.environ.pop("DAVIT_COMPILE_SECONDS", None)
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    names = dict.fromkeys(options.names or recipe_names())
    programs = [Program(name, load_recipe(name), work, options.limit) for name in names]
    results = Results(work / "results.json")
    for program in programs:
        results.start(program)
    run_phases(programs, results, options)
    return conclude(programs, results)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"bench/programs/run: {error}")
