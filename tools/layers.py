#!/usr/bin/env python3
"""Checks that includes point one way: a folder includes only itself and the rows above it."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROWS = [["base"], ["image", "optics", "lexer"], ["field"], ["geometry"], ["fluid"], ["scene"], ["medium"],
        ["parser", "render"], ["api"], ["cli"]]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}
PUBLIC = "tyndall.h"


def may_include(folder: str, name: str) -> bool:
    if name == PUBLIC:
        return folder in ("api", "cli")
    target = name.split("/")[0]
    if target == folder or name == "config.h":
        return ".." not in name
    if folder == "cli" or (folder, target) == ("render", "lexer"):
        return False  # The program sees the public header only; the renderer never sees a token.
    return target in ROW_OF and ROW_OF[target] < ROW_OF[folder] and ".." not in name


def faults(source: Path) -> Iterator[str]:
    for path in sorted(source.glob("*/**/*")):
        if path.suffix not in (".c", ".h", ".y", ".re"):
            continue
        folder = path.relative_to(source).parts[0]
        if folder not in ROW_OF:
            yield f"{path}: {folder}/ has no row"
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            found = re.match(r'\s*#\s*include\s+"(.*?)"', line)
            if found and not may_include(folder, found[1]):
                yield f"{path}:{number}: {folder}/ may not include {found[1]}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
