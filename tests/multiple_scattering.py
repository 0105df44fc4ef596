"""Multiple scattering: walls, the estimated error, motion, and bytes that no division alters."""

import math
import re
import statistics

from accuracy import SCENES
from harness import read_png
from support import CLOUDS, HEAD, STRIP, CommandTest, crop, main, slow

WARNING = "missed the tolerance"

# The dust fills the room and the air around it, and the walls are far thinner than a voxel.
ROOM = """
    camera { location <-1, 1, -2.5> angle 90 look_at <1, 1.5, 3> }
    light_source { <0.3, 1, 0.2>*1e4 rgb 3 parallel point_at 0 }
    background { rgb 1 }
    #default { pigment { rgb 0.7 } finish { ambient 0 diffuse 1 } }
    difference {
      box { <-2.01, -0.01, -3.01>, <2.01, 3.01, 3.01> }
      box { <-2, 0, -3>, <2, 3, 3> }
      #if (Skylight) box { <-1, 2, 0>, <1, 4, 2> } #end
      hollow
    }
    box { -6, 6 hollow pigment { rgbt 1 } interior { media {
      physical scattering { 5, rgb 0.3 eccentricity 0.6 }
      density { bozo color_map { [0 rgb 0.5] [1 rgb 1] } } } } }"""

PUFF = HEAD + """
    camera { location -3*z angle 45 }
    sphere { 0, 1 hollow pigment { rgbt 1 }
      interior { media { physical scattering { 1, rgb 3 } } } }
    """
SUNLIT_PUFF = PUFF + "light_source { <1, 1, -1>*1e4 rgb 1 parallel point_at 0 }"

# A walk finds one of these specks in the sky only by chance.
STARLIT_PUFF = PUFF + """
    sky_sphere { pigment { cells scale 0.01 color_map { [0.9999 rgb 0] [0.9999 rgb 5000] } } }"""

# As at dusk, the light is exposed for a sky that it does not shine on directly.
SHADED_CLOUD = HEAD + """
camera { location -3*z angle 45 }
light_source { 1e4*y rgb Sun parallel point_at 0 }
box { <-9, 2, -9>, <9, 3, 9> }
box { -1, 1 hollow pigment { rgbt 1 } interior { media {
  physical scattering { 5, rgb 20 eccentricity 0.8 }
  density { granite scale 2 color_map { [0.4 rgb 0] [0.5 rgb 1] } }
} } }"""

# The sun is behind them, so what shows is the light of the sky.
LEAVES = HEAD + """#include "atmosphere.inc"
    camera { location <0, 2, -4> angle 40 look_at 2*y }
    Sun(Elevation = 20, Azimuth = 50) Earth()
    #declare R = seed(1);
    #macro Any() (<rand(R), rand(R), rand(R)> - 0.5) #end
    mesh {
      #for (I, 1, 20000)
        #local P = 2*y + Any()*<3, 2, 1>; triangle { P, P + Any()/12, P + Any()/12 }
      #end
      pigment { rgb <0.3, 0.5, 0.2> } finish { diffuse 1 ambient 0 }
    }"""


def block_means(image):
    return [statistics.fmean(pixel[1] for pixel in
                             crop(image, range(x, x + 16), range(y, y + 16)).pixels)
            for y in range(0, image.height, 16) for x in range(0, image.width, 16)]


class Walls(CommandTest):
    def brightness(self, *switches):
        """The mean radiance, where the sky's is 1."""
        picture = self.linear(ROOM, "--size=48x36", *switches)
        return statistics.fmean(value for pixel in picture.pixels for value in pixel)

    def test_no_daylight_enters_a_sealed_room(self):
        for integrator in "adaptive", "froxel":
            self.assertLess(self.brightness("Declare=Skylight=0", "--integrator", integrator),
                            0.001, integrator)

    @slow
    def test_a_skylight_lets_it_in(self):
        self.assertGreater(self.brightness("Declare=Skylight=1"), 0.1)


class EstimatedError(CommandTest):
    def estimate(self, scene, *switches):
        """Returns the error of --stats, and the number of warnings about it."""
        said = self.tyndall(self.write("puff.pov", scene), "--size=32x24", "--stats", *switches)
        errors = re.findall(r" estimated error +(\S+)$", said, re.M)
        self.assertEqual(len(errors), 1, said)
        return float(errors[0]), said.count(WARNING)

    def test_falls_with_the_tolerance(self):
        coarse, fine = (self.estimate(SUNLIT_PUFF, "--tolerance", tolerance)[0]
                        for tolerance in (0.016, 0.002))
        self.assertGreater(fine, 0)
        self.assertLess(fine, coarse)

    def test_an_easy_picture_has_no_warning(self):
        self.assertEqual(self.estimate(SUNLIT_PUFF)[1], 0)

    def test_a_picture_that_misses_by_far_warns_once(self):
        tolerance = 0.012
        error, warnings = self.estimate(STARLIT_PUFF, "--threads=3", "--tolerance", tolerance)
        self.assertGreater(error, 3 * tolerance)
        self.assertEqual(warnings, 1)


class Work(CommandTest):
    def samples(self, sun):
        said = self.tyndall(self.write("cloud.pov", SHADED_CLOUD), "--size=32x24", "--stats",
                            f"Declare=Sun={sun}")
        return sum(map(int, re.findall(r" density samples +(\d+)$", said, re.M)))

    def test_a_blinding_light_does_not_shorten_the_steps_in_a_cloud(self):
        self.assertLess(self.samples(1e4), 2 * self.samples(4))


class Foliage(CommandTest):
    @slow
    def test_leaves_of_a_pixel_get_the_light_that_paths_find(self):
        self.write("b.pov", LEAVES)
        found, traced = (block_means(read_png(self.render("b.pov", "--size=96x64", "+FN16", *more)))
                         for more in ([], ["--integrator=path", "--samples=128"]))
        self.assertLess(math.dist(found, traced) / math.sqrt(len(found)), 0.015)


class Motion(CommandTest):
    @slow
    def test_drifting_clouds_do_not_pulse(self):
        """Blocks of 16 by 16 pixels jump by less than a quarter of an 8-bit level."""
        self.tyndall(self.write("b.pov", CLOUDS), "--size=256x144", "+A", "+FN16",
                     "+KFF3", "+KF0.6")
        frames = [block_means(read_png(self.folder / f"b{number}.png")) for number in (1, 2, 3)]
        jumps = [255 * (a - 2 * b + c) / 2 for a, b, c in zip(*frames)]
        self.assertLess(math.sqrt(statistics.fmean(jump * jump for jump in jumps)), 0.25)


class SameBytes(CommandTest):
    def test_shards_on_other_threads_equal_the_whole_where_a_medium_glows(self):
        job = [SCENES / "bonfire.pov", STRIP, "+FN16", "--tolerance=0.016", "--cache=none"]
        whole = self.render(*job, "--threads=1").read_bytes()
        for part in 1, 2:
            self.tyndall(*job, f"--shard={part}/2", f"--threads={part + 1}", f"+O{part}.shard")
        self.tyndall("merge", "1.shard", "2.shard", "+Omerged.png")
        self.assertTrue((self.folder / "merged.png").read_bytes() == whole)

    @slow
    def test_many_threads_change_no_byte_of_a_wide_picture(self):
        """Its rows of cells are shared among threads, and so are the lattice's seven sweeps."""
        job = [self.write("b.pov", CLOUDS), "--size=1040x24", "+FN16"]
        one, many = (self.render(*job, f"--threads={count}").read_bytes() for count in (1, 9))
        self.assertTrue(one == many)


if __name__ == "__main__":
    main()
