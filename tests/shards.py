"""Shards and their merging."""

import fcntl
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from harness import ROOT, read_png
from support import (CLOUDS, FLAT, HEAD, PATIENCE, STRIP, WIDE, CommandTest, main, needs_exr,
                     slow)

SCENE = HEAD + """#include "tint.inc"
    camera { location <clock, 2, -4> look_at 0 } light_source { <3, 5, -3> Tint }
    disc { -y, y, 4 pigment { granite } }
    sphere { 0, 1 hollow pigment { rgbt 1 } interior { media { scattering { 1, 1 } } } }"""
WALKS = re.compile(r" walks +([1-9]\d*)$", re.M)
SLOT, SLOTS, USE_LOCK = 32, 8192, 2  # Of a journal.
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
        self.tyndall("merge", *self.parts(2, STRIP, "+FN16", "--cache=none"), "+Omerged")
        self.assert_same("whole.png", "merged.png")

    def test_parts_are_balanced_and_the_merge_can_choose_the_bits(self):
        parts = self.parts(3, "--size=256x192")
        self.assertEqual(len({(self.folder / name).stat().st_size for name in parts}), 1)
        self.tyndall("merge", *parts, "+FN16", "+Omerged")
        self.tyndall("b.pov", "--size=256x192", "+FN16")
        self.assert_same("b.png", "merged.png")

    def test_a_part_needs_memory_only_for_its_own_tiles(self):
        """The whole picture's floats would take 412 MiB."""
        self.write("b.pov", FLAT)
        self.tyndall("b.pov", "--size=6000x6000", "--threads=1", "--max-memory=64M",
                     "--shard=3/200", "--output=3.shard")
        self.assertAlmostEqual((self.folder / "3.shard").stat().st_size / (12 * 6000**2), 1 / 200,
                               delta=1 / 2000)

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


class SharedLight(ShardTest):
    """Shards divide their multiple scattering through the cache, and leave it there for others."""

    SKY = HEAD + """#include "atmosphere.inc" #include "tint.inc"
        camera { location 2*y look_at <0, 2, 9> } Sun(Elevation = 30) Earth()
        sphere { <0, 1, 5>, 1 pigment { Tint } }"""

    def setUp(self):
        super().setUp()
        self.write("b.pov", self.SKY)

    def part(self, number, *arguments):
        """Returns how many walks it ran itself. What it said is in self.said."""
        said = self.said = self.tyndall(*JOB, STRIP, "--cache=kept", "--stats", *arguments,
                                        f"--shard={number}/2", f"--output={number}.shard")
        return sum(map(int, WALKS.findall(said)))

    def assert_whole(self, *arguments, name="png"):
        self.tyndall(*JOB, STRIP, *arguments, f"--output=whole.{name}")
        self.tyndall("merge", "1.shard", "2.shard", f"--output=merged.{name}")
        self.assert_same(f"whole.{name}", f"merged.{name}")

    def test_a_later_part_runs_no_walks_and_gives_the_same_bytes(self):
        for scene in CLOUDS, self.SKY:
            self.write("b.pov", scene)
            self.assertTrue(self.part(2, "+FN16", "--threads=2"))
            self.assertFalse(self.part(1, "+FN16", "--threads=1"))
            self.assert_whole("+FN16")

    def results(self):
        path, = (self.folder / "kept").glob("prepass-*-0")
        return path

    def lock(self, path, kind, start, length):
        """As another shard would. Closing the file that is returned ends the lock."""
        file = path.open("a+b")
        self.addCleanup(file.close)
        fcntl.lockf(file, kind, length, start)
        return file

    def claim_the_first_stage(self):
        self.part(1)
        self.results().write_bytes(b"")
        return self.lock(self.results(), fcntl.LOCK_EX, 0, 1)

    @slow
    def test_parts_that_start_together_divide_the_walks(self):
        """Each takes its own first look, so together they run some more than one would."""
        self.write("b.pov", CLOUDS)
        with ThreadPoolExecutor(2) as threads:
            together = sum(threads.map(lambda k: self.part(k, "+FN16", f"--threads={k}"), (1, 2)))
        self.assertEqual(list((self.folder / "kept").iterdir()), [self.results()])
        self.assertLess(together, 1.5 * self.part(1, "+FN16", "--cache=none"))
        self.assert_whole("+FN16")

    def test_steps_that_are_read_give_the_same_bytes_as_steps_that_are_run(self):
        """The steps stay while they seem to be in use. Every third is then made missing."""
        self.write("b.pov", CLOUDS + "sphere { <0, 2, 9>, 1 pigment { rgb 1 } }")
        alone = self.part(1, "+FN16")
        results = self.results()
        steps = [results.with_name(results.name[:-1] + str(stage)) for stage in range(1, 9)]
        files = [self.lock(path, fcntl.LOCK_SH, USE_LOCK, 1) for path in steps]
        results.unlink()
        self.assertEqual(self.part(1, "+FN16"), alone)
        for path, file in zip(steps, files):
            file.close()
            with path.open("r+b") as journal:
                for entry in range(0, SLOTS, 3):
                    journal.seek(entry * SLOT)
                    journal.write(bytes(SLOT))
        results.unlink()
        self.assertTrue(0 < self.part(2, "+FN16") < 0.75 * alone, self.said)
        self.assertNotIn("damaged", self.said)
        self.assert_whole("+FN16")

    def test_a_part_solves_it_if_the_one_that_it_waited_for_has_ended(self):
        claim = self.claim_the_first_stage()
        part = self.start(*JOB, STRIP, "--cache=kept", "--stats", "--shard=2/2", "+O2.shard")
        self.assertRaises(subprocess.TimeoutExpired, part.wait, 1)
        claim.close()
        self.assertEqual(part.wait(60 * PATIENCE), 0)
        self.assertRegex(self.log.read_text(), WALKS)
        self.assert_whole()

    def test_a_waiting_part_keeps_its_time_limit(self):
        self.claim_the_first_stage()
        said = self.tyndall(*JOB, STRIP, "--cache=kept", "--shard=1/2", "--output=1.shard",
                            "--time-limit=0.5s", status=1)
        self.assertIn("time limit", said)

    def test_a_part_without_multiple_scattering_keeps_nothing(self):
        self.write("b.pov", HEAD + "sphere { 3*z, 1 pigment { rgb 1 } }")
        self.part(1)
        self.assertFalse((self.folder / "kept").exists())

    @needs_exr
    @slow
    def test_each_layer_of_light_is_kept(self):
        self.write("b.pov", self.SKY + "light_source { <2, 3, 2> rgb 1 }")
        self.part(1, "+FE")
        self.assertTrue(self.part(1, "+FE", "--layers"))
        self.assertFalse(self.part(2, "+FE", "--layers"))
        self.assert_whole("+FE", "--layers", name="exr")

    @slow
    def test_another_picture_has_its_own_light(self):
        self.part(1)
        for change in "--tolerance=0.008", "+K1", "--size=200x8", "--cache=none":
            self.assertTrue(self.part(2, change), change)
        self.write("tint.inc", "#declare Tint = rgb 0.5;")
        self.assertTrue(self.part(2))

    def test_a_damaged_file_is_made_again(self):
        self.part(1, "+FN16")
        for damage in (lambda whole: whole[:-9], lambda whole: whole[:-1] + bytes([whole[-1] ^ 1]),
                       lambda whole: whole[:40] + 99 * b"\xff"):
            self.results().write_bytes(damage(self.results().read_bytes()))
            walks = self.part(2, "+FN16")
            self.assertIn("is damaged", self.said)
        self.assertTrue(walks, "the last damage leaves no stage whole")
        self.assertFalse(self.part(2, "+FN16"))
        self.assertNotIn("damaged", self.said)
        self.assert_whole("+FN16")

    def test_a_cache_that_cannot_be_written_is_only_a_warning(self):
        self.write("kept", "a file")
        self.part(1)
        self.assertIn("cannot keep the light for other shards", self.said)

    def test_a_whole_picture_keeps_nothing(self):
        self.tyndall(*JOB, STRIP, "--cache=kept")
        self.assertFalse((self.folder / "kept").exists())


if __name__ == "__main__":
    main()
