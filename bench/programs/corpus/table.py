"""Lays out the results as Markdown tables.

SPDX-License-Identifier: GPL-3.0-or-later
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log
from statistics import geometric_mean, median
from typing import Literal

from .program import Program, Recipe
from .results import Result, output_faults
from .timing import WARMING_RUNS, Sample

Row = tuple[Program, Result]
LEAST_GAIN = 1.1


@dataclass(frozen=True)
class Column:
    """VALUE raises an error where a phase or a build has not run."""

    title: str
    value: Callable[[Result], float | str]
    format: str = ".2f"
    is_ratio: bool = True

    def of(self, result: Result) -> float | str | None:
        try:
            return self.value(result)
        except (KeyError, IndexError, ZeroDivisionError):
            return None

    def cell(self, result: Result) -> str:
        value = self.of(result)
        return "" if value is None else format(value, self.format)

    def mean(self, results: Sequence[Result]) -> str:
        values = [value for value in map(self.of, results) if isinstance(value, float)]
        return f"{geometric_mean(values):{self.format}}" if values and self.is_ratio else ""


def samples(result: Result, column: str) -> list[Sample]:
    return result["timing"]["samples"][column]


def seconds(result: Result, column: str) -> float:
    return min(sample["seconds"] for sample in samples(result, column))


def megabytes(result: Result, column: str) -> float:
    return min(sample["peak_kilobytes"] for sample in samples(result, column)) / 1024


def compile_share(result: Result, column: str) -> float:
    spent = median(sum(sample["compiles"]) for sample in samples(result, column))
    return spent / seconds(result, "plain")


def reported_share(result: Result, part: int) -> float:
    """Each part of the reported time lies within the one before."""
    times = result["timing"]["reported_seconds"]
    return times[part] / times[part - 1]


def speed_up(title: str, column: str) -> Column:
    return Column(title, lambda result: seconds(result, "plain") / seconds(result, column))


def growth(
    title: str, key: Literal["cpu_seconds", "code_bytes", "file_bytes"], build: str = "davit"
) -> Column:
    return Column(title, lambda r: r["builds"][build][key] / r["builds"]["plain"][key])


def figure(title: str, value: Callable[[Result], float | str], format: str = "") -> Column:
    return Column(title, value, format, is_ratio=False)


def output_verdict(result: Result) -> str:
    if output_faults(result):
        return "WRONG"
    return "same" if "check" in result or samples(result, "davit") else ""


def tests_verdict(result: Result) -> str:
    check = result["check"]
    return "FAIL" if check["test_faults"] else "pass" if check["tests"] else "none"


def variants(result: Result) -> str:
    return f"{result['check']['regions_as_variants']} of {result['check']['regions']}"


SPEED = (
    figure("Output", output_verdict),
    figure("Tests", tests_verdict),
    figure("Plain, s", lambda result: seconds(result, "plain"), ".2f"),
    speed_up("Warm", "davit"),
    speed_up("Cold", "davit-cold"),
    speed_up("Tuned", "tuned"),
    speed_up("Relaxed", "relaxed"),
    speed_up("Relaxed, cold", "relaxed-cold"),
    speed_up("`-O3` native", "native"),
    speed_up("OpenMP", "openmp"),
    speed_up("Davit and OpenMP", "davit-openmp"),
)

COSTS = (
    figure("Variants, forced", variants),
    figure("In loops", lambda result: reported_share(result, 1), ".0%"),
    figure("In regions", lambda result: reported_share(result, 2), ".0%"),
    figure("Plain, MiB", lambda result: megabytes(result, "plain"), ".0f"),
    Column("Memory", lambda result: megabytes(result, "davit") / megabytes(result, "plain")),
    growth("Code", "code_bytes"),
    growth("File", "file_bytes"),
    growth("File, tuned", "file_bytes", "tuned"),
    figure("Plain build, s", lambda result: result["builds"]["plain"]["cpu_seconds"], ".0f"),
    growth("Build", "cpu_seconds"),
    figure("Compiles", lambda result: len(samples(result, "davit-cold")[0]["compiles"])),
    figure("Compiling, cold", lambda result: compile_share(result, "davit-cold"), ".0%"),
    figure("Compiling, warm", lambda result: compile_share(result, "davit"), ".0%"),
)

GROUPS: dict[str, Callable[[Recipe], bool]] = {
    "all": lambda recipe: True,
    "numeric": lambda recipe: recipe.numeric,
    "fresh": lambda recipe: recipe.fresh,
    "with OpenMP": lambda recipe: recipe.openmp,
    "not numeric": lambda recipe: not recipe.numeric,
}


def markdown(lines: Sequence[Sequence[str]]) -> str:
    """Leaves out the columns that are empty."""
    columns = [column for column in zip(*lines, strict=True) if any(column[1:])]
    padded = []
    for number, column in enumerate(columns):
        width = max(map(len, column))
        cells = [cell.rjust(width) if number else cell.ljust(width) for cell in column]
        padded.append([cells[0], "-" * (width - 1) + (":" if number else "-"), *cells[1:]])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*padded, strict=True))


def table(columns: Sequence[Column], rows: Sequence[Row]) -> str:
    lines = [["Program", *(column.title for column in columns)]]
    for program, result in rows:
        name = program.name + (" (fresh)" if program.recipe.fresh else "")
        lines.append([name, *(column.cell(result) for column in columns)])
    for group, belongs in GROUPS.items():
        results = [result for program, result in rows if belongs(program.recipe)]
        means = [column.mean(results) for column in columns]
        if len(results) > 1 and any(means):
            lines.append([f"**Mean, {group} ({len(results)})**", *means])
    return markdown(lines)


def compile_summary(rows: Sequence[Row]) -> str:
    timings = [result["timing"] for _, result in rows if "timing" in result]
    runs = [sample for timing in timings
            for column, count in (("davit-cold", 1), ("davit-warming", WARMING_RUNS))
            for sample in timing["samples"].get(column, [])[:count]]
    compiles = [seconds for sample in runs for seconds in sample["compiles"]]
    entries = [size for timing in timings for size in timing["entry_bytes"]]
    if not (compiles and entries):
        return ""
    return (
        f"Of {len(compiles)} compiles that filled the caches, the median took "
        f"{median(compiles):.3f} s and the longest {max(compiles):.2f} s. "
        f"The median variant has {median(entries) / 1024:.0f} KiB."
    )


def cold_summary(rows: Sequence[Row]) -> str:
    pairs = [(speed_up("", "davit").of(result), speed_up("", "davit-cold").of(result))
             for _, result in rows]
    gains = [(warm, cold) for warm, cold in pairs
             if isinstance(warm, float) and isinstance(cold, float) and warm >= LEAST_GAIN]
    if not gains:
        return ""
    warm, cold = map(geometric_mean, zip(*gains, strict=True))
    return (
        f"The {len(gains)} programs that gain at least {LEAST_GAIN} gain {warm:.2f} warm and "
        f"{cold:.2f} cold, which is {log(cold) / log(warm):.0%} of it on a log scale."
    )


def report(rows: Sequence[Row]) -> str:
    rows = sorted(rows, key=lambda row: (not row[0].recipe.numeric, row[0].recipe.field))
    parts = [table(SPEED, rows), table(COSTS, rows), cold_summary(rows), compile_summary(rows)]
    return "\n\n".join(filter(None, parts))
