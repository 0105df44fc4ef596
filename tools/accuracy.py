#!/usr/bin/env python3
"""Measures the fast integrators' multiple scattering, on the scenes of scenes/accuracy.

slabs     against the radiances of slab.tsv, which come from the doubling method
pictures  against NAME.ref.png, which the path tracer rendered; --references renders those again
sky       against measurements of the sky at Ithaca, given by --measurements (see docs/accuracy.md)
"""

from __future__ import annotations

import argparse
import csv
import math
import shlex
import statistics
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from harness import ROOT, Image, print_head, print_row, program, read_png, run

SCENES = ROOT / "scenes/accuracy"
LINEAR = ["+FN16", "File_Gamma=1.0"]

# By the name of each reference: its scene, and that scene's switches.
PICTURES = {"cumulus-front": ["cumulus.pov", "Declare=Light=0"],
            "cumulus-side": ["cumulus.pov", "Declare=Light=1"],
            "cumulus-behind": ["cumulus.pov", "Declare=Light=2"],
            "yard": ["yard.pov"], "embers": ["embers.pov"], "mist": ["mist.pov"],
            "valley": ["valley.pov"], "bonfire": ["bonfire.pov"], "alley": ["alley.pov"],
            "spring": ["spring.pov"], "sea": ["sea.pov"]}
WIDTH, HEIGHT, STEP, PATHS = 64, 36, 15, 8192

# The first three have long paths, and the last has noisy ones.
OTHER_PATHS = {"valley": 2048, "spring": 2048, "sea": 2048, "bonfire": 32768}

# The sun of ASTM G-173 in the measurements' units, at that day's distance of 1.0133 AU.
SUN = [value / 1.0133 ** 2 for value in (213.9, 190.4, 183.8)]
LUMINANCE = 0.2126, 0.7152, 0.0722
FISHEYE = 361

Row = dict[str, str]


@dataclass
class Renderer:
    program: str
    picture: Path
    switches: list[str]

    def render(self, width: int, height: int, *words: str) -> float:
        """Returns the CPU seconds."""
        result = run([self.program, f"+O{self.picture}", f"+W{width}", f"+H{height}",
                      *self.switches, *words], SCENES, seconds=36000)
        if result.status:
            sys.exit(f"{' '.join(words)}: {result.failure()}")
        return result.cpu


def read_table(path: Path) -> list[Row]:
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))


def rms(values: Iterable[float]) -> float:
    return math.sqrt(statistics.fmean(value * value for value in values))


def slab_error(tyndall: Renderer, row: Row) -> float:
    """The light is chosen so that the right answer is 0.25."""
    values = {"Tau": row["tau"], "Albedo": row["albedo"], "G": row["g"], "Mu0": row["mu0"],
              "Side": 1 if row["side"] == "refl" else -1, "Mu": row["mu"], "Phi": row["phi_deg"],
              "Brightness": 0.25 / (math.pi * float(row["total"]))}
    tyndall.render(2, 2, "slab.pov", *LINEAR, *(f"Declare={k}={v}" for k, v in values.items()))
    return statistics.fmean(pixel[1] for pixel in read_png(tyndall.picture).pixels) / 0.25 - 1


def measure_slabs(tyndall: Renderer) -> None:
    print_head("depth, albedo, g", "lit side: mean", "worst", "far side: mean", "worst")
    sizes: list[float] = []
    for slab, rows in groupby(read_table(SCENES / "slab.tsv"),
                              lambda row: ", ".join(row[key] for key in ("tau", "albedo", "g"))):
        errors = [(row["side"], slab_error(tyndall, row)) for row in rows]
        sizes += (abs(error) for _, error in errors)
        sides = [[error for own, error in errors if own == side] for side in ("refl", "trans")]
        print_row(slab, *(f"{statistics.fmean(side):+.0%} | {max(side, key=abs):+.0%}"
                          for side in sides))
    print(f"\nMedian error of {len(sizes)} radiances: {statistics.median(sizes):.1%}.\n")


def picture_error(picture: Image, reference: Image) -> float:
    return rms(u - v for p, q in zip(picture.pixels, reference.pixels) for u, v in zip(p, q))


def measure_pictures(tyndall: Renderer) -> None:
    print_head("scene", "scattered once: CPU s", "adaptive: CPU s", "error", "froxel: CPU s",
               "error")
    size = WIDTH * STEP, HEIGHT * STEP
    for name, words in PICTURES.items():
        reference = read_png(SCENES / f"{name}.ref.png")
        cells = [f"{tyndall.render(*size, *words, 'Declare=Multiple=0'):.2f}"]
        for integrator in "adaptive", "froxel":
            cpu = tyndall.render(*size, *words, "--integrator", integrator)
            error = picture_error(read_png(tyndall.picture, STEP), reference)
            cells.append(f"{cpu:.2f} | {error:.3f}")
        print_row(name, *cells)
    print()


def render_references(tyndall: Renderer) -> None:
    for name, words in PICTURES.items():
        paths = OTHER_PATHS.get(name, PATHS)
        tyndall.render(WIDTH, HEIGHT, *words, "--integrator", "path", "--samples", str(paths))
        (SCENES / f"{name}.ref.png").write_bytes(tyndall.picture.read_bytes())


def luminance_error(sky: Image, row: Row) -> float:
    """A light of colour 1 has the irradiance pi."""
    radius = float(row["view_zen"]) / 180
    turn = math.radians(float(row["view_az"]) - float(row["sun_az_fit"]))
    x, y = (int(FISHEYE * (0.5 + radius * part(turn))) for part in (math.cos, math.sin))
    ours = sum(w * sun * value / math.pi
               for w, sun, value in zip(LUMINANCE, SUN, sky.pixels[y * FISHEYE + x]))
    return ours / sum(w * float(row[channel]) for w, channel in zip(LUMINANCE, "rgb")) - 1


def measure_sky(tyndall: Renderer, measurements: Path) -> None:
    rows = [row for row in read_table(measurements) if "-05-" in row["date"] and row["use"] == "1"]
    errors: list[float] = []
    for zenith, scan in groupby(rows, lambda row: row["sun_zen"]):
        tyndall.render(FISHEYE, FISHEYE, "ithaca.pov", f"Declare=Zenith={zenith}", *LINEAR)
        sky = read_png(tyndall.picture)
        errors += (luminance_error(sky, row) for row in scan)
    print(f"Luminance in {len(errors)} directions: {rms(errors):.1%} RMS, "
          f"{statistics.fmean(errors):+.1%} in the mean.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tyndall", type=program)
    parser.add_argument("--only", choices=["slabs", "pictures", "sky"])
    parser.add_argument("--measurements", type=Path)
    parser.add_argument("--references", action="store_true")
    parser.add_argument("--pass", dest="switches", type=shlex.split, default=[],
                        help="for Tyndall, as in --pass='--tolerance 0.0004'")
    options = parser.parse_args()
    if options.only == "sky" and not options.measurements:
        parser.error("the sky needs --measurements")
    with tempfile.TemporaryDirectory() as scratch:
        tyndall = Renderer(options.tyndall, Path(scratch) / "out.png", options.switches)
        if options.references:
            render_references(tyndall)
        if options.only in (None, "slabs"):
            measure_slabs(tyndall)
        if options.only in (None, "pictures"):
            measure_pictures(tyndall)
        if options.only in (None, "sky") and options.measurements:
            measure_sky(tyndall, options.measurements)


if __name__ == "__main__":
    main()
