"""Builds a program in each of the ways that are compared.

A build system sees only $CC, a script that puts its flags last.  So the flags
hold whatever the package does with CFLAGS, and libtool cannot reorder them.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import functools
import json
import os
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from .process import Failure, empty_folder, run
from .program import RECIPES, Program, Stamp, digest
from .sources import source_key

DAVIT = Path(os.environ["BUILD"])
PLUGIN = DAVIT / ".libs/davit.so"
LIBRARY = DAVIT / ".libs/libdavit.so"
JIT = DAVIT / "davit-jit"

EXACT = "-O2 -ffp-contract=off"


@dataclass(frozen=True)
class Flavour:
    name: str
    flags: str
    davit: bool = False
    openmp: bool = False


PLAIN = Flavour("plain", EXACT)
MARKED = Flavour("davit", EXACT, davit=True)
RELAXED = Flavour("relaxed", f"{EXACT} -fplugin-arg-davit-relaxed", davit=True)
NATIVE = Flavour("native", "-O3 -march=native")
OPENMP = Flavour("openmp", EXACT, openmp=True)
MARKED_OPENMP = Flavour("davit-openmp", EXACT, davit=True, openmp=True)
TUNED = Flavour("tuned", EXACT, davit=True)
FLAVOURS = (PLAIN, MARKED, TUNED, RELAXED, NATIVE, OPENMP, MARKED_OPENMP)


class Cost(TypedDict):
    cpu_seconds: float
    code_bytes: int
    file_bytes: int


@functools.cache
def output_of(*command: str) -> str:
    variables = {"DEB_BUILD_MAINT_OPTIONS": "hardening=+all"}
    return subprocess.check_output(command, text=True, cwd="/", env=os.environ | variables).strip()


def compiler_script(flavour: Flavour) -> str:
    flags = [output_of("dpkg-buildflags", "--get", name) for name in ("CPPFLAGS", "CFLAGS")]
    libraries = [output_of("dpkg-buildflags", "--get", "LDFLAGS")]
    compiler = shlex.quote(str(DAVIT / "davit-gcc")) if flavour.davit else os.environ["CC"]
    return (
        "#!/bin/sh\n"
        f'[ "$*" != -v ] || exec {compiler} -v\n'
        f'exec {compiler} "$@" {" ".join([*flags, flavour.flags, *libraries])}\n'
    )


def write_script(path: Path, text: str) -> Path:
    path.write_text(text)
    path.chmod(0o755)
    return path


def code_bytes(binary: Path) -> int:
    sections = subprocess.check_output(["size", "-A", binary], text=True).splitlines()
    return sum(int(line.split()[1]) for line in sections if line.startswith(".text"))


def stripped_bytes(binary: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        stripped = Path(folder, "stripped")
        subprocess.check_call(["strip", "--strip-unneeded", "-o", stripped, binary])
        return stripped.stat().st_size


@dataclass(frozen=True)
class Build:
    program: Program
    flavour: Flavour

    @property
    def folder(self) -> Path:
        return self.program.folder / self.flavour.name

    @property
    def tree(self) -> Path:
        return self.folder / "tree"

    def variables(self) -> dict[str, object]:
        """What a recipe's commands see."""
        return {
            "CC": self.folder / "cc",
            "OPENMP": "yes" if self.flavour.openmp else "no",
            "TREE": self.tree,
            "INPUTS": self.program.inputs,
            "RECIPES": RECIPES,
            "MAKEFLAGS": "",
            "MAKELEVEL": "0",
        }

    def key(self) -> str:
        recipe = self.program.recipe
        return digest(
            source_key(self.program), recipe.build, recipe.binaries, str(self.folder),
            *(path for path in self.program.own_files() if path.suffix == ".c"),
            compiler_script(self.flavour), output_of(*shlex.split(os.environ["CC"]), "--version"),
            PLUGIN if self.flavour.davit else None, JIT if self.flavour == TUNED else None,
        )

    def binaries(self) -> set[Path]:
        found: set[Path] = set()
        for pattern in self.program.recipe.binaries:
            if not (matches := {path.resolve() for path in self.tree.glob(pattern)}):
                raise Failure(f"the {self.flavour.name} build made no {pattern}")
            found |= matches
        return found

    def tuning_command(self) -> str:
        """It runs in a folder of its own, where `davit tune' finds the job's files."""
        program, start = self.program, "#!/bin/bash\nset -euo pipefail\n"
        build = write_script(self.folder / "build", f"""{start}rm -rf "$TREE"
cp -a {shlex.quote(str(program.source))} "$TREE" && cd "$TREE"
export CC={shlex.quote(str(self.folder / "cc"))} MAKEFLAGS=
{program.recipe.build}""")
        job = write_script(self.folder / "job", f"{start}rm -rf ./*\n{program.recipe.job}")
        return shlex.join(map(str, [
            DAVIT / "davit", "tune", "--quick", "--output", self.folder / "davit.profile",
            "--build", shlex.quote(str(build)), "--run", shlex.quote(str(job)),
        ]))

    def compile(self) -> Cost:
        program, name = self.program, self.flavour.name
        write_script(empty_folder(self.folder) / "cc", compiler_script(self.flavour))
        if self.flavour == TUNED:
            script, folder = self.tuning_command(), empty_folder(self.folder / "output")
        else:
            script, folder = program.recipe.build, self.tree
            shutil.copytree(program.source, self.tree, symlinks=True)
        outcome = run(script, folder, program.log(f"build-{name}"),
                      program.limit, self.variables()).require(f"the {name} build")
        return Cost(
            cpu_seconds=outcome.cpu_seconds,
            code_bytes=sum(map(code_bytes, self.binaries())),
            file_bytes=sum(map(stripped_bytes, self.binaries())),
        )

    def make(self) -> Cost:
        """Builds the program, unless the last build still holds."""
        stamp = Stamp(self.folder / "build.stamp", self.key())
        note = stamp.read()
        if note is None:
            stamp.write(note := json.dumps(self.compile()))
        cost: Cost = json.loads(note)
        return cost
