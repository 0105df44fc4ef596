"""A picture depends on neither the number of threads nor, beyond rounding, the instruction set."""

import re

from harness import ROOT, instruction_sets, read_png
from support import (BENCH, CLOUDS, GOLDEN_SIZE, SANITIZED, STRIP, TYNDALL, WIDE, CommandTest,
                     for_each, main)

SCENES = [scene for scene in sorted(BENCH.glob("*.pov")) if scene.stem != "parse"]
CUMULUS = ROOT / "scenes/accuracy/cumulus.pov"
SCENES += [CUMULUS, "cumulus_layer.pov"]
if SANITIZED:
    SCENES = [BENCH / "cloud.pov", BENCH / "shafts.pov", "cumulus_layer.pov"]
NARROWER_SETS = instruction_sets(str(TYNDALL))[:-1]  # The program chooses the last by itself.

# The rows of --stats that count all segments, and those that were not interpolated.
SEGMENT_ROWS = "camera segments", "camera segments marched"


@for_each(SCENES)
class ThreadsAndInstructionSets(CommandTest):
    def check(self, scene):
        self.write("cumulus_layer.pov", CLOUDS)
        job = [scene, STRIP, "+FN16", "+A"]
        picture = self.render(*job, "--threads=1")
        one, want = picture.read_bytes(), read_png(picture).pixels
        self.assertTrue(self.render(*job, "--threads=7").read_bytes() == one)
        for name in NARROWER_SETS:
            with self.subTest(simd=name):
                got = read_png(self.render(*job, "--simd", name)).pixels
                worst = max(abs(u - v) for pair in zip(got, want) for u, v in zip(*pair))
                self.assertLessEqual(worst, 1 / 255)


class ShadowMaps(CommandTest):
    def test_pages_beyond_the_memory_limit_are_built_again(self):
        job, limit_mib = ["--size=320x180", "--tolerance=0.002"], 48
        if SANITIZED:
            job, limit_mib = ["--size=480x270", "+SR120", "+ER135", "--tolerance=0.001"], 32
        job += [BENCH / "sunset.pov", "--threads=3", "+FN16"]
        said = self.tyndall(*job, "+Oroomy.png", "--stats")
        pages_mib = float(re.search(r"^ +memory +(\S+) MiB$", said, re.M)[1])
        self.assertGreater(pages_mib, limit_mib / 2)
        self.tyndall(*job, "+Otight.png", f"--max-memory={limit_mib}M")
        self.assertTrue((self.folder / "tight.png").read_bytes() ==
                        (self.folder / "roomy.png").read_bytes())


class ScreenCache(CommandTest):
    def test_serves_each_size_that_the_tests_rely_on(self):
        fire = BENCH / "fire.pov"
        jobs = [(fire, STRIP)] + ([] if SANITIZED else [(CUMULUS, WIDE), (fire, GOLDEN_SIZE)])
        for scene, size in jobs:
            said = self.tyndall(scene, size, "+Ogot.png", "--stats")
            segments, marched = (int(re.search(rf" {row} +(\d+)$", said, re.M)[1])
                                 for row in SEGMENT_ROWS)
            self.assertLess(marched, segments, size)


if __name__ == "__main__":
    main()
