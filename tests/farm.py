"""The scripts of a farm, and its calls of sbatch. slurm.sh runs those on a real Slurm."""

import os
import signal
import subprocess
import sys
from unittest import mock

from shards import JOB, SCENE, ShardTest
from support import main

# It notes its arguments and script, and runs the script at once, unless SKIP names the step. As in
# Slurm, a merge that is cancelled gives the status 0.
SBATCH = f"""#!{sys.executable}
import os, re, subprocess, sys, time
script = sys.stdin.read()
array = re.search(r"--array=1-([0-9]+)(.*)", script)
with open("calls", "a") as calls:
    print(*sys.argv[1:], *(name for name in os.environ if name.startswith("SBATCH_")),
          *([f"[{{array[0]}}]"] if array else []), file=calls)
print(os.environ.get("ANSWER", "77"), flush=True)
if "STALL" in os.environ and "--wait" in sys.argv:
    time.sleep(60)
for step in map(str, range(1, int(array[1]) + 1) if array else ["merge"]):
    if not re.fullmatch(os.environ.get("SKIP", ""), step):
        subprocess.run(["bash"], input=script, text=True,
                       env={{**os.environ, "SLURM_ARRAY_TASK_ID": step}})
"""


class Farm(ShardTest):
    NAME = "it's $(touch ran) `touch ran` \"%j\" \\ é\n#SBATCH --bad; *"

    def test_the_scripts_render_any_name(self):
        self.write(f"{self.NAME}.pov", SCENE)
        words = [f"{self.NAME}.pov", "--size=100x70", "+FP16"]
        scripts = self.tyndall("farm", *words, "--shards", 2, "--dry-run").split("#!/bin/bash")[1:]
        self.assertIn("#SBATCH --array=1-2\n", scripts[0])
        self.assertIn("#SBATCH --requeue\n", scripts[0])
        self.assertNotIn("\n#SBATCH --bad", "".join(scripts))
        (self.folder / f"{self.NAME}.ppm.parts").mkdir()
        for task, script in (("1", scripts[0]), ("2", scripts[0]), ("", scripts[1])):
            subprocess.run(["bash"], input=script, text=True, check=True, cwd=self.folder.parent,
                           env={**os.environ, "SLURM_ARRAY_TASK_ID": task})
        self.tyndall(*words, "+Owhole")
        self.assert_same("whole.ppm", f"{self.NAME}.ppm")
        self.assertFalse([name for name in self.files() if name.endswith(("ran", ".shard"))])

    def test_a_killed_task_requeues_itself_alone(self):
        self.write("killed", "#!/bin/sh\nexit 137\n").chmod(0o755)
        script = self.tyndall("farm", *JOB, "--dry-run").split("#!/bin/bash")[1]
        script = script.replace("\nstatus=0", "\ntyndall=./killed; scontrol() { echo $*; false; }")
        (self.folder / "b.png.parts").mkdir()
        task = {"SLURM_JOB_ID": "70", "SLURM_ARRAY_JOB_ID": "70", "SLURM_ARRAY_TASK_ID": "16"}
        ended = subprocess.run(["bash"], input=script, text=True, env={**os.environ, **task})
        self.assertEqual(ended.returncode, 137)
        self.assertIn("requeue 70_16\n", (self.folder / "b.png.parts/16.log").read_text())


class Submission(ShardTest):
    def setUp(self):
        super().setUp()
        self.write("bin/sbatch", SBATCH).chmod(0o755)
        clean = {name: os.environ[name] for name in os.environ if not name.startswith("SBATCH_")}
        clean["PATH"] = f"{self.folder / 'bin'}:{clean['PATH']}"
        patch = mock.patch.dict(os.environ, clean, clear=True)
        patch.start()
        self.addCleanup(patch.stop)

    def farm(self, *arguments, status=0, **variables):
        with mock.patch.dict(os.environ, variables):
            return self.tyndall("farm", "a.pov", "--size=8x6", *arguments, status=status)

    def calls(self, words, *arguments, **variables):
        """What sbatch gets for the array and for the merge, without what it always gets."""
        calls = self.write("calls", "")
        self.farm(*(f"--sbatch={word}" for word in words.split()), *arguments, **variables,
                  SKIP=".*")
        return [line.removeprefix("--parsable").replace(" --dependency=afterok:77", "").strip()
                for line in calls.read_text().splitlines()]

    def test_the_merge_waits_for_the_array(self):
        self.assertEqual(self.farm("--shards=2", "--sbatch=-plong", "--wait", "+KFF2",
                                   ANSWER="3 jobs are queued\n77;far"), "render 77\nmerge 77\n")
        self.assertEqual((self.folder / "calls").read_text(),
                         "--parsable -plong [--array=1-2]\n"
                         "--parsable -plong --dependency=afterok:77 --clusters=far --wait\n")
        self.assertEqual([self.size("a1.png"), self.size("a2.png")], 2 * [(8, 6)])

    def test_nothing_is_queued_without_sbatch_or_a_scene(self):
        self.assertIn("did not take the job", self.farm(status=1, ANSWER="", SKIP=".*"))
        self.assertIn("cannot run sbatch", self.farm(status=1, PATH="none"))
        self.assertIn("none.pov", self.tyndall("farm", "none.pov", status=1))
        self.assertFalse((self.folder / "a.png.parts").exists())

    def test_nothing_is_queued_that_would_replace_a_users_file(self):
        self.tyndall("a.pov", "--size=2x2", "+Owood")
        self.write("wood.pov", 'sky_sphere { pigment { image_map { png "wood.png" } } }')
        self.assertIn("this run reads", self.tyndall("farm", "wood.pov", status=1))
        self.write("x3.png", "mine")
        self.write("job.ini", "+Ox +KFF3")
        self.assertIn("--allow-write", self.farm("job.ini", status=1))
        (self.folder / "a.png.parts").mkdir()
        (self.folder / "a.png.parts/1.log").symlink_to("../x3.png")
        self.assertIn("no links", self.farm(status=1))
        self.assertNotIn("calls", self.files())

    def test_waiting_names_the_parts_that_failed(self):
        self.write("a.pov", '#if (mod(frame_number, 3) != 1) #error "broken" #end')
        said = self.farm("+KFF5", "--wait", status=1)
        self.assertIn("parts 2 to 3 of 5 did not finish; see './a.png.parts/2.log' to '3.log'",
                      said)
        self.assertIn("part 5 of 5 did not finish; see './a.png.parts/5.log'", said)
        self.assertNotRegex(said, "parts? [14]")
        self.assertIn("broken", (self.folder / "a.png.parts/5.log").read_text())

    def test_waiting_is_not_misled_by_an_earlier_run(self):
        self.farm("--shards=2", "--wait")
        self.assertIn("merge.log", self.farm("--shards=2", "--wait", status=1, SKIP="merge"))
        old = self.write("a.png", "old")
        for skipped, reason in (("2", "part 2 of 2"), (".*", "parts 1 to 2 of 2")):
            self.assertIn(reason, self.farm("--shards=2", "--wait", status=1, SKIP=skipped))
            self.assertEqual(old.read_text(), "old")

    def test_an_interrupt_ends_the_wait(self):
        with mock.patch.dict(os.environ, SKIP=".*", STALL="1"):
            child = self.start("farm", "a.pov", "--wait", stdout=subprocess.PIPE)
        with child.stdout:
            self.assertEqual([child.stdout.readline() for _ in range(2)],
                             [b"render 77\n", b"merge 77\n"])
            self.wait_until(lambda: child.send_signal(signal.SIGINT) or child.poll() is not None)
        self.assertEqual(child.returncode, 130)

    def test_an_array_sets_the_shards_and_the_throttle(self):
        for words in ("--array=1-4%2", "--arr=1-4%2", "-a1-4%2", "-a1-9 -Qa1-4%2"):
            with self.subTest(words):
                self.assertEqual(self.calls(words), ["[--array=1-4%2]", ""])
        self.assertEqual(self.calls("", SBATCH_ARRAY_INX="1-4%2"), ["[--array=1-4%2]", ""])
        self.assertEqual(self.calls("-a1-4", SBATCH_ARRAY_INX="7"), ["[--array=1-4]", ""])
        self.assertEqual(self.calls("-a1-4%2", "--shards=4", "+KFF3"), ["[--array=1-3%2]", ""])

    def test_each_option_goes_to_the_jobs_that_it_suits(self):
        for words, array, merge in (
            ("--quiet --qui -Q -HQv", "-H -v", "-H -v"),
            ("-pQa -JW --comment=a --qos=q", *2 * ["-pQa -JW --comment=a --qos=q"]),
            ("--wait-all-nodes=1 --verbose", *2 * ["--wait-all-nodes=1 --verbose"]),
            ("--dep=afterok:5 -dsingleton", "--dep=afterok:5 -dsingleton", ""),
            ("--kill-on-invalid-dep=no", "--kill-on-invalid-dep=no", ""),
        ):
            with self.subTest(words):
                self.assertEqual(self.calls(words), [f"{array} [--array=1-16]", merge])

    def test_the_wait_of_sbatch_is_that_of_the_farm(self):
        for words, variables in ((["--sbatch=--wait"], {}), (["--sbatch=-W"], {}),
                                 ([], {"SBATCH_WAIT": "1"})):
            calls = self.write("calls", "")
            self.assertIn("was not made", self.farm(*words, status=1, SKIP=".*", **variables))
            self.assertEqual(calls.read_text(), "--parsable [--array=1-16]\n"
                             "--parsable --dependency=afterok:77 --wait\n")
        self.assertEqual(self.calls("", SBATCH_WAIT="0"), ["[--array=1-16]", ""])

    def test_options_that_cannot_work_are_refused_by_name(self):
        for word, name in {
            "--array=1-3": "--array=1-3", "-a0-4": "--array=0-4", "-a1-4:2": "--array=1-4:2",
            "-a1,4": "--array=1,4", "-a1-4%": "--array=1-4%", "-a": "--array=",
            "--test": "--test-only", "--wrap=true": "--wrap", "-vV": "--version", "-h": "--help",
            "--usage": "--usage", "--": "--sbatch=--",
        }.items():
            with self.subTest(word):
                self.assertIn(name, self.farm("--shards=4", f"--sbatch={word}", status=2))
        self.assertIn("SBATCH_ARRAY_INX=2", self.farm(status=2, SBATCH_ARRAY_INX="2"))
        self.assertNotIn("calls", self.files())


if __name__ == "__main__":
    main()
