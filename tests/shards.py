"""Shards and their merging."""

from harness import ROOT, read_png
from support import CLOUDS, HEAD, STRIP, WIDE, CommandTest, main

SCENE = HEAD + """#include "tint.inc"
    camera { location <clock, 2, -4> look_at 0 } light_source { <3, 5, -3> Tint }
    disc { -y, y, 4 pigment { granite } }
    sphere { 0, 1 hollow pigment { rgbt 1 } interior { media { scattering { 1, 1 } } } }"""
JOB = ["b.pov", WIDE]


class ShardTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("b.pov", SCENE)
        self.write("tint.inc", "#declare Tint = rgb 1;")

    def parts(self, count, *arguments):
        names = [f"{k}.shard" for k in range(1, count + 1)]
        for k, name in enumerate(names, 1):
            self.tyndall(*JOB, *arguments, "--shard", f"{k}/{count}", "--output", name)
        return names

    def assert_same(self, first, second):
        self.assertEqual((self.folder / first).read_bytes(), (self.folder / second).read_bytes())


class Shards(ShardTest):
    def test_merged_parts_equal_the_whole(self):
        for count, name, words in ((3, "png", "+A +UA"), (2, "ppm", "+FP16 +SC70 +ER69"),
                                   (13, "jpg", "--dither +Q4"), (2, "png", "--integrator froxel"),
                                   (2, "png", "--integrator path --samples 2 +FNg")):
            with self.subTest(words):
                self.tyndall(*JOB, *words.split(), "--output", f"whole.{name}")
                parts = self.parts(count, *words.split())
                self.tyndall("merge", *reversed(parts), "--output", f"merged.{name}")
                self.assert_same(f"whole.{name}", f"merged.{name}")

    def test_merged_parts_of_clouds_equal_the_whole(self):
        self.write("b.pov", CLOUDS)
        self.tyndall(*JOB, STRIP, "+FN16", "+Owhole")
        self.tyndall("merge", *self.parts(2, STRIP, "+FN16"), "+Omerged")
        self.assert_same("whole.png", "merged.png")

    def test_parts_are_balanced_and_the_merge_can_choose_the_bits(self):
        parts = self.parts(3, "--size=256x192")
        self.assertEqual(len({(self.folder / name).stat().st_size for name in parts}), 1)
        self.tyndall("merge", *parts, "+FN16", "+Omerged")
        self.tyndall("b.pov", "--size=256x192", "+FN16")
        self.assert_same("b.png", "merged.png")

    def test_an_animation_is_shared_out_in_frames(self):
        words = ["+KFF10", "+SF2", "+STP4", "--size=20x10"]
        self.tyndall(*JOB, *words, "+Owhole")
        self.tyndall("merge", *self.parts(4, *words), "--output", "merged.png")
        self.tyndall(*JOB, *words, "--shard=2/2", "+Odirect")
        for frame in ("02", "06", "10"):
            self.assert_same(f"whole{frame}.png", f"merged{frame}.png")
        self.assertEqual([name for name in self.files() if "direct" in name or "shard." in name],
                         ["direct06.png", "direct10.png"])
        self.assertIn("frame 6 is missing",
                      self.tyndall("merge", "2.shard", "4.shard", "+Ox", status=1))

    def test_the_frames_of_one_job_have_read_the_same_files(self):
        """Each frame also has an include of its own, and a scratch file that it rewrites."""
        self.write("b.pov", SCENE + """#include concat("frame", str(frame_number, 0, 0), ".inc")
            #fopen F "s.inc" write #write (F, "// ", clock) #fclose F #include "s.inc"
            #fopen D "data.txt" read #declare P = pigment { image_map { ppm "map.ppm" } }""")
        files = {"tint.inc": "#declare Tint = rgb 1;", "data.txt": "1", "map.ppm": "P2 1 1 255 1",
                 "frame1.inc": "// 1", "frame2.inc": "// 2"}
        for name, text in files.items():
            self.write(name, text)
        words = ["+KFF2", "--size=4x3"]
        self.tyndall("merge", *self.parts(2, *words), "+Omerged")
        for name in ("tint.inc", "data.txt", "map.ppm"):
            self.write(name, files[name].replace("1;", "2;") + "\n")
            self.tyndall(self.folder / "b.pov", *words, "--shard=2/2", "--output=2.shard")
            self.assertRegex(self.tyndall("merge", "1.shard", "2.shard", "+Ox", status=1),
                             f"not from the same job.*{name} has changed")
            self.write(name, files[name])

    def test_wrong_parts_are_refused_by_name(self):
        self.parts(2)
        whole = (self.folder / "2.shard").read_bytes()
        self.write("cut.shard", whole[:-20])
        self.write("bad.shard", whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:])
        self.tyndall(*JOB, "+A", "--shard=2/2", "+Ooptions")
        self.tyndall(*JOB, "--shard=2/3", "+Othirds")
        self.write("tint.inc", "#declare Tint = rgb 2;")
        self.tyndall(*JOB, "--shard=2/2", "+Oedited")
        old = self.write("x.png", "old")
        for other, reason in {
            "": "part 2 of 2 is missing", "1.shard": "both part 1", "cut.shard": "cut short",
            "bad.shard": "bad.shard.*damaged", "options.shard": "not from the same job",
            "thirds.shard": "other numbers", "edited.shard": "files that their scenes read",
            "b.pov": "another kind", "none.shard": "No such file",
        }.items():
            self.assertRegex(self.tyndall("merge", "1.shard", *other.split(), "+Ox", status=1),
                             reason)
        self.assertEqual(old.read_text(), "old")
        self.assertIn("the form is", self.tyndall("merge", "1.shard", status=2))

    def test_version_1_of_the_shard_is_merged(self):
        self.tyndall("merge", *(ROOT / "tests/data/shard-1").glob("*.shard"), "+Oold")
        pixels = read_png(self.folder / "old.png").pixels
        self.assertEqual([[round(255 * v) for v in pixel] for pixel in pixels],
                         66 * [[188, 124, 7]])


if __name__ == "__main__":
    main()
