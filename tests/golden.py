"""Whole pictures against tests/golden/. With ACCEPT=1 they become the new goldens instead.

A golden must itself be near the scene's converged reference, so a wrong picture cannot be accepted.
"""

import os
import shutil
import unittest

from accuracy import picture_error
from gallery import SCENES, STORM, block_error, reference_of
from harness import ROOT, difference, read_png
from support import BENCH, GOLDEN_SIZE, GOLDEN_STEP, SANITIZED, ProgramTest, for_each, main

TOLERANCE = 0.002


class GoldenTest(ProgramTest):
    goldens = ROOT / "tests/golden"

    def check(self, scene):
        golden = self.goldens / f"{scene.stem}.png"
        picture = self.render(scene, GOLDEN_SIZE)
        if os.environ.get("ACCEPT") == "1":
            self.assert_right(read_png(picture, GOLDEN_STEP), scene)
            shutil.copyfile(picture, golden)
        self.assert_right(read_png(golden, GOLDEN_STEP), scene)
        self.assert_near(picture, golden, TOLERANCE)


@for_each([BENCH / path.name.replace(".ref.png", ".pov") for path in BENCH.glob("*.ref.png")])
class Benchmark(GoldenTest):
    def assert_right(self, picture, scene):
        self.assertLessEqual(difference(picture, read_png(scene.with_suffix(".ref.png"))), 0.01)


@unittest.skipIf(SANITIZED, "it would take minutes; stdlib.py runs the same macros")
@for_each([scene for scene in SCENES if scene != STORM])
class Gallery(GoldenTest):
    goldens = GoldenTest.goldens / "gallery"

    def test_sandstorm_is_near_its_reference(self):
        """It has no golden, since a simulation magnifies the last bit of a compiler's sums."""
        picture = self.render(STORM, GOLDEN_SIZE)
        self.assert_right(read_png(picture, GOLDEN_STEP), STORM)

    def assert_right(self, picture, scene):
        self.assertLessEqual(block_error(picture, read_png(reference_of(scene))), 0.03)


@unittest.skipIf(SANITIZED, "integrators.py renders the same scene smaller")
@for_each([ROOT / "scenes/accuracy/cumulus.pov"])
class MultipleScattering(GoldenTest):
    def assert_right(self, picture, scene):
        reference = read_png(scene.with_name("cumulus-side.ref.png"))
        self.assertLess(picture_error(picture, reference), 0.02)


if __name__ == "__main__":
    main()
