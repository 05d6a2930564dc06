"""Runs the GPU benchmark.

Starting CUDA, making data and compiling take longer than the timing does.  So a
batch of programs starts together, and then each is timed while the others sleep.
bench/gpu/driver.c describes their side of this.
"""

# SPDX-License-Identifier: GPL-3.0-or-later

import math
import os
import re
import select
import signal
import struct
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from kit import Kit, last_line, read_places, stop


@dataclass(frozen=True)
class Column:
    """One way to run a kernel."""

    part: str
    suffix: str = ""
    mode: str = "resident"  # As the driver has it.
    device: str = ""  # DAVIT_DEVICE, if it is Davit.
    limit: int = 0  # Seconds after which a run is given up as slow.


COLUMNS = {
    "cpu": Column("bench", mode="", device="cpu"),
    "resident": Column("bench", device="cuda"),
    "host": Column("bench", mode="", device="cuda"),
    "auto": Column("bench", mode="settled", device="auto"),
    "openmp": Column("openmp", limit=2),
    "cuda": Column("peers", ".cuda"),
    "library": Column("peers", ".library"),
    "triton": Column("bench"),
}
PEERS = ("cuda", "library", "triton")
RELAXED = ("sum", "fastsoftmax", "grid-softmax")


class Program:
    """A running benchmark."""

    def __init__(self, command: list[str], folder: Path, settings: dict[str, str], log: Path):
        self.log = log
        self.fault = ""
        with log.open("wb") as errors:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=settings,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )

    def read(self, deadline: float) -> list[str]:
        """The words of its next line.  If none comes in time, it is stopped."""
        output = self.process.stdout
        if self.fault or not output:
            return []
        is_ready = select.select([output], [], [], max(0, deadline - time.monotonic()))[0]
        line = output.readline() if is_ready else b""
        if not line:
            stop(self.process)
            status = f"status {self.process.returncode}: {last_line(self.log)}"
            self.fault = status if is_ready else "out of time"
        return line.decode().split()

    def ask(self, seconds: float) -> list[str]:
        """Gives it its turn, and reads its answer."""
        if self.process.stdin and self.process.poll() is None:
            self.process.stdin.write(b"\n")
            self.process.stdin.flush()
        return self.read(time.monotonic() + seconds)

    def release(self) -> None:
        if self.process.stdin:
            self.process.stdin.close()

    def finish(self) -> None:
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            stop(self.process)


@dataclass
class Cell:
    """One kernel, run in one way."""

    seconds: float = math.nan
    is_bound: bool = False  # It takes longer than that.
    size: int = 0
    samples: list[int] = field(default_factory=list)
    digest: str = ""
    mark: str = ""
    fault: str = ""
    where: str = ""


Row = dict[str, Cell]


def is_near(first: int, second: int) -> bool:
    """Whether two words are nearly equal, as doubles or as pairs of floats."""
    raw = struct.pack("QQ", first, second)
    x, y = struct.unpack("dd", raw)
    a, b, c, d = struct.unpack("ffff", raw)
    return (
        first == second
        or math.isclose(x, y, rel_tol=1e-6)
        or (math.isclose(a, c, rel_tol=2e-3) and math.isclose(b, d, rel_tol=2e-3))
    )


def compare(cell: Cell, reference: Cell, must_be_exact: bool) -> None:
    if not cell.digest or not reference.digest or cell.digest == reference.digest:
        return
    near = sum(map(is_near, cell.samples, reference.samples))
    if must_be_exact or near < 0.9 * len(cell.samples):
        cell.mark, cell.fault = "!", f"wrong result ({near} of {len(cell.samples)} samples near)"
    else:
        cell.mark = cell.mark or "~"


def keep_ptx(dump: Path) -> None:
    """Replaces a dump of every pass by the PTX in it."""
    if dump.exists():
        text = dump.read_text(errors="replace")
        modules = re.findall(r"^;; ptx\n(.*?)(?=^;; |\Z)", text, re.DOTALL | re.MULTILINE)
        dump.with_suffix(".ptx").write_text("\n".join(modules))
        dump.unlink()


def ratio(row: Row, others: tuple[str, ...], column: str) -> float:
    """How many times as fast COLUMN is as the best of OTHERS."""
    times = [row[n].seconds for n in others if n in row and row[n].seconds > 0 and not row[n].fault]
    is_known = times and column in row and not row[column].fault and row[column].mark != "*"
    return min(times) / row[column].seconds if is_known else math.nan


def figure(value: float, width: int, is_bound: bool = False) -> str:
    digits = 0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3
    return (f"{'>' * is_bound}{value:.{digits}f}" if value > 0 else "-").rjust(width)


class Benchmark:
    def __init__(self, kit: Kit, columns: list[str], seconds: float, is_tiny: bool):
        self.kit, self.columns, self.seconds = kit, columns, seconds
        self.rows: dict[str, Row] = {}
        self.scales: dict[str, str] = {}
        for line in (kit.home / "bench" / "sizes.txt").read_text().splitlines():
            if not line.startswith("#"):
                name, source, large, tiny = line.split()
                if kit.wants(name) or kit.wants(source):
                    self.scales[name] = tiny if is_tiny else large

    def path(self, name: str, column: str) -> Path:
        return self.kit.home / COLUMNS[column].part / (name + COLUMNS[column].suffix)

    def start(self, name: str, title: str) -> Program:
        column, log = COLUMNS[title], self.kit.log("bench", f"{name}-{title}.out")
        settings = {"DAVIT_DEVICE": column.device, "DAVIT_REPORT": str(log.with_suffix(".json"))}
        if title != "auto":
            settings["DAVIT_FORCE"] = "1"
        if title == "resident":
            settings["DAVIT_DUMP"] = str(log.with_suffix(".dump"))
        path = self.path(name, title)
        command = [str(path), str(self.seconds), self.scales[name]]
        command += [column.mode] * bool(column.mode) + [str(column.limit)] * bool(column.limit)
        return Program(command, path.parent, self.kit.environment(column.part, **settings), log)

    def measure(self, program: Program, cell: Cell, results: list[str], limit: int) -> None:
        if limit:
            results = program.ask(self.kit.seconds_left() / 2)
        if results:
            cell.size, cell.digest = int(results[0]), results[-1]
            cell.samples = [int(word, 16) for word in results[1:-1]]
        if words := program.ask(self.kit.seconds_left() / 2):
            cell.seconds = float(words[0])
        elif program.process.returncode == -signal.SIGALRM:
            cell.seconds, cell.is_bound, program.fault = limit, True, ""

    def run_batch(self, batch: list[tuple[str, str]]) -> None:
        programs = [self.start(name, title) for name, title in batch]
        cells = [self.rows[name].setdefault(title, Cell()) for name, title in batch]
        deadline = time.monotonic() + self.kit.seconds_left()
        first_lines = [program.read(deadline) for program in programs]
        for program, cell, words, (_, title) in zip(programs, cells, first_lines, batch):
            self.measure(program, cell, words, COLUMNS[title].limit)
        for program in programs:
            program.release()
        for program, cell, (_, title) in zip(programs, cells, batch):
            program.finish()
            self.note_place(program, cell, title)

    @staticmethod
    def note_place(program: Program, cell: Cell, title: str) -> None:
        keep_ptx(program.log.with_suffix(".dump"))
        places = read_places(program.log.with_suffix(".json"))
        cell.fault = places.fault or program.fault
        if title != "cpu" and places.others:
            cell.mark = "+" if places.on_gpu else "*"
            cell.where = ",".join(sorted(set(places.others)))

    def run_triton(self) -> None:
        command = [sys.executable, "triton_peers.py", str(self.seconds)]
        command += [f"{name}={scale}" for name, scale in self.scales.items()]
        settings = dict(os.environ)
        log = self.kit.log("bench", "triton.out")
        program = Program(command, self.kit.home / "bench", settings, log)
        program.read(min(self.kit.deadline, time.monotonic() + 4 * self.kit.limit))
        for word in program.ask(self.kit.seconds_left()):
            name, seconds = word.split("=")
            self.rows[name]["triton"] = Cell(float(seconds))
        program.release()
        program.finish()
        if fault := program.fault or last_line(log):
            self.kit.say(f"triton: {fault}")

    def print_row(self, name: str) -> None:
        row = self.rows[name]
        reference = next((cell for cell in row.values() if cell.digest), Cell())
        for title, cell in row.items():
            compare(cell, reference, bool(COLUMNS[title].device) and name not in RELAXED)
        text = f"{name:15}"
        for title in self.columns:
            cell = row.get(title, Cell())
            text += figure(1e3 * cell.seconds, 8, cell.is_bound) + (cell.mark or " ")
        resident = row.get("resident", Cell())
        text += figure(resident.size / resident.seconds / 1e9, 6)
        text += figure(ratio(row, ("openmp",), "resident"), 7, row.get("openmp", Cell()).is_bound)
        text += figure(ratio(row, PEERS, "resident"), 7)
        self.kit.say(f"{text} {resident.where}".rstrip())

    def print_faults(self) -> None:
        faults: dict[str, list[str]] = {}
        for name, row in self.rows.items():
            for title, cell in row.items():
                if cell.fault:
                    faults.setdefault(f"{title}: {cell.fault}", []).append(name)
                    self.kit.failures += bool(COLUMNS[title].device)
        for fault, names in faults.items():
            self.kit.say(f"{fault} ({' '.join(names)})")

    def print_means(self) -> None:
        pairs = [("resident", "cpu"), ("resident", "openmp"), ("host", "cpu"), ("auto", "cpu")]
        for column, other in pairs:
            ratios = [ratio(row, (other,), column) for row in self.rows.values()]
            ratios = [value for value in ratios if value > 0]
            if ratios:
                mean = math.exp(sum(map(math.log, ratios)) / len(ratios))
                self.kit.say(
                    f"{column} against {other}, where it used the GPU: geometric mean {mean:.2f}x,"
                    f" ahead on {sum(value > 1 for value in ratios)} of {len(ratios)}"
                )

    def run_rows(self) -> None:
        """Whole rows go in a batch, so that each is printed as soon as it can be."""
        waiting = list(self.scales)
        while waiting and self.kit.seconds_left():
            names: list[str] = []
            batch: list[tuple[str, str]] = []
            while waiting and len(batch) < self.kit.jobs:
                names.append(name := waiting.pop(0))
                titles = [title for title in self.columns if title != "triton"]
                batch += [(name, title) for title in titles if self.path(name, title).exists()]
            self.run_batch(batch)
            for name in names:
                self.print_row(name)
        if waiting:
            self.kit.say(f"not started: {' '.join(waiting)}")

    def run(self) -> None:
        if not self.scales:
            self.kit.say("bench: no kernel matches --only")
            return
        self.rows = {name: {} for name in self.scales}
        if "triton" in self.columns:
            self.run_triton()
        self.kit.say(
            "\nBest time of a call, in ms.  ~ nearly the first column's result; ! not that result;"
            "\n* not on the GPU; + partly on it.  The last three are of `resident': the bytes of"
            "\nits arrays a second, and its speed over OpenMP's and over the best other peer's."
        )
        titles = "".join(f"{title:>8} " for title in self.columns)
        self.kit.say(f"{'':15}{titles}  GB/s   /omp  /peer")
        self.run_rows()
        self.print_means()
        self.print_faults()
