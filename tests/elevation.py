"""TIFF files and SRTM tiles, as images and as terrain. They are written here, by TIFF 6.0."""

import os
import random
import re
import struct
import unittest
import zlib
from unittest import mock

from image_input import ImageTest
from support import BUILT_WITH, HEAD, main

HAS_TIFF = "#define HAVE_TIFF" in BUILT_WITH
UNSIGNED, SIGNED, FLOAT = 1, 2, 3
PHOTOMETRIC, ORIENTATION, COLOR_MAP, EXTRA_SAMPLES, NO_DATA = 262, 274, 320, 338, 42113
VOID = -32768


def packed(values, bits, kind, order):
    if kind == FLOAT:
        return struct.pack(f"{order}{len(values)}{'efd'[bits // 32]}", *values)
    if bits % 8 == 0:
        return b"".join(value.to_bytes(bits // 8, "big" if order == ">" else "little",
                                       signed=kind == SIGNED) for value in values)
    text = "".join(f"{value % 2**bits:0{bits}b}" for value in values)
    text += "0" * (-len(text) % 8)
    return int(text, 2).to_bytes(len(text) // 8, "big")


def directory(tags, data, order):
    entries = b""
    for tag, values in sorted(tags.items()):
        is_text = isinstance(values, str)
        body = values.encode() + b"\0" if is_text else packed(values, 32, UNSIGNED, order)
        if len(body) > 4:
            data, body = data + body, struct.pack(f"{order}I", 8 + len(data))
        kind = 2 if is_text else 4
        entries += struct.pack(f"{order}2HI4s", tag, kind, len(values) + is_text, body)
    return (struct.pack(f"{order}2sHI", b"MM" if order == ">" else b"II", 42, 8 + len(data)) + data
            + struct.pack(f"{order}H", len(tags)) + entries + bytes(4))


def tiff(rows, bits=8, kind=UNSIGNED, tags=(), order="<", tiled=False, planar=False, zipped=False,
         omitted=None):
    """A pixel is a number or a tuple. Strips have 2 rows, and tiles 16 by 16 pixels."""
    rows = [[pixel if isinstance(pixel, tuple) else (pixel,) for pixel in row] for row in rows]
    width, height, count = len(rows[0]), len(rows), len(rows[0][0])
    wide, high = (16, 16) if tiled else (width, 2)
    blocks = [b"".join(packed([rows[y % height][x % width][c] for x in range(left, left + wide)
                               for c in channels], bits, kind, order)
                       for y in range(top, top + high) if tiled or y < height)
              for channels in ([[c] for c in range(count)] if planar else [range(count)])
              for top in range(0, height, high) for left in range(0, width, wide)]
    blocks = [b"" if i == omitted else zlib.compress(block) if zipped else block
              for i, block in enumerate(blocks)]
    sizes = [len(block) for block in blocks]
    offsets = [size and 8 + sum(sizes[:i]) for i, size in enumerate(sizes)]
    layout = {322: [16], 323: [16], 324: offsets, 325: sizes} if tiled \
        else {278: [2], 273: offsets, 279: sizes}
    return directory({256: [width], 257: [height], 258: [bits] * count, 259: [8 if zipped else 1],
                      PHOTOMETRIC: [1 if count < 3 else 2], 277: [count], 284: [1 + planar],
                      339: [kind] * count, **layout, **dict(tags)}, b"".join(blocks), order)


def hgt(rows):
    return b"".join(struct.pack(f">{len(row)}h", *row) for row in rows)


def flat(rows):
    return [value for row in rows for value in row]


class ElevationTest(ImageTest):
    def heights(self, content, width, height, source='"map"'):
        """At every point, row by row from the north."""
        return self.show(content, f"""#declare H = height_field {{ {source} }}
            #for (Row, 0, {height - 1}) #for (Column, 0, {width - 1})
              #declare At = <Column/{width - 1}, 0, 1 - Row/{height - 1}>*(1 - 2e-9) + 1e-9;
              #debug concat("=", str(trace(H, At + 2e4*y, -y).y, 0, 6), "\\n")
            #end #end""")

    def assert_heights(self, content, rows, tolerance=1e-4, **more):
        got = self.heights(content, len(rows[0]), len(rows), **more)
        self.assertLessEqual(max(abs(a - b) for a, b in zip(got, flat(rows))), tolerance, got)


class Srtm(ElevationTest):
    SOURCE = 'hgt "map"'

    def test_whole_metres_are_exact(self):
        for rows in ([[-420, 8848, 1], [0, 7, 258], [3, -1, 5]], [[9, 9], [9, 9]],
                     [[1, 2], [3, 4], [5, 6]]):
            self.assert_heights(hgt(rows), rows, source=self.SOURCE)

    def test_voids_in_a_slope_are_filled_by_the_slope(self):
        """It rises by 10 m and 6 m a cell, and the wide void is 13 cells across."""
        rows = [[500 + 10 * x + 6 * y for x in range(25)] for y in range(25)]
        holed = [[VOID if (x - 11)**2 + (y - 13)**2 < 42 or (x, y) == (22, 2) else height
                  for x, height in enumerate(row)] for y, row in enumerate(rows)]
        self.assert_heights(hgt(holed), rows, 2, source=self.SOURCE)

    def test_voids_at_the_edge_and_everywhere(self):
        self.assert_heights(hgt([[VOID] * 3, [VOID] * 3, [VOID, VOID, 70]]), [[70] * 3] * 3,
                            source=self.SOURCE)
        self.assert_heights(hgt([[VOID] * 3] * 3), [[0] * 3] * 3, source=self.SOURCE)

    def test_the_water_level_is_in_metres(self):
        self.assert_heights(hgt([[-90, 300], [100, 250]]), [[0, 300], [0, 250]],
                            source=self.SOURCE + " water_level 200")

    def test_a_function_gives_new_heights(self):
        self.assert_heights(hgt([[1, 2], [3, 4]]), [[102, 114], [6, 18]],
                            source=self.SOURCE + " function { 2*y + 10*x + 100*z }")
        self.assert_heights(b"P2 2 2 4 0 1 2 4", [[0, 2], [4, 8]], 1e-3,
                            source='"map" function { 8*y }')

    def test_a_file_of_another_length_is_refused(self):
        for size in (0, 2, 19, 22):
            self.show(bytes(size), 'height_field { hgt "map" }', status=1)
            self.assertRegex(self.said, f"show.pov:3:20: error: .*'map': its {size} bytes are no")


@unittest.skipIf(HAS_TIFF, "built with libtiff")
class WithoutTiff(ElevationTest):
    def test_is_refused_by_name(self):
        self.assert_refused(tiff([[0]]), "built without TIFF")


@unittest.skipUnless(HAS_TIFF, "built without libtiff")
class Tiff(ElevationTest):
    def test_unsigned_heights_run_to_one(self):
        for bits in (1, 2, 4, 7, 8, 12, 16, 19, 24, 32):
            with self.subTest(bits=bits):
                top = 2**bits - 1
                rows = [[0, top, top // 3], [top // 2, 1, top], [top, 0, top - 1]]
                self.assert_heights(tiff(rows, bits, order="<>"[bits % 3 == 0]),
                                    [[value / top for value in row] for row in rows])

    def test_signed_and_float_heights_are_metres(self):
        for kind, bits in ((SIGNED, 8), (SIGNED, 12), (SIGNED, 16), (SIGNED, 32), (FLOAT, 16),
                           (FLOAT, 32), (FLOAT, 64)):
            rows = [[-100, 127], [3, 0.25 if kind == FLOAT else 0]]
            for order in "<>":
                with self.subTest(kind=kind, bits=bits, order=order):
                    self.assert_heights(tiff(rows, bits, kind, order=order), rows)

    def test_strips_tiles_and_planes(self):
        """The height is the first band."""
        rows = [[20 * x - y for x in range(18)] for y in range(17)]
        bands = [[(height, 7) for height in row] for row in rows]
        for tiled in (False, True):
            for planar in (False, True):
                self.assert_heights(tiff(bands, 16, SIGNED, tiled=tiled, planar=planar,
                                         zipped=tiled != planar), rows)

    def test_every_orientation(self):
        stored = {1: "abc def", 2: "cba fed", 3: "fed cba", 4: "def abc", 5: "ad be cf",
                  6: "cf be ad", 7: "fc eb da", 8: "da eb fc"}
        for orientation, text in stored.items():
            with self.subTest(orientation):
                rows = [list(row.encode()) for row in text.split()]
                self.assert_heights(tiff(rows, 8, SIGNED, {ORIENTATION: [orientation]}),
                                    [b"abc", b"def"])

    def test_voids_are_filled(self):
        for kind, bits, void, text in (
                (SIGNED, 16, -9999, "-9999"), (SIGNED, 16, VOID, None), (FLOAT, 32, -99.9, "-99.9"),
                (FLOAT, 32, -3.4028234e38, "-3.40282e+38"), (FLOAT, 64, float("nan"), "nan"),
                (UNSIGNED, 16, 65535, "65535")):
            with self.subTest(text):
                content = tiff([[1, 2, 3], [4, void, 6], [7, 8, 9]], bits, kind,
                               {NO_DATA: text} if text else {})
                self.assertAlmostEqual(self.heights(content, 3, 3)[4] * (65535 if kind == 1 else 1),
                                       5, delta=0.05)

    def test_a_tile_that_is_left_out_is_a_void(self):
        rows = [[40] * 20] * 3
        self.assert_heights(tiff(rows, 32, FLOAT, {NO_DATA: "-1"}, tiled=True, omitted=1), rows)

    def test_colours(self):
        """Whole numbers take no curve unless the scene states one, as in POV-Ray."""
        palette = [0, 65535, 0, 13107, 0, 26214]
        for content, options, want in (
                (tiff([[(51, 102, 255)]]), "", (0.2, 0.4, 1, 0)),
                (tiff([[(51, 102, 255)]]), "gamma 2", (0.04, 0.16, 1, 0)),
                (tiff([[(13107, 0, 65535)]], 16, planar=True), "", (0.2, 0, 1, 0)),
                (tiff([[(900.5, 0.25, -1)]], 32, FLOAT), "", (900.5, 0.25, -1, 0)),
                (tiff([[3]], 4, tags={PHOTOMETRIC: [0]}), "", (0.8, 0.8, 0.8, 0)),
                (tiff([[1]], 1, tags={PHOTOMETRIC: [3], COLOR_MAP: palette}), "transmit 1, 0.3",
                 (1, 0.2, 0.4, 0.3)),
                (tiff([[(51, 0, 0, 102)]], tags={EXTRA_SAMPLES: [1]}), "", (0.5, 0, 0, 0.6)),
                (tiff([[(51, 102)]], tags={EXTRA_SAMPLES: [2]}), "", (0.2, 0.2, 0.2, 0.6)),
                (tiff([[(255, 0, 204, 0)], [(0, 0, 0, 0)]],
                      tags={PHOTOMETRIC: [5], ORIENTATION: [3]}), "", (0, 1, 0.2, 0))):
            with self.subTest(want):
                self.assert_values(self.color(content, options), want)

    def test_unknown_tags_print_nothing(self):
        self.show(tiff([[0]], tags={33550: [1, 2, 3]}), '#declare P = pigment '
                  '{ image_map { tiff "map" } }')
        self.assertEqual(self.said, "")

    def test_what_cannot_be_read_is_refused_in_one_message(self):
        for content, reason in (
                (tiff([[1, 2]] * 4)[:20], "damaged"), (tiff([[1]], 64), "neither whole numbers"),
                (tiff([[1]], tags={259: [9999]}), "libtiff cannot read"),
                (tiff([[1]], tags={256: [2**15], 257: [2**15], 278: [2**15]}), "too short"),
                (tiff([[1]], tiled=True, tags={322: [2**15], 323: [2**15]}), "damaged")):
            self.assert_refused(content, reason)
            self.assertEqual(len(self.said.splitlines()), 3, self.said)

    def test_libtiff_is_loaded_only_for_a_file_that_needs_it(self):
        soname = re.search(r'TIFF_SONAME "(.*)"', BUILT_WITH)[1]
        self.write(soname, "no library")
        with mock.patch.dict(os.environ, LD_LIBRARY_PATH=str(self.folder)):
            self.color(b"P2 1 1 255 0")
            self.assert_refused(tiff([[0]]), f"a library that cannot be loaded.*{soname}")

    def test_damage_is_refused_or_harmless(self):
        chance = random.Random(3)
        self.write("a.pov", HEAD + 'height_field { tiff "map" }')
        for trial in range(16):
            content = bytearray(tiff([[(1, 2)] * 3] * 3, 16, SIGNED, {NO_DATA: "2"},
                                     tiled=trial % 2, zipped=True))
            content[-chance.randrange(1, 170)] = chance.choice((0, 1, 3, 7, 32, 255))
            self.write("map", content)
            self.assertIn(self.start("a.pov", "--check").wait(), (0, 1))


if __name__ == "__main__":
    main()
