"""Countryside's cover, layers with a `detail`, eroded mountains, and the fireball."""

import math
import statistics

from support import HEAD, CommandTest, main

TERRAIN = '#include "atmosphere.inc" #include "terrain.inc" '
COLOURS = "Grass = <0, 0.3, 0>, Crops = <0, 0.3, 0>, Trees = <0, 0, 0.3>, Rock = <0.3, 0, 0>"


def channel(image, number):
    return [pixel[number] for pixel in image.pixels]


class GroundTest(CommandTest):
    def above(self, scene, width, place="0", turn=0):
        """Square on to the ground about a place, which is lit from the eye."""
        return self.linear(f"""{TERRAIN} {scene}
            camera {{ orthographic location 1e3*y direction -y right {width}*x up {width}*z
                      rotate {turn}*z translate {place} }}
            light_source {{ 1e8*y rgb 1 shadowless rotate {turn}*z }}""", "--size=32x32")


class Detail(GroundTest):
    def test_a_layer_fades_as_pixels_grow(self):
        layers = ("#default { finish { ambient 0 diffuse 1 detail 1 } } plane { y, 0 "
                  "texture { pigment { rgb x } } texture { pigment { rgb y } } }")
        for pixel, want in ((0.2, 1), (0.625, 0.5), (1.1, 0)):
            got = self.above(layers, 32 * pixel).pixels[0]
            self.assertAlmostEqual(got[1], want, delta=0.001)
            self.assertAlmostEqual(got[0], 1 - want, delta=0.001)


class Countryside(GroundTest):
    def cover(self, degrees, height, arguments=""):
        """The parts that are rock, grass, trees and snow."""
        plane = (f"plane {{ y, 0 rotate {degrees}*z translate {height}*y "
                 f"material {{ Countryside({COLOURS} {arguments}) }} }}")
        image = self.above(plane, 2e4 if degrees == 0 else 600, f"{height}*y", degrees)
        kinds = [3 if min(p[:3]) > 0.5 else p.index(max(p[:3])) for p in image.pixels]
        return [kinds.count(kind) / len(kinds) for kind in range(4)]

    def test_woods_is_their_part_of_the_level_land(self):
        for woods in (0, 0.35, 0.8):
            self.assertAlmostEqual(self.cover(0, 0, f", Woods = {woods}")[2], woods, delta=0.08)

    def test_cover_follows_slope_and_height(self):
        self.assertGreater(self.cover(25, 500)[2], 0.6)
        self.assertGreater(self.cover(60, 500)[0], 0.95)
        self.assertGreater(self.cover(0, 1950)[1], 0.8)
        self.assertGreater(self.cover(10, 3000)[3], 0.95)
        self.assertGreater(self.cover(60, 3000)[0], 0.95)

    def test_height_and_slope_follow_the_planet(self):
        """A third of the way round it, there is snow above the line and no rock below it."""
        for height, is_white in ((1000, True), (0, False)):
            ball = (f"Earth(Radius = 1e5, Visibility = 1e6, Rayleigh = 0, Ozone = 0) sphere {{ "
                    f"-1e5*y, 1e5 + {height + 1} material {{ Countryside(700, {COLOURS}) }} }}")
            image = self.above(ball, 3000, f"vrotate({1e5 + height}*y, 120*z) - 1e5*y", 120)
            self.assertAlmostEqual(statistics.fmean(channel(image, 0)), 0.85 * is_white, delta=0.05)

    def test_grass_has_grain_at_every_near_distance(self):
        for width in (0.3, 3, 30):
            greens = channel(self.above("plane { y, 0 material { Countryside() } }", width), 1)
            self.assertGreater(statistics.pstdev(greens) / statistics.fmean(greens), 0.1)

    def test_woodland_stands_on_its_woods(self):
        ground = f"plane {{ y, -9 material {{ Countryside({COLOURS}) }} }}"
        trees = "Woodland(<200, 0, 400>, Reach = 220, Trees = 0.3*x)"
        flat, grown = (self.above(ground + more, 300, "<200, 0, 400>") for more in ("", trees))
        is_wood = [pixel[1] == 0 for pixel in flat.pixels]
        for wanted, least, most in ((True, 0.6, 1), (False, 0, 0.15)):
            covered = [pixel[0] > 0 for pixel, wood in zip(grown.pixels, is_wood) if wood == wanted]
            self.assertGreater(len(covered), 100)
            self.assertTrue(least <= statistics.fmean(covered) <= most, statistics.fmean(covered))


class Mountains(GroundTest):
    def test_erosion_and_drafts_keep_the_large_shapes(self):
        """To 5% of their Height, as RMS."""
        def heights(arguments):
            scene = (f"{HEAD} {TERRAIN} #declare Range = Mountains(0, Ground = Bare_Ground(), "
                     f"{arguments}) #for (I, 0, 399) #debug concat(str(trace(Range, "
                     '<mod(I, 20) - 9.5, 9, div(I, 20) - 9.5>*1500, -y).y, 0, 1), " ") #end')
            return [float(word) for word in
                    self.tyndall(self.write("b.pov", scene), "--check").split()]

        eroded = heights("Resolution = 300")
        for other in ("Resolution = 300, Erosion = 0", "Resolution = 100"):
            self.assertTrue(10 < math.dist(eroded, heights(other)) / 20 < 100, other)

    def test_a_frame_takes_over_eroded_land_only_if_it_is_the_same(self):
        for change in ("", "0.9*", "erosion 2, 3", "erosion 1, 0.1", "water_level 0.3", "smooth"):
            factor, items = (change, "") if change.endswith("*") else ("", change)
            self.write("b.pov", HEAD + f"""camera {{ location <0.5, 2, -0.3> look_at 0.5 }}
                light_source {{ <9, 9, 0> 1 }}
                height_field {{ function 40, 40 {{ #if (clock) {factor} #end sin(3*x)*sin(3*y) }}
                  erosion 1, 3 #if (clock) {items} #end pigment {{ rgb 1 }} }}""")
            self.tyndall("b.pov", "--size=48x32", "+KFF2", "+Orun")
            self.tyndall("b.pov", "--size=48x32", "+KFF2", "+SF2", "+Oalone")
            first, second, alone = ((self.folder / f"{name}.png").read_bytes()
                                    for name in ("run1", "run2", "alone2"))
            self.assertEqual(second, alone, change)
            self.assertEqual(first == second, not change, change)

    def test_wrong_values(self):
        for item, text in (("erosion 5, 1", "from 0 to 4"), ("erosion 1, 0", "slope of scree")):
            scene = self.write("b.pov", HEAD + f"height_field {{ function 9, 9 {{ x }} {item} }}")
            self.assertRegex(self.tyndall(scene, "--check", status=1), f"b.pov:3:36: .*{text}")


class Fireball(CommandTest):
    def side(self, arguments, *options):
        """80 m square, from the ground up, against a blue sky."""
        return self.linear('#include "volumes.inc" background { rgb z } camera { orthographic '
                           f"location <0, 40, -100> right 80*x up 80*y }} Fireball({arguments})",
                           "--size=24x24", *options)

    def test_it_grows_rises_and_cools(self):
        areas, heights, glows, hues = [], [], [], []
        for clock in (0.3, 1.5, 3):
            image = self.side("Time = clock, Brightness = 0.3", f"+K{clock}")
            hidden = [1 - blue for blue in channel(image, 2)]
            areas.append(sum(hidden))
            heights.append(sum(part * (24 - i // 24) for i, part in enumerate(hidden)) / areas[-1])
            glows.append(sum(channel(image, 0)) / areas[-1])
            hues.append(sum(channel(image, 1)) / sum(channel(image, 0)))
        self.assertTrue(0 < areas[0] < areas[1] < areas[2], areas)
        self.assertTrue(heights[0] < heights[1] < heights[2], heights)
        self.assertTrue(glows[0] > glows[1] > glows[2], glows)
        self.assertGreater(hues[0], hues[1])

    def test_there_is_nothing_before_it_is_lit(self):
        self.assertEqual(set(channel(self.side("Time = -1, Wind = x"), 2)), {1})

    def test_it_lights_a_wall_by_the_inverse_square_law(self):
        """A white wall that faces it from 300 m shows its intensity over pi times 300 squared."""
        ball = "Time = 1, Brightness = 0.1"
        traced = self.side(ball, "--size=72x72", "--integrator=path", "--samples=8")
        intensity = statistics.fmean(channel(traced, 0)) * 80**2
        wall = self.linear(f"""#include "volumes.inc" Fireball({ball}*300)
            camera {{ location <0, 15, -290> direction -z }}
            plane {{ z, -300 pigment {{ rgb 1 }} finish {{ ambient 0 diffuse 1 }} }}""",
                           "--size=8x8")
        lit = statistics.fmean(channel(wall, 0)) / 300
        self.assertAlmostEqual(lit * math.pi * 300**2 / intensity, 1, delta=0.15)

    def test_it_leaves_the_light_of_a_dim_sky_alone(self):
        """Its soot hides nearly all that it emits, and it adds no blue."""
        scene = """#include "volumes.inc" Fireball(Size = 3, Soot = 0.75)
            camera { location <0, 2, -7> look_at -5*z angle 60 }
            sphere { 0, 60 hollow pigment { rgbt 1 } interior { media { physical emission 7e-4 } } }
            plane { y, 0 pigment { rgb 0.8 } finish { ambient 0 diffuse 1 } }"""
        got, want = (statistics.fmean(channel(self.linear(scene, "--size=16x12", *options), 2))
                     for options in (["--tolerance=0.02"], ["--integrator=path", "--samples=1024"]))
        self.assertAlmostEqual(got / want, 1, delta=0.05)


if __name__ == "__main__":
    main()
