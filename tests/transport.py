"""Light that comes by way of other surfaces: radiosity, photons and subsurface scattering."""

from math import exp, hypot, sqrt
from statistics import fmean

from harness import difference
from support import CommandTest, for_each, main

MATT = "pigment { rgb 1 } finish { diffuse 0.5 ambient 0 }"
FLOOR = f"plane {{ y, 0 {MATT} }}\n"
ABOVE = "camera { orthographic location y / 2 direction -y right 4 * x up 4 * z }\n"
SUN = "light_source { 100 * y, 1 parallel point_at 0 media_attenuation on }\n"
PHOTONS = "global_settings { photons { spacing 0.03 media 100 } }\n"
GLASS = "pigment { rgbt 1 } interior { ior 1.5 } photons { target refraction on }"

# It is 0.1 thick, and its focal length is 5.
LENS = f"intersection {{ sphere {{ 10.95 * y, 5 }} sphere {{ 1.05 * y, 5 }} {GLASS} }}\n"
BEAM = (PHOTONS + SUN + LENS + """
    camera { orthographic location <0, 2, -5> right 2 * x up 6 * y }
    box { <-1, -1, -1>, <1, 5, 1> hollow pigment { rgbt 1 }
          interior { media { scattering { 1, 0.02 extinction 0 } } } }""")
ROOM = f"""global_settings {{ radiosity {{ count 400 }} }}
    camera {{ location <0, 1, -1.9> right 4 / 3 * x }}
    light_source {{ <1, 1.7, 0>, 0.8 }}
    box {{ <-2, 0, -2>, 2 {MATT} }}
    box {{ <-1.9, 0, -2>, <-3, 2, 2> pigment {{ red 1 }} }}
    sphere {{ <-0.5, 0.5, 0.8>, 0.5 {MATT} }}"""
WAX = ABOVE + SUN + """global_settings { subsurface { } mm_per_unit 10 }
    box { <-20, -20, -20>, <20, 0, 20> pigment { rgb 1 }
          finish { diffuse 0.5 ambient 0 subsurface { translucency <4, 2, 0.5> } } }"""
SCREEN = "box { <0, 1, -30>, <30, 1.1, 30> }"


def reds(picture):
    """Each pixel's red, with its place from -1 to 1."""
    return [(2 * (i % picture.width + 0.5) / picture.width - 1,
             1 - 2 * (i // picture.width + 0.5) / picture.height, pixel[0])
            for i, pixel in enumerate(picture.pixels)]


def mean(picture, wanted=lambda u, v: True):
    return fmean(red for u, v, red in reds(picture) if wanted(u, v))


class Radiosity(CommandTest):
    def test_a_glowing_room_adds_a_term_for_each_bounce(self):
        for bounces in 1, 2, 5:
            picture = self.linear(f"""
                global_settings {{ radiosity {{ recursion_limit {bounces} }} }}
                sphere {{ 0, 1 pigment {{ rgb 1 }} finish {{ emission 0.4 diffuse 0.5 }} }}
                """, "--size=32x24")
            self.assertAlmostEqual(mean(picture), 0.8 * (1 - 0.5 ** (bounces + 1)), delta=0.004)

    def test_a_ball_hides_its_form_factor_of_the_sky(self):
        picture = self.linear(ABOVE + FLOOR + """global_settings { radiosity { count 400 } }
            background { rgb 1 } sphere { 2 * y, 1 pigment { rgb 0 } }""", "--size=64x64")
        errors = [red - 0.5 * (1 - 2 / hypot(2 * u, 2 * v, 2) ** 3) for u, v, red in reds(picture)]
        self.assertLess(max(map(abs, errors)), 0.01)

    def test_media_light_surfaces_when_asked(self):
        for switch, want in ("off", 0), ("on", 0.5 * 0.8 * (1 - 2 * 0.1097)):  # 2 E3(1)
            picture = self.linear(ABOVE + FLOOR + f"""
                global_settings {{ radiosity {{ media {switch} }} }}
                box {{ <-99, 1, -99>, <99, 2, 99> hollow pigment {{ rgbt 1 }}
                       interior {{ media {{ emission 0.8 absorption 1 }} }} }}""", "--size=16x16")
            self.assertAlmostEqual(mean(picture), want, delta=0.005)

    def test_cache_records_agree_with_paths_from_every_pixel(self):
        size = "--size=40x30"
        traced = self.linear(ROOM, size, "--integrator=path", "--samples=512")
        self.assertLess(difference(self.linear(ROOM, size), traced), 0.012)


class Photons(CommandTest):
    def test_a_pane_passes_all_light(self):
        picture = self.linear(ABOVE + FLOOR + SUN + PHOTONS
                              + f"box {{ <-3, 1, -3>, <3, 1.2, 3> {GLASS} }}", "--size=48x48")
        self.assertLess(max(abs(red - 0.5) for _, _, red in reds(picture)), 0.02)

    def test_a_mirror_adds_the_light_that_it_turns(self):
        picture = self.linear(ABOVE + FLOOR + PHOTONS + """
            light_source { <-100, 100, 0>, 1 parallel point_at 0 }
            box { <3, 0, -4>, <3.1, 6, 4> pigment { rgb 0 } finish { reflection 0.8 }
                  photons { target reflection on } }""", "--size=32x32")
        self.assertAlmostEqual(mean(picture), 0.5 * sqrt(0.5) * 1.8, delta=0.006)

    def test_a_lens_gathers_light_and_loses_none(self):
        picture = self.linear(ABOVE + FLOOR + PHOTONS.replace("0.03", "0.01")
                              + f"object {{ {LENS} translate -3.5 * y }}"
                              + SUN.replace(", 1 ", ", 0.2 "), "--size=200x200")
        self.assertAlmostEqual(mean(picture, lambda u, v: hypot(u, v) < 0.1), 0.4, delta=0.03)
        self.assertLess(mean(picture, lambda u, v: 0.27 < hypot(u, v) < 0.29), 0.02)
        self.assertAlmostEqual(mean(picture), 0.1, delta=0.001)

    def test_a_lens_focuses_a_beam_in_media(self):
        picture = self.linear(BEAM, "--size=40x120")
        rows = [picture.pixels[40 * row:40 * row + 40] for row in range(10, 110)]
        sums = [sum(pixel[0] for row in rows[first:first + 20] for pixel in row)
                for first in range(0, 100, 20)]
        self.assertLess(max(sums) / min(sums), 1.03)
        axis = [row[19][0] + row[20][0] for row in rows]
        waist = fmean(row for row, light in enumerate(axis) if light > 0.9 * max(axis))
        self.assertAlmostEqual(5 - (10.5 + waist) / 20, 1, delta=0.3)
        self.assertGreater(max(axis), 3 * axis[0])


class Subsurface(CommandTest):
    def test_a_thick_slab_has_its_stated_colour(self):
        self.assertAlmostEqual(mean(self.linear(WAX, "--size=16x16")), 0.5, delta=0.06)

    def test_light_spreads_into_a_shadow_by_its_free_path(self):
        picture = self.linear(WAX + SCREEN, "--size=60x60")
        near, far = ([fmean(picture.pixels[60 * row + column][c] for row in range(60))
                      for c in range(3)] for column in (35, 50))
        self.assertGreater(near[0], 0.03)
        self.assertGreater(near[0], 3 * near[2])
        self.assertLess(far[0], near[0] * exp(-1))


SCENES = {"radiosity": ROOM.replace("400", "35"), "photons": BEAM + FLOOR,
          "subsurface": WAX + SCREEN}


@for_each(SCENES)
class Threads(CommandTest):
    def check(self, name):
        one, three = (self.linear(SCENES[name], "--size=68x20", "--threads", count).pixels
                      for count in (1, 3))
        self.assertTrue(one == three)


if __name__ == "__main__":
    main()
