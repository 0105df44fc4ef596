"""What the tests of the whole program share. TYNDALL names the program."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, difference, difference_picture, read_png, run, write_png

TYNDALL = Path(os.environ.get("TYNDALL", ROOT / "build/tyndall")).absolute()
FAILURES = TYNDALL.parent / "failures"
BENCH = ROOT / "scenes/bench"

# A sanitizer reserves terabytes of addresses, and is several times slower.
SANITIZED = b"__asan_init" in TYNDALL.read_bytes()
PATIENCE = 10 if SANITIZED else 1


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name) / "work"
        self.folder.mkdir()
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch.name) / "caches")

    def tyndall(self, *arguments, status=0, seconds=60, memory_mib=0):
        """Runs the program, checks its exit status, and returns what it said."""
        result = run([str(TYNDALL), *map(str, arguments)], self.folder, seconds * PATIENCE,
                     0 if SANITIZED else memory_mib)
        self.assertEqual(result.status, status, result.failure())
        return result.output

    def render(self, *arguments):
        picture = self.folder / "got.png"
        self.tyndall(*arguments, "--output", picture)
        return picture

    def assert_near(self, picture, expected, tolerance):
        """On failure, keeps the picture and its difference, made 16 times brighter."""
        got, want = read_png(picture), read_png(expected)
        error = difference(got, want)
        if error > tolerance:
            FAILURES.mkdir(exist_ok=True)
            shutil.copyfile(picture, FAILURES / expected.name)
            shown = FAILURES / f"{expected.stem}.difference.png"
            write_png(shown, difference_picture(got, want, 16))
            self.fail(f"RMS difference {error:.4f} is above {tolerance}; see {shown}")


def for_each(scenes):
    """Gives a class one test for each scene, which calls its `check` method."""

    def add_tests(test_class):
        assert scenes, f"{test_class.__name__} has no scenes"
        for scene in scenes:
            setattr(test_class, f"test_{scene.stem}", lambda self, scene=scene: self.check(scene))
        return test_class

    return add_tests


def main():
    unittest.main(verbosity=2)
