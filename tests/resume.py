"""Nothing is lost to an interrupt, a kill or a full disk."""

import resource
import signal
import subprocess

from support import HEAD, SANITIZED, TYNDALL, CommandTest, main

SCENE = HEAD + """#include "tint.inc"
    camera { location <clock, 2, -4> look_at 0 } light_source { <3, 5, -3> Tint }
    plane { y, -1 pigment { granite } } sphere { 0, 1 pigment { bozo } }"""

# It must last long enough to be interrupted. A sanitizer slows it more than nine samples do.
SLOW = ["b.pov", "--size=320x256", "+A0", "+R1" if SANITIZED else "+R3", "--threads=1"]


class Resume(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("b.pov", SCENE)
        self.write("tint.inc", "#declare Tint = rgb 1;")
        self.old = self.write("b.png", "old")
        self.checkpoint = self.folder / "b.png.checkpoint"
        self.before = self.files()

    def stop_part_way(self, number, status):
        child = self.start(*SLOW, "--checkpoint=0")
        self.wait_until(lambda: self.checkpoint.exists() and self.checkpoint.stat().st_size > 30000)
        child.send_signal(number)
        self.assertEqual(child.wait(), status)
        self.assertEqual(self.old.read_text(), "old")

    def rays(self, *arguments):
        self.said = self.tyndall(*arguments, "--stats")
        words = self.said.split()
        return int(words[words.index("camera") + 2]) if "camera" in words else 0

    def assert_continues(self):
        rest, continued = self.rays(*SLOW, "+C"), self.old.read_bytes()
        self.assertEqual(self.files(), self.before)
        self.assertLess(rest, self.rays(*SLOW))
        self.assertEqual(continued, self.old.read_bytes())

    def test_an_interrupt_saves_what_is_done(self):
        child = self.start(*SLOW)
        draft = self.folder / ".b.png.draft1"
        self.wait_until(lambda: draft.exists() and draft.stat().st_size > 100)
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(), 130)
        self.assertIn("+C", self.log.read_text())
        self.assertEqual(self.files(), sorted(self.before + ["b.png.checkpoint"]))
        self.assertEqual(self.old.read_text(), "old")
        self.assert_continues()

    def test_a_killed_run_continues_even_from_a_torn_checkpoint(self):
        self.stop_part_way(signal.SIGKILL, -signal.SIGKILL)
        self.checkpoint.write_bytes(self.checkpoint.read_bytes()[:-100] + b"torn")
        self.assert_continues()

    def test_the_checkpoint_of_anything_else_is_not_used(self):
        self.stop_part_way(signal.SIGTERM, 143)
        kept = self.checkpoint.read_bytes()
        for words, tint, content, reason in (
            (["+R2"], 1, kept, "changed"), (["+FN16"], 1, kept, "changed"),
            ([], 0.5, kept, "changed"), ([], 1, kept[:40] + b"?" + kept[41:], "damaged"),
            ([], 1, kept[:8] + b"\x09" + kept[9:], "later release"),
        ):
            self.write("tint.inc", f"#declare Tint = rgb {tint};")
            self.checkpoint.write_bytes(content)
            self.assertRegex(self.tyndall(*SLOW, "+WT2", "+C", *words), f"not used.*{reason}")
            self.assertEqual(self.checkpoint.read_bytes(), content)

    def test_another_picture_under_the_same_name_has_a_checkpoint_of_its_own(self):
        self.stop_part_way(signal.SIGTERM, 143)
        kept = self.checkpoint.read_bytes()
        other = [*SLOW, "+R2" if SANITIZED else "+R4", "--checkpoint=0"]
        child = self.start(*other)
        self.wait_until(lambda: any(path.stat().st_size > 10000
                                    for path in self.folder.glob("*.checkpoint-*")))
        child.terminate()
        child.wait()
        self.assertIn("+C would continue", self.tyndall(*other, "+WT2"))
        self.tyndall("b.pov", "--size=130x3", "--checkpoint=0")
        self.assertEqual(self.checkpoint.read_bytes(), kept)
        self.assert_continues()

    def test_a_parse_without_end_is_interrupted(self):
        self.write("b.pov", HEAD + '#debug "in" #while (1) #end')
        child = self.start("b.pov")
        self.wait_until(self.log.read_text)
        child.send_signal(signal.SIGINT)
        self.assertEqual((child.wait(), self.files()), (130, self.before))

    def test_an_animation_skips_the_frames_that_are_done(self):
        child = self.start(*SLOW, "+KFF3")
        self.wait_until((self.folder / "b1.png.progress").exists)
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(), 130)
        frames = [self.folder / f"b{n}.png" for n in (1, 2, 3)]
        made = frames[0].stat().st_mtime_ns
        self.tyndall(*SLOW, "+KFF3", "+C", "+WT2")
        self.assertEqual(frames[0].stat().st_mtime_ns, made)
        self.assertEqual(self.files(), sorted(self.before + [frame.name for frame in frames]))
        continued = [frame.read_bytes() for frame in frames]
        self.tyndall(*SLOW, "+KFF3", "+WT2")
        self.assertEqual([frame.read_bytes() for frame in frames], continued)

    def test_a_draft_of_some_frames_leaves_the_list_of_the_others(self):
        self.write("b.pov", HEAD + '#if (frame_number = 4) #include "late.inc" #end')
        job = ["b.pov", "--size=8x8", "+KFF4"]
        self.tyndall(*job, status=1)
        made = (self.folder / "b3.png").stat().st_mtime_ns
        self.tyndall(*job, "--size=2x2", "+EF1")
        self.write("late.inc", "")
        self.tyndall(*job, "+C")
        self.assertEqual((self.folder / "b3.png").stat().st_mtime_ns, made)
        self.assertEqual(self.size("b1.png"), (8, 8))
        self.assertNotIn("b1.png.progress", self.files())

    def test_a_full_disk_leaves_the_old_picture(self):
        """A limit on the size of files fails a write part of the way, as a full disk does."""
        for name in ("b.png", "b.shard"):
            old = self.write(name, "old")
            done = subprocess.run(
                [TYNDALL, *SLOW, "-A", "--output", name], cwd=self.folder, text=True,
                capture_output=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)))
            self.assertEqual((done.returncode, old.read_text()), (1, "old"))
            self.assertRegex(done.stderr, "error: cannot write.*too large")
        self.assertFalse([name for name in self.files() if "draft" in name])

    def test_an_unwritable_output_is_reported_before_any_work(self):
        self.write("b.pov", HEAD + "#while (1) #end")
        for name, reason in (("no/b.png", "No such"), ("b.pov/b.png", "Not a directory")):
            self.assertIn(reason, self.tyndall("b.pov", "--output", name, status=1, seconds=5))

    def test_version_1_of_the_checkpoint_is_continued(self):
        """Its one tile was painted over, so that it shows whether it was used."""
        self.copy_data("checkpoint-1")
        self.assertEqual(self.tyndall("flat.pov", "+W66", "+H1", "+FP", "+C"), "")
        self.assertEqual((self.folder / "flat.ppm").read_bytes()[-198:],
                         64 * b"old" + 2 * bytes([188, 124, 7]))


if __name__ == "__main__":
    main()
