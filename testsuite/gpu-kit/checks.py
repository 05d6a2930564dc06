"""Runs the GPU kit's tests, many at a time.

A part lists them in `cases`, one a line, with tabs between the name, the settings,
the command, and a command that must print the same.  The last may be empty.
"""

# SPDX-License-Identifier: GPL-3.0-or-later

import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from kit import Kit, Places, last_line, read_places, stop


@dataclass
class Outcome:
    name: str
    fault: str
    places: Places


def run_program(kit: Kit, part: str, command: str, log: Path, settings: dict[str, str]) -> str:
    """Returns what went wrong, if anything."""
    with log.open("wb") as output:
        process = subprocess.Popen(
            command.split(),
            cwd=kit.home / part,
            env=kit.environment(part, **settings),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        status = process.wait(kit.seconds_left())
    except subprocess.TimeoutExpired:
        stop(process)
        return "out of time"
    return f"status {status}: {last_line(log)}" if status else ""


def first_difference(expected: Path, actual: Path) -> str:
    wanted, got = (log.read_text(errors="replace").splitlines() for log in (expected, actual))
    for first, second in zip([*wanted, "(end)"], [*got, "(end)"]):
        if first != second:
            return f"printed '{second[:70]}', not '{first[:70]}'"
    return ""


def run_case(kit: Kit, part: str, line: str) -> Outcome | None:
    """Returns nothing if no time is left to start it."""
    name, own_settings, command, reference = line.split("\t")
    if not kit.seconds_left():
        return None
    actual, expected, report = (kit.log(part, f"{name}.{end}") for end in ("out", "plain", "json"))
    settings = {"DAVIT_DEVICE": "cuda", "DAVIT_FORCE": "1", "DAVIT_THREADS": "3"}
    settings["DAVIT_REPORT"] = str(report)
    settings |= dict(word.split("=", 1) for word in own_settings.split())
    fault = run_program(kit, part, command, actual, settings)
    if reference and not fault:
        fault = run_program(kit, part, reference, expected, {})
        fault = fault or first_difference(expected, actual)
    places = read_places(report, settings.get("EXPECTED_REASONS", ""))
    return Outcome(name, places.fault or fault, places)


def summarise(kit: Kit, outcomes: list[Outcome]) -> None:
    on_gpu = sum(outcome.places.on_gpu for outcome in outcomes)
    reasons = Counter(reason for outcome in outcomes for reason in outcome.places.others)
    if on_gpu or reasons:
        rest = ", ".join(f"{count} {reason}" for reason, count in reasons.most_common())
        kit.say(f"  {on_gpu} regions ran on the GPU; the rest: {rest or 'none'}")
    if reasons and not on_gpu and not kit.patterns:
        kit.failures += 1
        kit.say("  FAIL: nothing ran on the GPU")
    failed = [outcome for outcome in outcomes if outcome.fault]
    for outcome in failed[:12]:
        kit.say(f"  FAIL {outcome.name}: {outcome.fault}")
    if failed[12:]:
        kit.say("  FAIL " + " ".join(outcome.name for outcome in failed[12:]))
    kit.failures += len(failed)


def run_checks(kit: Kit, part: str) -> None:
    start = time.monotonic()
    lines = (kit.home / part / "cases").read_text().splitlines()
    lines = [line for line in lines if kit.wants(line.split("\t")[0])]
    with ThreadPoolExecutor(kit.jobs) as pool:
        outcomes = list(filter(None, pool.map(lambda line: run_case(kit, part, line), lines)))
    passed = sum(not outcome.fault for outcome in outcomes)
    kit.say(
        f"{part}: {passed} passed, {len(outcomes) - passed} failed,"
        f" {len(lines) - len(outcomes)} not started, in {time.monotonic() - start:.0f} s"
    )
    summarise(kit, outcomes)
