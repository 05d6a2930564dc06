"""A program's recipe, and its place in the work folder.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import hashlib
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .process import Failure

HOME = Path(__file__).resolve().parent.parent
RECIPES = HOME / "recipes"


@dataclass(frozen=True)
class Recipe:
    """The keys of recipes/NAME.toml, which doc/programs.md describes."""

    field: str
    build: str
    binaries: Sequence[str]
    job: str
    numeric: bool = True
    fresh: bool = False
    openmp: bool = False
    patched: bool = True
    prepare: str = ""
    inputs: str = ""
    tests: Sequence[str] = ()


@dataclass(frozen=True)
class Program:
    name: str  # Of Debian's source package
    recipe: Recipe
    work: Path
    limit: int  # The seconds that any one step may take

    @property
    def folder(self) -> Path:
        return self.work / self.name

    @property
    def source(self) -> Path:
        return self.folder / "source"

    @property
    def inputs(self) -> Path:
        return self.folder / "inputs"

    def log(self, step: str) -> Path:
        return self.folder / "logs" / f"{step}.log"

    def own_files(self) -> list[Path]:
        """The drivers, scripts and models that stand beside the recipe."""
        return sorted(path for path in RECIPES.glob(f"{self.name}.*") if path.suffix != ".toml")


def recipe_names() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.toml"))


def load_recipe(name: str) -> Recipe:
    path = RECIPES / f"{name}.toml"
    try:
        return Recipe(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise Failure(f"{path}: {error}") from error


def digest(*parts: object) -> str:
    """A hash of the parts, in which a path stands for its file's contents."""
    total = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else repr(part).encode()
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()[:16]


@dataclass(frozen=True)
class Stamp:
    """Says that a step is done, for as long as what it depends on stays the same."""

    path: Path
    key: str

    def read(self) -> str | None:
        """What the step left here, or None if it must run."""
        key, _, note = self.path.read_text().partition("\n") if self.path.exists() else ("", "", "")
        if key == self.key:
            return note
        self.path.unlink(missing_ok=True)
        return None

    def write(self, note: str = "") -> None:
        self.path.write_text(f"{self.key}\n{note}")
