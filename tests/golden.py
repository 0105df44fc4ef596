"""Whole pictures against tests/golden/. With ACCEPT=1 they become the new goldens instead.

A golden must itself be near the scene's converged reference, so a wrong picture cannot be accepted.
"""

import os
import shutil

from harness import ROOT, difference, read_png
from support import BENCH, ProgramTest, for_each, main

STEP = 3  # Times the size of the references.
TOLERANCE, REFERENCE_TOLERANCE = 0.002, 0.01


@for_each([BENCH / path.name.replace(".ref.png", ".pov") for path in BENCH.glob("*.ref.png")])
class Golden(ProgramTest):
    def assert_right(self, picture, scene):
        error = difference(read_png(picture, STEP), read_png(scene.with_suffix(".ref.png")))
        self.assertLessEqual(error, REFERENCE_TOLERANCE, f"{picture} is far from the reference")

    def check(self, scene):
        golden = ROOT / "tests/golden" / f"{scene.stem}.png"
        picture = self.render(scene, f"+W{64 * STEP}", f"+H{36 * STEP}")
        if os.environ.get("ACCEPT") == "1":
            self.assert_right(picture, scene)
            shutil.copyfile(picture, golden)
        self.assert_right(golden, scene)
        self.assert_near(picture, golden, TOLERANCE)


if __name__ == "__main__":
    main()
