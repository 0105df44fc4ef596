#!/usr/bin/env python3
"""Checks that includes point one way at every level, and that no type is defined twice."""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

# For each folder, its parts in rows. A part includes only itself and the rows before its own.
# Where the rows name TOP, the files that lie directly in the folder are one part.
TOP = "(top)"
ROWS = {
    ".": [["base"], ["image", "optics", "lexer"], ["grid"], ["field"], ["geometry"], ["fluid"],
          ["scene"], ["medium"], ["parser", "render"], ["api"], ["cli"]],
    "field": [[TOP], ["noise"], ["tape"], ["kernels", "patterns"], ["compile"]],
    "geometry": [[TOP], ["shapes", "distance"], ["stream"]],
    "parser": [[TOP], ["build"], ["grammar"]],
    "render": [["scene"], ["surface"], ["pixel"], ["visibility"], ["transmittance"], ["march"],
               ["sampling"], ["volumes"], ["sky"], ["stream"], ["walk"], ["multiscatter"],
               ["indirect"], ["coherent", "path", "povray"], ["renderer"], ["render"]],
}

# Includes that the rows would allow: the renderer never sees a token, and surfaces know no media.
BARRED = [("render/", "lexer/"), ("render/surface/", "medium/"),
          ("render/pixel/", "medium/"), ("render/visibility/", "medium/")]

# The one internal header that the program may include.
SHARED_WITH_CLI = "base/spelling.h"

# Within these folders, a source file and its header are one module, and modules form no cycle.
ACYCLIC_MODULES = ("medium/", "render/")

PUBLIC = "tyndall.h"
SUFFIXES = (".c", ".h", ".y", ".re")


@dataclass(frozen=True)
class Include:
    file: str
    line: int
    target: str


def parts_of(file: str) -> tuple[str, ...]:
    """The folders that hold a file, and then its module."""
    return PurePosixPath(file).with_suffix("").parts


def row_of(folder: str, part: str) -> int | None:
    return next((number for number, row in enumerate(ROWS[folder]) if part in row), None)


def steps_of(file: str) -> Iterator[tuple[str, str]]:
    """Each folder that holds a file, with the part of it in which the file lies."""
    parts = parts_of(file)
    for depth, part in enumerate(parts):
        folder = "/".join(parts[:depth]) or "."
        is_top = depth == len(parts) - 1 and [TOP] in ROWS.get(folder, [])
        yield folder, TOP if is_top else part


def divergence(include: Include) -> tuple[str, str, str] | None:
    """The innermost folder of both files, and their parts of it. None within one part."""
    for (folder, own), (_, other) in zip(steps_of(include.file), steps_of(include.target)):
        if own != other:
            return folder, own, other
    return None


def joins(include: Include, own: str, other: str) -> bool:
    return include.file.startswith(own) and include.target.startswith(other)


def is_allowed(include: Include) -> bool:
    if include.target == PUBLIC:
        return include.file.startswith(("api/", "cli/"))
    if include.target == "config.h":
        return True
    if include.target == SHARED_WITH_CLI and include.file.startswith("cli/"):
        return True
    if ".." in include.target or any(joins(include, own, other) for own, other in BARRED):
        return False
    found = divergence(include)
    if not found or found[0] not in ROWS:
        return True
    folder, own, other = found
    own_row, other_row = row_of(folder, own), row_of(folder, other)
    # Otherwise the program sees the public header only.
    return own != "cli" and own_row is not None and other_row is not None and other_row < own_row


def row_faults(texts: dict[str, str], includes: list[Include]) -> Iterator[str]:
    for file in texts:
        for folder, part in steps_of(file):
            if folder in ROWS and row_of(folder, part) is None:
                yield f"{file}: {part} has no row"
    for include in includes:
        if not is_allowed(include):
            yield f"{include.file}:{include.line}: may not include {include.target}"


def cycle_faults(includes: list[Include]) -> Iterator[str]:
    """One cycle for each folder without rows that has any among its subfolders or modules."""
    graphs: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for include in includes:
        found = divergence(include)
        if not found or found[0] in ROWS:
            continue
        folder, own, other = found
        between_folders = joins(include, f"{folder}/{own}/", f"{folder}/{other}/")
        if between_folders or include.file.startswith(ACYCLIC_MODULES):
            graphs[folder][own].append(other)
    for folder, graph in graphs.items():
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            yield f"{folder}/: a cycle of includes: {' -> '.join(reversed(error.args[1]))}"


def types_in(text: str) -> set[str]:
    """The types that a file defines. `typedef struct x x;` only declares one."""
    code = re.sub(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"', " ", text, flags=re.S)
    patterns = (r"\b(?:struct|union|enum)\s+(ty_\w+)\s*\{",
                r"^\}\s*(ty_\w+)\s*;",
                r"\btypedef\s+(?!(?:struct|union)\s+\w+\s+\w+\s*;)"
                r"[^;{]*?\b(ty_\w+)\s*(?:;|\[|\)?\s*\((?!\*)|__attr)")
    return {name for pattern in patterns for name in re.findall(pattern, code, flags=re.M)}


def type_faults(texts: dict[str, str]) -> Iterator[str]:
    first: dict[str, str] = {}
    for file, text in texts.items():
        for name in sorted(types_in(text)):
            if first.setdefault(name, file) != file:
                yield f"{file}: {name} is also defined in {first[name]}"


def faults(source: Path) -> list[str]:
    texts = {path.relative_to(source).as_posix(): path.read_text()
             for path in sorted(source.glob("*/**/*")) if path.suffix in SUFFIXES}
    includes = [Include(file, number, found[1])
                for file, text in texts.items()
                for number, line in enumerate(text.splitlines(), 1)
                if (found := re.match(r'\s*#\s*include\s+"(.+?)"', line))]
    return [*row_faults(texts, includes), *cycle_faults(includes), *type_faults(texts)]


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
