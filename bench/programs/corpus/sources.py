"""Fetches and unpacks source packages, and makes the jobs' inputs.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import getpass
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from .process import Failure, empty_folder, run
from .program import HOME, RECIPES, Program, Stamp, digest

GENERATOR = HOME / "generate.c"


class Unavailable(Failure):
    """The source cannot be had here, which is no fault of Davit's."""


def source_entries(name: str, text: str) -> str:
    """Turns one of apt's lists of binary packages into the list of their sources."""
    if name.endswith(".sources"):
        return re.sub(r"(?im)^Types:.*$", "Types: deb-src", text)
    return "".join(f"deb-src{rest}\n" for rest in re.findall(r"(?m)^\s*deb([ \t].*)$", text))


def machine_lists() -> list[Path]:
    query = ["apt-config", "shell", "A", "Dir::Etc::sourcelist/f", "B", "Dir::Etc::sourceparts/d"]
    settings = shlex.split(subprocess.check_output(query, text=True))
    main, parts = (Path(setting.partition("=")[2]) for setting in settings)
    lists = [main, *sorted(parts.glob("*.list")), *sorted(parts.glob("*.sources"))]
    return [path for path in lists if path.is_file()]


def apt_get(work: Path) -> str:
    """The command, with lists and state of its own, so that it needs no root."""
    options = {
        "Dir::Etc::sourcelist": "/dev/null",
        "Dir::Etc::sourceparts": work / "apt/sources",
        "Dir::State::lists": work / "apt/lists",
        "Dir::Cache": work / "apt",
        "APT::Sandbox::User": getpass.getuser(),
        "Acquire::http::Timeout": 20,
    }
    return shlex.join(["apt-get", "-q", *(f"-o{key}={value}" for key, value in options.items())])


def archives(program: Program) -> Path:
    return program.work / "archives" / program.name


def is_fetched(program: Program) -> bool:
    return any(archives(program).glob("*.dsc"))


def update_lists(work: Path, limit: int) -> None:
    """Some repositories have no sources, so an error shows only when one is fetched."""
    if not shutil.which("apt-get"):
        return
    folder = empty_folder(work / "apt/sources")
    for number, path in enumerate(machine_lists()):
        suffix = ".sources" if path.suffix == ".sources" else ".list"
        (folder / f"{number}{suffix}").write_text(source_entries(path.name, path.read_text()))
    (work / "apt/lists/partial").mkdir(parents=True, exist_ok=True)
    run(f"{apt_get(work)} update", work, work / "apt/update.log", limit, {})


def fetch(program: Program) -> None:
    if not (shutil.which("apt-get") and shutil.which("dpkg-source")):
        raise Unavailable("its source needs Debian's apt and dpkg-dev")
    partial = empty_folder(program.folder / "download")
    script = f"{apt_get(program.work)} source --download-only --only-source {program.name}"
    if error := run(script, partial, program.log("fetch"), program.limit, {}).error:
        raise Unavailable(f"apt cannot fetch its source: {error}")
    empty_folder(archives(program))
    partial.replace(archives(program))


def source_key(program: Program) -> str:
    return digest(*archives(program).glob("*.dsc"), program.recipe.patched, program.recipe.prepare)


def version(program: Program) -> str:
    return next(archives(program).glob("*.dsc")).stem.partition("_")[2]


def unpack(program: Program) -> None:
    stamp = Stamp(program.folder / "source.stamp", source_key(program))
    if stamp.read() is None:
        program.folder.mkdir(exist_ok=True)
        shutil.rmtree(program.source, ignore_errors=True)
        patches = "" if program.recipe.patched else "--skip-patches"
        script = f'dpkg-source --no-copy {patches} -x "$ARCHIVES"/*.dsc source\ncd source\n'
        run(script + program.recipe.prepare, program.folder, program.log("unpack"),
            program.limit, {"ARCHIVES": archives(program)}).require("unpacking")
        stamp.write()


def make_inputs(program: Program) -> None:
    key = digest(source_key(program), program.recipe.inputs, GENERATOR, *program.own_files())
    stamp = Stamp(program.folder / "inputs.stamp", key)
    if stamp.read() is None:
        script = """generate() {
          [ ../generate -nt "$GENERATOR" ] ||
            $CC -O2 -ffp-contract=off "$GENERATOR" -o ../generate -lm
          ../generate "$@"
        }\n"""
        variables = {"GENERATOR": GENERATOR, "RECIPES": RECIPES, "TREE": program.source}
        run(script + program.recipe.inputs, empty_folder(program.inputs), program.log("inputs"),
            program.limit, variables).require("making the inputs")
        stamp.write()


def obtain(program: Program) -> str:
    """Makes ready all that the builds and the job start from.  Returns the version."""
    if not is_fetched(program):
        fetch(program)
    unpack(program)
    make_inputs(program)
    return version(program)
