"""What lies before and behind media, and the places where a marcher is tempted to cut corners."""

import itertools
import math
import random
import re
import struct

from harness import difference, read_png
from support import HEAD, SANITIZED, CommandTest, crop, for_each, main, only, slow

INTEGRATORS = ["adaptive", "froxel", "path"]
TOLERANCE = 0.004
CLEAR = "hollow pigment { rgbt 1 }"
AHEAD = "camera { orthographic location -2*z direction z right x up y/100 }"
LIBRARY = '#include "atmosphere.inc" #include "clouds.inc"\n'


def sheet(media, near=0, far=1):
    return (f"box {{ <-500, -500, {near}>, <500, 500, {far}> {CLEAR} "
            f"interior {{ media {{ {media} }} }} }}")


@for_each(INTEGRATORS)
class ClosedForms(CommandTest):
    """The rays are parallel, and each picture is wide enough for the screen cache."""

    def assert_mean(self, scene, want, *switches):
        image = self.linear(AHEAD + scene, "--size=264x2", "--integrator", self.integrator,
                            "--samples=64", *switches)
        means = [sum(channel) / len(channel) for channel in zip(*image.pixels)]
        for got, value in zip(means[-len(want):], want):
            self.assertAlmostEqual(got, value, delta=TOLERANCE, msg=f"got {means}, want {want}")

    def check(self, integrator):
        self.integrator = integrator
        for part in (self.alpha, self.surface_behind_cloud, self.fog_before_and_behind,
                     self.fog_within, self.endless_glow_in_fog, self.glow_into_ground_fog,
                     self.cloud_lit_by_fog, self.light_groups):
            with self.subTest(part.__name__):
                part()

    def alpha(self):
        for depth in 1, 5:
            self.assert_mean(sheet(f"physical scattering {{ 5, rgb {depth} eccentricity 0.85 }}"),
                             [1 - math.exp(-depth)], "+UA")

    def surface_behind_cloud(self):
        """A `no_radiosity` surface does not light the cloud, so all of it that shows is direct."""
        self.assert_mean(sheet("physical scattering { 5, rgb 1 eccentricity 0.85 }")
                         + "plane { -z, -3 no_radiosity pigment { rgb 1 } "
                           "finish { emission 1 ambient 0 } }", [math.exp(-1)] * 3)

    def fog_before_and_behind(self):
        """Two units of fog, a thin sheet that halves what is behind it, and endless fog."""
        before = math.exp(-2 / 4)
        self.assert_mean("fog { distance 4 rgb 0.6 }"
                         + sheet(f"absorption {1000 * math.log(2)}", far=0.001),
                         [0.6 * (1 - before) + before * 0.5 * 0.6] * 3)

    def fog_within(self):
        """The glow of each depth is dimmed by the fog before it."""
        glow = 0.2 * 4 * (math.exp(-2 / 4) - math.exp(-5 / 4))
        self.assert_mean("fog { distance 4 rgb 0.1 }" + sheet("emission 0.2", far=3),
                         [0.1 + glow] * 3)

    def endless_glow_in_fog(self):
        self.assert_mean("fog { distance 4 rgb 0.1 } media { emission 0.05 }", [0.3] * 3)

    def glow_into_ground_fog(self):
        """The fog begins sharply, at any depth in the glow."""
        for start in 0.1, 1, 2.9:
            glow = 0.2 * (start + 2 * (1 - math.exp(-(3 - start) / 2)))
            self.assert_mean(f"fog {{ fog_type 2 distance 2 rgb 0.1 up -z fog_offset {-start} "
                             "fog_alt 1e-5 }" + sheet("emission 0.2", far=3), [0.1 + glow] * 3)

    def cloud_lit_by_fog(self):
        """A cloud that absorbs nothing cannot be seen in endless fog, whatever lies beyond that."""
        for fog in "fog { distance 40 rgb 0.6 }", '#include "fog.inc" Height_Fog(0.6, 0.025)':
            self.assert_mean(f"""{fog} background {{ rgb z }} sphere {{ 0, 1 {CLEAR} interior {{
                media {{ physical scattering {{ 5, rgb 2 eccentricity 0.6 }} }} }} }}""", [0.6] * 3)

    def light_groups(self):
        """The scene's own light is red, one group's is green and the other's blue."""
        def light(color):
            return f"light_source {{ 1000*y rgb {color} parallel point_at 0 }}"

        mist = "scattering { 1, 0.1 extinction 0 }"
        self.assert_mean(f"""{light("x")} {sheet(mist)}
            light_group {{ {light("y")} {sheet(mist, 0, 2)} }}
            light_group {{ {light("z")} {sheet(mist, 1, 5)} global_lights on }}""", [0.5, 0.2, 0.4])


class Wisps(CommandTest):
    def test_thin_cloud_fades_out_as_at_a_fine_tolerance(self):
        """The cloud scatters once, since the marcher's steps are what could miss a wisp."""
        self.write("b.pov", HEAD + LIBRARY + """background { rgb <0.03, 0.08, 0.25> }
            #undef Tyndall_Droplets
            #macro Tyndall_Droplets(Extinction, Eccentricity)
              physical multiple_scattering off
              scattering { 5, rgb Extinction eccentricity Eccentricity }
            #end
            camera { location 2*y right x*16/9 angle 40 look_at Sun_Direction(48, 50)*1000 }
            Sun(Elevation = 35, Azimuth = 130) Cumulus_Layer(Cover = 0.3, Reach = 30e3)""")
        columns, rows = range(340, 356) if SANITIZED else range(220, 476), range(224, 352)
        pictures = []
        for tolerance in TOLERANCE, TOLERANCE / 8:
            picture = read_png(self.render("b.pov", "--size=960x540", "+FN16", *only(columns, rows),
                                           "--tolerance", tolerance))
            pictures.append(crop(picture, columns, rows))
        self.assertLess(difference(*pictures), TOLERANCE)


@for_each(["ordinary", "dense"])
class HoleInCloudLayer(CommandTest):
    """A cylinder along the sun's rays is cut from a layer that covers the planet."""

    SIZE, FOCAL, EYE, RADIUS, CENTRE = (800, 256), 560, 100, 700, (0, 0, 2500)
    SUN = (0.161, 0.375, 0.913)

    def is_lit(self, column, row):
        depth = self.EYE * self.FOCAL / (row + 0.5 - self.SIZE[1] / 2)
        ground = ((column + 0.5 - self.SIZE[0] / 2) * depth / self.FOCAL, 0, depth)
        offset = [a - b for a, b in zip(ground, self.CENTRE)]
        along = sum(a * b for a, b in zip(offset, self.SUN)) / math.hypot(*self.SUN)
        return math.hypot(*offset) ** 2 - along ** 2 < self.RADIUS ** 2

    def check(self, kind):
        """The pool of sunlight is an ellipse, to within the diagonal of the finest cell that a
        shadow map may have. That cell is two pixels wide, so this is a row and four columns."""
        columns, rows = range(0, 640), range(206, 214) if SANITIZED else range(170, 232)
        image = self.linear(LIBRARY + f"""#declare D = <{str(self.SUN)[1:-1]}>;
            camera {{ location {self.EYE}*y direction {self.FOCAL}*z
                      right {self.SIZE[0]}*x up {self.SIZE[1]}*y }}
            light_source {{ D*1e9 rgb 2 parallel point_at 0 }}
            disc {{ 0, y, 1e4 pigment {{ rgb 1 }} finish {{ diffuse 1 ambient 0 }} }}
            difference {{
              sphere {{ -6360e3*y, 6362e3 }} sphere {{ -6360e3*y, 6361.5e3 }}
              cylinder {{ 2500*z, 2500*z + D*20e3, {self.RADIUS} }} {CLEAR}
              interior {{ media {{ absorption {1 if kind == "dense" else 0.005}
                density {{ granite scale 3000 color_map {{ [0 rgb 0.5] [1 rgb 2] }} }} }} }} }}""",
                            "--size={}x{}".format(*self.SIZE), *only(columns, rows))
        seen = set()
        for column, row in itertools.product(columns, rows):
            around = {self.is_lit(column + i, row + j) for i in (-4, 4) for j in (-1, 1)}
            if len(around) == 1:
                lit = image.pixels[row * image.width + column][0] > self.SUN[1]
                self.assertEqual({lit}, around, (column, row))
                seen.add(lit)
        self.assertEqual(seen, {True, False})


class Voxels(CommandTest):
    @slow
    def test_smoke_in_a_small_grid_is_as_at_a_fine_tolerance(self):
        side, rng = 24, random.Random(1)
        voxels = bytes(int(255 * rng.random() * max(0, 1 - math.dist(place, [11.5] * 3) / 12))
                       for place in itertools.product(range(side), repeat=3))
        (self.folder / "b.df3").write_bytes(struct.pack(">3H", side, side, side) + voxels)
        self.write("b.pov", HEAD + f"""camera {{ location <0.8, 0.9, -1> look_at 0.5 }}
            light_source {{ <30, 40, -20> rgb 1 }} background {{ rgb 0.2 }}
            box {{ 0, 1 {CLEAR} interior {{ media {{ scattering {{ 1, 12 }}
              density {{ density_file df3 "b.df3" }} }} }} }}""")
        columns, rows = range(96), range(24, 48)
        pictures = [crop(read_png(self.render("b.pov", "--size=96x72", "+FN16", "--tolerance",
                                              value, *only(columns, rows))), columns, rows)
                    for value in (TOLERANCE, TOLERANCE / 8)]
        self.assertLess(difference(*pictures), TOLERANCE)


class ManyLamps(CommandTest):
    """Lamps that fade over different distances are never taken as one."""

    SCENE = """camera { location <0, 2, -9> look_at <0, 3, 0> } #declare R = seed(2);
        plane { y, 0 hollow pigment { rgb 0 } } box { <-1, 0, 18>, <9, 7, 18.2> }
        #for (I, 1, 60) light_source {
          <12*rand(R) - 6, 8 + rand(R), 20 + 2*rand(R)> + (mod(I, 10) = 0)*<0, -5, -22>
          rgb <1 + rand(R)/9, 0.8, 0.5>*(0.1 + rand(R))/(mod(I, 10) = 0 ? 9 : 1)
          fade_distance 3 + Apart*I*1e-9 fade_power 2 } #end
        """

    def test_clusters_give_the_light_of_their_lamps(self):
        for medium in ("1, 0.03", "1, <0.02, 0.04, 0.08>", "2, 0.01", "3, 0.005", "4, 0.03",
                       "5, 0.02 eccentricity 0.5", "5, 0.01 eccentricity 0.8",
                       "5, 0.01 eccentricity 0.95"):
            scene = (self.SCENE + f"box {{ -40, 40 {CLEAR} "
                     f"interior {{ media {{ scattering {{ {medium} }} }} }} }}")
            clustered, apart = (self.linear(scene, "--size=32x24", f"Declare=Apart={flag}")
                                for flag in (0, 1))
            errors = [abs(a / b - 1) for pair in zip(clustered.pixels, apart.pixels)
                      for a, b in zip(*pair) if b > 0.02]
            self.assertGreater(max(errors), 1e-4, medium)
            self.assertLess(max(errors), 2.5 * TOLERANCE, medium)


class OverlappingContainers(CommandTest):
    def test_share_their_panels(self):
        """Together the balls are as thick as three, however many there are."""
        self.write("b.pov", HEAD + f"""camera {{ location <0, 2, -8> look_at 1.5*y }}
            light_source {{ <-30, 40, -20> rgb 1 }} #declare R = seed(1);
            #for (I, 1, N) sphere {{ 0, 1.5 {CLEAR}
              interior {{ media {{ scattering {{ 1, 3/N }} density {{ spherical scale 1.5 }} }} }}
              translate <rand(R) - 0.5, 1.5 + rand(R), rand(R)> }} #end""")

        def panels(count):
            said = self.tyndall("b.pov", "--define", f"N={count}", "--size=16x9", "--stats")
            return int(re.search(r" panels +(\d+)$", said, re.M)[1])

        few = panels(30)
        for count in 300, 390, 400, 410, 500, 1000:
            self.assertLess(panels(count), 2 * few, count)


class SunlightThroughAir(CommandTest):
    def test_is_interpolated_up_to_the_terminator_and_the_limb(self):
        """At so small a tolerance every pixel finds its own. The screen cache allows three
        tolerances at any one pixel."""
        self.write("b.pov", HEAD + f"""camera {{ location -2.6*z right 20*x angle 50 }}
            light_source {{ <1e6, 0, -1e5> rgb 3 parallel point_at 0 media_attenuation on }}
            sphere {{ 0, 1 pigment {{ rgb 1 }} finish {{ ambient 0 diffuse 1 }} }}
            sphere {{ 0, 1.03 {CLEAR} interior {{ media {{ absorption rgb <4, 10, 25> density {{
              function {{ exp(-max(sqrt(x*x + y*y + z*z) - 1, 0)/0.006) }} }} }} }} }}""")
        job = "b.pov", "--size=960x48", "+FN16"
        exact = read_png(self.render(*job, "--tolerance=0.0001"))
        pairs = zip(read_png(self.render(*job)).pixels, exact.pixels)
        worst = max(abs(a - b) for got, want in pairs for a, b in zip(got, want))
        self.assertLess(worst, 3 * TOLERANCE)


if __name__ == "__main__":
    main()
