"""The files that are written, read here by their specifications."""

import struct
import unittest
import zlib

from harness import read_png
from support import HEAD, TINY, TYNDALL, CommandTest, main

BUILT_WITH = (TYNDALL.parent / "config.h").read_text()
needs_stb = unittest.skipUnless("#define HAVE_STB" in BUILT_WITH, "built without stb")
needs_exr = unittest.skipUnless("#define HAVE_OPENEXR" in BUILT_WITH, "built without OpenEXR")


def read_exr(data):
    """The first row of each channel, from a file of one ZIP block."""
    at, attributes = 8, {}
    while data[at]:
        name, kind, rest = data[at:].split(b"\0", 2)
        size = struct.unpack_from("<I", rest)[0]
        attributes[name] = rest[4:4 + size]
        at += len(name) + len(kind) + 6 + size
    block = data[at + 17:]
    if block[0] == 0x78:
        sums = bytearray(zlib.decompress(block))
        for i in range(1, len(sums)):
            sums[i] = (sums[i - 1] + sums[i] - 128) % 256
        block = bytearray(len(sums))
        block[::2], block[1::2] = sums[:len(sums) // 2], sums[len(sums) // 2:]
    width = struct.unpack("<4i", attributes[b"dataWindow"])[2] + 1
    listing, rows, at = attributes[b"channels"], {}, 0
    while listing[0]:
        name, listing = listing.split(b"\0", 1)
        layout = f"<{width}{'e' if listing[0] == 1 else 'f'}"
        rows[name.decode()] = struct.unpack_from(layout, block, at)
        at, listing = at + struct.calcsize(layout), listing[16:]
    return rows


class Formats(CommandTest):
    def written(self, name, *arguments):
        self.tyndall(*(arguments or ["a.pov"]), TINY, "--output", name)
        return (self.folder / name).read_bytes()

    def test_ppm(self):
        self.assertEqual(self.written("a.ppm"), b"P6\n4 3\n255\n" + 12 * bytes([188, 124, 7]))
        self.assertEqual(self.written("a.ppm", "a.pov", "+FP16", "File_Gamma=1"),
                         b"P6\n4 3\n65535\n" + 12 * struct.pack(">3H", 32768, 13107, 131))
        self.assertEqual(self.written("a.pgm", "a.pov", "File_Gamma=1"),
                         b"P5\n4 3\n255\n" + 12 * bytes([68]))

    @needs_stb
    def test_targa_and_bmp(self):
        self.assertEqual(self.written("a.tga")[18:], 12 * bytes([7, 124, 188]))
        self.assertEqual(self.written("a.tga", "a.pov", "+FC")[18:], 3 * bytes([131, 7, 124, 188]))
        self.assertEqual(self.written("a.bmp")[54:], 12 * bytes([7, 124, 188]))

    @needs_stb
    def test_radiance_keeps_linear_light_above_white(self):
        self.write("b.pov", HEAD + "background { rgb <6, 1, 0.5> }")
        self.assertEqual(self.written("b.hdr", "b.pov")[-4:], bytes([192, 32, 16, 131]))

    def test_jpeg_takes_a_quality(self):
        self.write("b.pov", HEAD + "sky_sphere { pigment { bumps scale 0.2 } }")
        errors = []
        for name, words in (("b.png", []), ("b.jpg", ["Compression=10"]), ("b.jpg", [])):
            self.tyndall("b.pov", "--size=64x48", "--output", name, *words)
            errors.append(float(self.tyndall("compare", "b.png", name).split()[1]))
        self.assertTrue(errors[0] == 0 < errors[2] < min(0.02, errors[1] / 2), errors)

    @needs_exr
    def test_exr_layers_hold_depth_and_transmittance(self):
        self.write("b.pov", HEAD + """camera { orthographic location 0 right 4*x up 3*y }
            box { <-9, -9, 5>, <0, 9, 6> pigment { rgb <8, 2, 0.5> }
                  finish { emission 1 ambient 0 } }
            box { <-9, -9, 1>, <9, 9, 3> hollow pigment { rgbt 1 }
                  interior { media { absorption <0, 0.5, 1> } } }""")
        rows = read_exr(self.written("b.exr", "b.pov", "--layers", "+UA"))
        want = {"R": 8, "G": 0.7358, "B": 0.0677, "A": 1, "Z": 5, "transmittance.R": 1,
                "transmittance.G": 0.3679, "transmittance.B": 0.1353}
        self.assertEqual(set(rows), set(want))
        for name, value in want.items():
            self.assertAlmostEqual(rows[name][0], value, delta=0.002, msg=name)
        self.assertGreater(rows["Z"][3], 1e30)

    def test_what_a_format_lacks_is_named(self):
        said = self.tyndall("a.pov", TINY, "+UA", "--layers", "+FJ16")
        self.assertRegex(said, "(?s)no alpha.*no layers.*only 8 bits")
        self.assertIn("too large", self.tyndall("a.pov", "--size=70000x1", "+FJ", status=1))

    def test_dithering_keeps_what_lies_between_two_codes(self):
        self.write("b.pov", HEAD + f"background {{ rgb {100.3 / 255} }}")
        for option, mean, margin in (("-TH", 100, 1e-6), ("--dither", 100.3, 0.01),
                                     ("+THB4", 100.3, 1 / 32), ("+THB3", 100.3, 1 / 18)):
            image = read_png(self.render("b.pov", "--size=48x48", "File_Gamma=1", option))
            codes = [round(255 * pixel[0]) for pixel in image.pixels]
            self.assertLessEqual(set(codes), {100, 101})
            self.assertAlmostEqual(sum(codes) / len(codes), mean, delta=margin, msg=option)

    @needs_stb
    @needs_exr
    def test_every_format_is_read_as_an_image_map(self):
        for ending, keyword in {"ppm": "ppm", "tga": "tga", "bmp": "bmp", "hdr": "hdr",
                                "exr": "exr", "jpg": "jpeg"}.items():
            self.written(f"a.{ending}")
            self.write("b.pov", HEAD + f'sky_sphere {{ pigment {{ image_map {{ {keyword} '
                       f'"a.{ending}" {"gamma srgb" * (ending not in ("hdr", "exr"))} }} }} }}')
            for got, want in zip(self.codes("b.pov"), [188, 124, 7]):
                self.assertAlmostEqual(got, want, delta=7 if ending == "hdr" else 1, msg=ending)


if __name__ == "__main__":
    main()
