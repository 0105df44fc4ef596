"""A solid that is filled with an absorbing medium shows its volume: the picture's optical depth,
summed over its area."""

import struct
from math import log, pi

from support import TYNDALL, CommandTest, for_each, main

VIEW = """camera { orthographic location <3, 4, -5> right 3.2 * x up 3.2 * y look_at 0 }
background { rgb 1 }
"""
FILLING = "hollow pigment { rgbt 1 } interior { media { absorption 1 } }"
BALL = 4 * pi / 3
SOLIDS = {
    "blob": ("blob { threshold 0.25 sphere { 0, 1, 1 } }", BALL * 0.5 ** 1.5),
    "blob_cylinder": ("blob { threshold 0.25 cylinder { -x / 2, x / 2, 1, 1 } }",
                      BALL * 0.5 ** 1.5 + pi / 2),
    "superellipsoid": ("superellipsoid { <2, 2> }", 4 / 3),
    "lathe": ("lathe { 5, <0.3, -0.5>, <0.9, -0.5>, <0.9, 0.5>, <0.3, 0.5>, <0.3, -0.5> }",
              0.72 * pi),
    "sor": ("sor { 4, <0.8, -1>, <0.8, -0.5>, <0.8, 0.5>, <0.8, 1> }", 0.64 * pi),
    "prism": ("prism { -0.5, 0.5, 4, <-1, -0.5>, <1, -0.5>, <0, 1>, <-1, -0.5> }", 1.5),
    "conic_prism": ("prism { conic_sweep 0, 1, 4, <-1, -0.5>, <1, -0.5>, <0, 1>, <-1, -0.5> }",
                    0.5),
    "sphere_sweep": ("sphere_sweep { linear_spline 2, -x / 2, 0.5, x / 2, 0.5 }",
                     pi / 4 + BALL / 8),
    "curved_sweep": ("sphere_sweep { b_spline 4, -1.5 * x, 0.5, -x / 2, 0.5, x / 2, 0.5, "
                     "1.5 * x, 0.5 }", pi / 4 + BALL / 8),
    "cubic": ("cubic { <0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1> }", BALL),
    "polynomial": ("polynomial { 4, xyz(4, 0, 0): 1, xyz(0, 4, 0): 1, xyz(0, 0, 4): 1, "
                   "xyz(0, 0, 0): -1 scale 0.8 }", 6.481987 * 0.8 ** 3),
    "julia_fractal": ("julia_fractal { <0, 0, 0, 0> sqr max_iteration 10 precision 200 }",
                      BALL * 2 ** (3 / 512)),
    "ovus": ("ovus { 0.5, 0.5 }", None),
}


def font():
    """A TrueType font whose A is a square of one em, with a hole that four parabolas enclose."""
    points = [(0, 0, 1), (0, 1024, 1), (1024, 1024, 1), (1024, 0, 1),
              (256, 256, 0), (768, 256, 0), (768, 768, 0), (256, 768, 0)]
    glyph = struct.pack(">5h3H", 2, 0, 0, 1024, 1024, 3, 7, 0) + bytes(p[2] for p in points)
    for axis in 0, 1:
        glyph += b"".join(struct.pack(">h", point[axis] - before[axis])
                          for point, before in zip(points, [(0, 0)] + points))
    tables = {
        "cmap": struct.pack(">4HI6H", 0, 1, 3, 1, 12, 6, 12, 0, ord("A"), 1, 1),
        "glyf": glyph,
        "head": struct.pack(">4I2H16x4h5H", 1 << 16, 0, 0, 0x5F0F3CF5, 0, 1024, 0, 0, 1024, 1024,
                            0, 8, 2, 0, 0),
        "hhea": struct.pack(">I3hH22xH", 1 << 16, 1024, 0, 0, 1280, 2),
        "hmtx": struct.pack(">4H", 1280, 0, 1280, 0),
        "loca": struct.pack(">4H", 0, 0, len(glyph) // 2, 0),
        "maxp": struct.pack(">I3H22x", 1 << 16, 2, 8, 2),
    }
    head, body = struct.pack(">I4H", 1 << 16, len(tables), 64, 2, 48), b""
    for tag, table in tables.items():
        head += struct.pack(">4s3I", tag.encode(), 0, 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return head + body


class VolumeTest(CommandTest):
    def volume(self, solid):
        picture = self.linear(f"{VIEW} object {{ {solid} {FILLING} }}", "--size=80x80")
        return sum(-log(pixel[0]) for pixel in picture.pixels) * (3.2 / 80) ** 2

    def check_solid(self, solid, want):
        whole = self.volume(solid)
        self.assertAlmostEqual(whole / (want or whole), 1, delta=0.01)
        parts = [self.volume(f"{operation} {{ {solid} plane {{ <2, 1, 1>, 0.2 }} }}")
                 for operation in ("intersection", "difference")]
        self.assertGreater(min(parts), whole / 20)
        self.assertAlmostEqual(sum(parts) / whole, 1, delta=0.002)


@for_each(SOLIDS)
class Solids(VolumeTest):
    def check(self, name):
        self.check_solid(*SOLIDS[name])


class Text(VolumeTest):
    def setUp(self):
        super().setUp()
        if b"FT_Init_FreeType" not in TYNDALL.read_bytes():
            self.skipTest("built without FreeType")
        self.write("fonts/own.ttf", font())

    def test_letters_are_solid(self):
        self.check_solid('text { ttf "fonts/own.ttf" "AA" 0.5, 0 translate <-1.1, -0.5, 0> }',
                         1 - 5 / 24)

    def test_a_font_is_sought_in_the_include_folders(self):
        self.write("b.pov", '#declare T = text { ttf "own.ttf" "AA" 1, 0.5 * x } '
                   "#debug str(max_extent(T).x, 0, 2)")
        self.assertIn("2.75", self.tyndall("b.pov", "--check", "+Lfonts"))
        self.assertRegex(self.tyndall("b.pov", "--check", status=1), r"b.pov:1:\d+: .*own.ttf")

    def test_a_damaged_font_is_refused(self):
        self.write("own.ttf", font()[:100])
        self.write("b.pov", 'text { ttf "own.ttf" "A" 1, 0 }')
        self.assertRegex(self.tyndall("b.pov", "--check", status=1), r"b.pov:1:\d+: .*own.ttf")


class MeshCamera(CommandTest):
    def test_each_face_is_a_pixel_that_looks_along_its_normal(self):
        picture = self.linear("""
            #declare M = mesh { triangle { y, x, -x } triangle { y, -x, x } }
            camera { mesh_camera { 1, 0 mesh { M } } }
            sphere { 5 * z, 1 pigment { red 1 } finish { emission 1 ambient 0 } }
            sphere { -5 * z, 1 pigment { green 1 } finish { emission 1 ambient 0 } }
            """, "--size=2x1")
        self.assertEqual([pixel[:3] for pixel in picture.pixels], [(1, 0, 0), (0, 1, 0)])


if __name__ == "__main__":
    main()
