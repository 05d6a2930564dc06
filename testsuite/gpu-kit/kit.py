"""What the GPU kit's tests and benchmark share: its files, its clock and its output."""

# SPDX-License-Identifier: GPL-3.0-or-later

import contextlib
import fnmatch
import json
import os
import signal
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

# A region may stay off the GPU for many reasons, but not for these.
FAULTS = ("gpu-failed", "no-gpu", "no-compiler", "no-binutils", "compiler-failed", "load-failed")


@dataclass
class Kit:
    """One run of the kit."""

    home: Path  # Where the parts are unpacked.
    output: Path
    deadline: float
    limit: float  # Seconds for any one program.
    jobs: int
    patterns: list[str]
    settings: dict[str, str]
    failures: int = 0
    started: float = field(default_factory=time.monotonic)

    def say(self, text: str = "") -> None:
        print(text, flush=True)
        with (self.output / "summary.txt").open("a") as summary:
            print(text, file=summary)

    def wants(self, name: str) -> bool:
        return not self.patterns or any(fnmatch.fnmatch(name, p) for p in self.patterns)

    def seconds_left(self) -> float:
        """How long the next program may take."""
        return max(0, min(self.limit, self.deadline - time.monotonic()))

    def log(self, part: str, name: str) -> Path:
        folder = self.home / "logs" / part
        folder.mkdir(parents=True, exist_ok=True)
        return folder / name

    def environment(self, part: str, **settings: str) -> dict[str, str]:
        folders = [str(self.home / name) for name in ("davit", "system", part)]
        folders += filter(None, [os.environ.get("LD_LIBRARY_PATH")])
        return {
            **os.environ,
            "LD_LIBRARY_PATH": ":".join(folders),
            "DAVIT_TOOLS": str(self.home / "system"),
            "DAVIT_JIT": str(self.home / "davit" / "davit-jit"),
            "DAVIT_CACHE": str(self.home / "cache"),
            **settings,
            **self.settings,
        }


@dataclass
class Places:
    """Where a program's regions ran, from its run report."""

    on_gpu: int = 0
    others: list[str] = field(default_factory=list)  # The reason for each.
    fault: str = ""


def read_places(report: Path, expected: str = "") -> Places:
    """EXPECTED names reasons that are no fault in this test."""
    places = Places()
    try:
        regions = json.loads(report.read_text())["regions"]
    except (OSError, ValueError):
        return places
    for region in regions:
        reason = region.get("cuda_reason") or region["reason"]
        if reason in FAULTS and reason not in expected:
            places.fault = f"{reason} {region.get('cuda_error') or ''}".strip()
        if region["calls"]["cuda"]:
            places.on_gpu += 1
        elif any(region["calls"].values()):
            places.others.append(reason or "no reason")
    return places


def stop(process: "subprocess.Popen[bytes]") -> None:
    """Kills a program that was started in a session of its own, and its children."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def last_line(log: Path) -> str:
    lines = log.read_text(errors="replace").strip().splitlines()
    return lines[-1][:150] if lines else ""
