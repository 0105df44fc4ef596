"""The scripts of a farm, and its calls of sbatch. slurm.sh runs those on a real Slurm."""

import os
import subprocess

from shards import JOB, SCENE, ShardTest
from support import main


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

    def test_the_merge_waits_for_the_array(self):
        self.write("bin/sbatch", '#!/bin/sh\necho "$*" >>calls\necho "77;cluster"\n').chmod(0o755)
        self.addCleanup(os.environ.__setitem__, "PATH", os.environ["PATH"])
        os.environ["PATH"] = str(self.folder / "bin")
        self.assertEqual(self.tyndall("farm", *JOB, "--sbatch=-plong", "--wait"),
                         "render 77\nmerge 77\n")
        self.assertEqual((self.folder / "calls").read_text(),
                         "--parsable -plong\n--parsable -plong --dependency=afterok:77 --wait\n")
        (self.folder / "bin/sbatch").unlink()
        self.assertIn("cannot run sbatch", self.tyndall("farm", *JOB, status=1))
        self.assertIn("none.pov", self.tyndall("farm", "none.pov", status=1))


if __name__ == "__main__":
    main()
