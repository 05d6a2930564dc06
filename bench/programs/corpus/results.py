"""What is known of each program, as it is kept in results.json.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import json
from pathlib import Path
from typing import NotRequired, TypedDict

from .builds import JIT, LIBRARY, PLUGIN, Cost
from .checks import Check
from .program import Program, digest
from .timing import Timing


class Result(TypedDict):
    key: str  # Of Davit and the recipe
    builds: dict[str, Cost]
    version: NotRequired[str]
    check: NotRequired[Check]
    timing: NotRequired[Timing]
    failure: NotRequired[str]
    skipped: NotRequired[str]


def output_faults(result: Result) -> list[str]:
    checked = result["check"]["output_faults"] if "check" in result else []
    return checked + (result["timing"]["output_faults"] if "timing" in result else [])


def faults(result: Result) -> list[str]:
    found = [result["failure"]] if "failure" in result else []
    found += [f"job, {fault}" for fault in output_faults(result)]
    if "check" in result:
        found += [f"tests, {fault}" for fault in result["check"]["test_faults"]]
    return found


class Results:
    """Each phase adds to those of earlier runs, until Davit or the recipe changes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.programs: dict[str, Result] = json.loads(path.read_text()) if path.exists() else {}

    def __getitem__(self, program: Program) -> Result:
        return self.programs[program.name]

    def start(self, program: Program) -> None:
        key = digest(PLUGIN, LIBRARY, JIT, program.recipe, *program.own_files())
        if program.name not in self.programs or self[program]["key"] != key:
            self.programs[program.name] = Result(key=key, builds={})
        self[program].pop("failure", None)
        self[program].pop("skipped", None)

    def can_go_on(self, program: Program) -> bool:
        return not {"failure", "skipped"} & self[program].keys()

    def save(self) -> None:
        partial = self.path.with_suffix(".partial")
        partial.write_text(json.dumps(self.programs, indent=1, sort_keys=True) + "\n")
        partial.replace(self.path)
