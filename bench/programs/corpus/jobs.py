"""Runs a program's job once, and sums up what it wrote.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .builds import Build
from .process import Outcome, empty_folder, run
from .program import digest


@dataclass(frozen=True)
class Job:
    outcome: Outcome
    folder: Path
    output: dict[str, str]  # A hash of each file
    peak_kilobytes: int

    def fault(self, expected: "Job | None") -> str | None:
        """Why this run is wrong.  Its files are kept only if it is."""
        if self.outcome.error:
            return self.outcome.error
        if expected and self.output != expected.output:
            names = {name for name, _ in self.output.items() ^ expected.output.items()}
            return f"{', '.join(sorted(names))} in {self.folder} and {expected.folder} differ"
        shutil.rmtree(self.folder)
        return None


def run_job(build: Build, label: str, variables: Mapping[str, object]) -> Job:
    program = build.program
    folder = empty_folder(program.folder / "runs" / label)
    peak = program.folder / "peak"
    # A child of Python would start from Python's own peak.
    launcher = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak}"]
    outcome = run(f"exec >stdout\n{program.recipe.job}", folder, program.log(f"job-{label}"),
                  program.limit, {**build.variables(), **variables}, launcher)
    output = {path.name: digest(path) for path in folder.iterdir()}
    return Job(outcome, folder, output, 0 if outcome.error else int(peak.read_text()))
