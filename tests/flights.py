"""Frames that take over the light of their key frame, where only the camera moves."""

import re
import subprocess

from harness import difference, read_png
from support import HEAD, SANITIZED, TYNDALL, CommandTest, main, slow

SIZE = "--size=24x14" if SANITIZED else "--size=96x54"

# The camera moves by `Far` metres and turns a little. The cloud is 5.5 km away.
FLIGHT = HEAD + """#include "atmosphere.inc" #include "clouds.inc"
    #ifndef (Far) #declare Far = 60; #end
    #ifndef (Drift) #declare Drift = 0; #end
    camera { location <Far*clock, 900, 0> right x*16/9 angle 42 look_at <150*clock, 1900, 5500> }
    Sun(Elevation = 22, Azimuth = 50) Earth()
    Cumulus(<0, 1200, 5500>, Width = 3400, Seed = 7, Wind = Drift*x, Growth = 0)
    """

PUFF = HEAD + """
    camera { location <0.05*clock, 0, -4> angle 45 }
    light_source { <1, 1, -1>*1e4 rgb 1 parallel point_at 0 }
    sphere { 0, 1 hollow pigment { rgbt 1 }
      interior { media { physical scattering { 1, rgb 3 } density { bozo } } } }
    """

MIRROR = "plane { y, -1.2 pigment { rgb 0.1 } finish { reflection 0.8 } }"


class FlightTest(CommandTest):
    def counts(self, name, *switches, size=SIZE):
        """Renders b.pov, and returns one row of --stats for each frame."""
        said = self.tyndall("b.pov", size, "+FN16", "--stats", *switches)
        frames = said.split("peak memory")[:-1]
        return [sum(map(int, re.findall(rf"  {name}  +(\d+)$", frame, re.M))) for frame in frames]

    def borrowers(self, *switches):
        return [count > 0 for count in
                self.counts("walks of the key frame", *switches, size="--size=16x12")]

    def picture(self, name):
        return (self.folder / name).read_bytes()


class Sharing(FlightTest):
    def test_every_eighth_frame_starts_afresh(self):
        self.write("b.pov", PUFF)
        self.assertEqual(self.borrowers("+KFI3", "+KFF12", "+SF9", "--tolerance=0.03"),
                         [True, True, False, True])

    def test_a_world_that_changes_shares_nothing(self):
        self.write("b.pov", PUFF.replace("bozo", "bozo translate 0.01*clock"))
        self.assertEqual(self.borrowers("+KFF2", "--tolerance=0.03"), [False, False])

    def test_a_camera_that_has_gone_far_takes_nothing(self):
        self.write("b.pov", PUFF.replace("0.05*clock", "clock"))
        self.assertEqual(self.borrowers("+KFF2", "--tolerance=0.03"), [False, False])

    @slow
    def test_drifting_clouds_share_nothing(self):
        self.write("b.pov", FLIGHT)
        self.assertEqual(self.borrowers("+KFF2", "Declare=Drift=5"), [False, False])

    @slow
    def test_later_frames_take_under_half_the_walks_and_shadow_maps(self):
        self.write("b.pov", FLIGHT)
        for name in "walks", "deep shadow map pages":
            first, *later = self.counts(name, "+KFF3")
            self.assertLess(max(later), first / 2, name)


class Accuracy(FlightTest):
    def check(self, scene, *switches):
        """A frame is as near to a finer picture as a still at its place is, within a quarter."""
        self.write("b.pov", scene)
        self.assertGreater(self.counts("walks of the key frame", "+KFF2", *switches)[1], 0)
        still, fine = (read_png(self.render("b.pov", SIZE, "+FN16", "+K1", *switches, *more))
                       for more in ([], ["--tolerance=0.002"]))
        self.assertLess(difference(read_png(self.folder / "b2.png"), fine),
                        1.25 * difference(still, fine))

    @slow
    def test_a_cloud_whose_direction_has_turned_by_two_degrees(self):
        self.check(FLIGHT, "Declare=Far=200")

    @slow
    def test_a_puff_over_a_mirror(self):
        self.check(PUFF.replace("0.05*clock", "0.1*clock") + MIRROR)


class SameBytes(FlightTest):
    JOB = "b.pov", SIZE, "+FN16", "+KFF3", "--cache=none"

    def test_a_frame_alone_and_in_shards_equals_that_of_the_whole_run(self):
        self.write("b.pov", PUFF + MIRROR if SANITIZED else FLIGHT)
        self.tyndall(*self.JOB, "--threads=2")
        whole = self.picture("b3.png")
        self.tyndall(*self.JOB, "+SF3", "--threads=3", "+Oalone.png")
        self.assertTrue(self.picture("alone3.png") == whole)
        for part in 1, 2:
            self.tyndall(*self.JOB, "+SF3", f"--shard={part}/2", f"+O{part}.shard")
        self.tyndall("merge", "1.shard", "2.shard", "+Omerged.png")
        self.assertTrue(self.picture("merged3.png") == whole)

    def test_a_piped_scene_is_read_again_as_its_key_frame(self):
        self.write("b.pov", PUFF)
        self.tyndall(*self.JOB, "+EF2")
        subprocess.run([TYNDALL, "-", *self.JOB[1:], "+SF2", "+EF2", "+Opiped.png"],
                       cwd=self.folder, check=True, input=PUFF.encode(), capture_output=True)
        self.assertTrue(self.picture("piped2.png") == self.picture("b2.png"))

    def test_reading_the_key_frame_again_prints_and_writes_nothing(self):
        self.write("b.pov", PUFF + """#debug concat("frame ", str(frame_number, 0, 0), "\\n")
            #if (frame_number = 1) #fopen Log "log.txt" write #fclose Log #end""")
        self.assertEqual(self.tyndall(*self.JOB, "+SF2", "+EF2", "+Oalone.png"), "frame 2\n")
        self.assertNotIn("log.txt", self.files())
        self.tyndall(*self.JOB, "+EF2")
        self.assertTrue(self.picture("alone2.png") == self.picture("b2.png"))


if __name__ == "__main__":
    main()
