"""Checks that Davit changes neither a job's output nor what the package's tests say.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

from .builds import MARKED, PLAIN, Build
from .jobs import run_job
from .process import empty_folder, run
from .program import Program, Stamp, digest

Settings = Mapping[str, object]


class Check(TypedDict):
    output_faults: list[str]
    test_faults: list[str]
    tests: int  # Those that pass without Davit
    broken_tests: list[str]  # The others
    regions: int  # That the forced job called
    regions_as_variants: int


def run_test(build: Build, number: int, label: str, settings: Settings) -> str | None:
    program = build.program
    log = program.log(f"test-{number + 1}-{label}")
    variables = {**build.variables(), **settings}
    return run(program.recipe.tests[number], build.tree, log, program.limit, variables).error


def sound_tests(plain: Build) -> list[int]:
    """The numbers of the tests that pass without Davit."""
    tests = plain.program.recipe.tests
    stamp = Stamp(plain.folder / "tests.stamp", digest(tests))
    note = stamp.read()
    if note is None:
        note = json.dumps([n for n in range(len(tests)) if not run_test(plain, n, "plain", {})])
        stamp.write(note)
    numbers: list[int] = json.loads(note)
    return numbers


def variant_calls(reports: Path) -> dict[tuple[str, str, int], int]:
    """For each region in the run reports, how many of its calls ran a variant."""
    calls: dict[tuple[str, str, int], int] = {}
    for report in reports.iterdir():
        for region in json.loads(report.read_text())["regions"]:
            key = region["kernel"], region["file"], region["line"]
            calls[key] = calls.get(key, 0) + region["calls"]["cpu"] + region["calls"]["cuda"]
    return calls


def check(program: Program) -> Check:
    plain, marked = Build(program, PLAIN), Build(program, MARKED)
    reports = empty_folder(program.folder / "reports")
    default = {"DAVIT_CACHE": empty_folder(program.folder / "caches/default")}
    # Forced runs spend most of their time compiling, so their cache is kept.
    forced = {"DAVIT_CACHE": program.folder / "caches/forced", "DAVIT_FORCE": 1, "DAVIT_THREADS": 2}
    reported = {**forced, "DAVIT_REPORT": reports / "%p.json"}

    expected = run_job(plain, "plain", {})
    expected.outcome.require("the plain job")
    output_faults = [
        f"{label}: {fault}"
        for label, settings in (("cold", default), ("warm", default), ("forced", reported))
        if (fault := run_job(marked, label, settings).fault(expected))
    ]
    sound = sound_tests(plain)
    test_faults = [
        f"{label}: {fault}"
        for label, settings in (("default", default), ("forced", forced))
        for number in sound
        if (fault := run_test(marked, number, label, settings))
    ]
    calls = variant_calls(reports)
    return Check(
        output_faults=output_faults,
        test_faults=test_faults,
        tests=len(sound),
        broken_tests=[test for n, test in enumerate(program.recipe.tests) if n not in sound],
        regions=len(calls),
        regions_as_variants=sum(count > 0 for count in calls.values()),
    )
