"""The three integrators aim at the same picture."""

import unittest

from accuracy import HEIGHT, PICTURES, SCENES, WIDTH, picture_error
from harness import difference, read_png
from support import BENCH, SANITIZED, STRIP, ProgramTest, for_each, main, only, traced_columns

STEP = 1 if SANITIZED else 5
SIZE = f"--size={WIDTH * STEP}x{HEIGHT * STEP}"
ORDINARY = [BENCH / f"{name}.pov"
            for name in ("cloud", "fire", "sandstorm", "shafts", "sky", "sunset", "volumes")]
REFERENCES = [SCENES / f"{name}.ref.png" for name in PICTURES]


@for_each(ORDINARY)
class Froxel(ProgramTest):
    def check(self, scene):
        picture = read_png(self.render(scene, SIZE, "--integrator", "froxel"), STEP)
        self.assertLess(difference(picture, read_png(scene.with_suffix(".ref.png"))), 0.03)


@for_each(ORDINARY)
class Paths(ProgramTest):
    def check(self, scene):
        samples = 512 if scene.stem == "sky" else 64  # Its aureole is noisy.
        columns = traced_columns(WIDTH) if scene.stem in ("sky", "sunset") else range(WIDTH)
        picture = self.render(scene, f"--size={WIDTH}x{HEIGHT}", "--integrator", "path",
                              "--samples", samples, *only(columns))
        self.assert_near(picture, scene.with_suffix(".ref.png"), 0.015, columns)


@for_each([BENCH / "underwater.pov"])
class PatternedShadows(ProgramTest):
    def check(self, scene):
        size = f"--size={WIDTH}x{HEIGHT}"
        traced = read_png(self.render(scene, size, "--integrator", "path", "--samples", 256))
        self.assertLess(difference(read_png(self.render(scene, size)), traced), 0.01)


@for_each(REFERENCES)
class MultipleScattering(ProgramTest):
    def check(self, reference):
        scene, *switches = PICTURES[reference.name.partition(".")[0]]
        for integrator in "adaptive", "froxel":
            picture = self.render(SCENES / scene, *switches, SIZE, "--integrator", integrator)
            error = picture_error(read_png(picture, STEP), read_png(reference))
            self.assertLess(error, 0.04 if scene == "cumulus.pov" else 0.025, integrator)


@for_each([SCENES / name for name in ("cumulus.pov", "mist.pov", "yard.pov")])
class Threads(ProgramTest):
    def check(self, scene):
        for integrator, size in ("adaptive", STRIP), ("froxel", STRIP), ("path", "--size=68x36"):
            one, three = (self.render(scene, size, "+FN16", "--integrator", integrator,
                                      "--samples", 2, "--threads", count).read_bytes()
                          for count in (1, 3))
            self.assertTrue(one == three, integrator)


class AntiAliasing(ProgramTest):
    @unittest.skipIf(SANITIZED, "a picture must be large for its samples to share rays")
    def test_samples_that_share_rays_agree_with_those_that_do_not(self):
        """Method 2 marches each sample by itself."""
        (self.folder / "puff.pov").write_text("""
            #version 3.7; global_settings { assumed_gamma 1 }
            camera { location -3*z } background { rgb 1 }
            sphere { 0, 1 hollow pigment { rgbt 1 } interior { media { absorption 90
              density { bozo scale 0.05 color_map { [0.7 rgb 0] [0.8 rgb 1] } } } } }""")
        plain, shared, alone = (read_png(self.render("puff.pov", "--size=240x180", *switches))
                                for switches in ([], ["+A0.02"], ["+A0.02", "+AM2"]))
        self.assertLess(difference(shared, alone), difference(plain, alone) / 2)


if __name__ == "__main__":
    main()
