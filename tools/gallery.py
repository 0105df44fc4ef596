#!/usr/bin/env python3
"""Renders the scenes of the gallery: the README's pictures, and a table of times and errors."""

from __future__ import annotations

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from harness import ROOT, Image, difference, print_head, print_row, program, read_png, run

SCENES = sorted((ROOT / "scenes").glob("*.pov"))
STORM = ROOT / "scenes/sandstorm.pov"
PICTURES = ROOT / "docs/pictures"
BLOCK, PATHS = 4, 512


def reference_of(scene: Path) -> Path:
    return ROOT / "tests/golden/gallery" / f"{scene.stem}.ref.png"


def block_means(image: Image) -> Image:
    means = [tuple(statistics.fmean(image.pixels[(top + y) * image.width + left + x][channel]
                                    for y in range(BLOCK) for x in range(BLOCK))
                   for channel in range(3))
             for top in range(0, image.height, BLOCK) for left in range(0, image.width, BLOCK)]
    return Image(image.width // BLOCK, image.height // BLOCK, means)


def block_error(picture: Image, reference: Image) -> float:
    """Blocks of pixels are compared, which leaves little of the path tracer's noise."""
    return difference(block_means(picture), block_means(reference))


def render(tyndall: str, scene: Path, picture: Path, *options: str) -> float:
    """Returns the CPU seconds."""
    result = run([tyndall, str(scene), "--output", str(picture), "--cache=none", *options], ROOT,
                 3600)
    if result.status != 0:
        sys.exit(result.failure())
    return result.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tyndall", type=program)
    parser.add_argument("names", nargs="*", help="only these scenes")
    parser.add_argument("--references", action="store_true",
                        help="first trace the references again, after a change to a scene")
    options = parser.parse_intermixed_args()
    PICTURES.mkdir(exist_ok=True)
    print_head("Scene", "CPU s", "Error")
    for scene in SCENES:
        if options.names and scene.stem not in options.names:
            continue
        if options.references:
            render(options.tyndall, scene, reference_of(scene), "--size=64x36", "--integrator=path",
                   f"--samples={PATHS}")
        size = "--size=848x477" if scene.stem == "sunset" else "--size=272x153"
        if scene != STORM:  # `make animation` shows that one.
            render(options.tyndall, scene, PICTURES / f"{scene.stem}.png", size, "+A0.05")
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder) / "picture.png"
            seconds = render(options.tyndall, scene, picture, "--size=1280x720", "+A")
            render(options.tyndall, scene, picture, "--size=576x324")
            error = block_error(read_png(picture, 9), read_png(reference_of(scene)))
        print_row(f"`{scene.stem}`", f"{seconds:.1f}", f"{error:.3f}")


if __name__ == "__main__":
    main()
