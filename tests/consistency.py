"""A picture depends on neither the number of threads nor, beyond rounding, the instruction set."""

from harness import instruction_sets, read_png
from support import BENCH, SANITIZED, TYNDALL, ProgramTest, for_each, main

SIZE = "--size=68x36" if SANITIZED else "--size=136x72"  # Several tiles, some cut by an edge.
LEFT_OUT = ["parse", "lamps", "orbit", "sunset"] if SANITIZED else ["parse"]  # They take minutes.
SCENES = [scene for scene in sorted(BENCH.glob("*.pov")) if scene.stem not in LEFT_OUT]


@for_each(SCENES)
class Threads(ProgramTest):
    def check(self, scene):
        one, two, seven = (self.render(scene, SIZE, "+FN16", "+A", "--threads", count).read_bytes()
                           for count in (1, 2, 7))
        self.assertTrue(one == two, "1 and 2 threads differ")
        self.assertTrue(one == seven, "1 and 7 threads differ")


@for_each(SCENES)
class InstructionSets(ProgramTest):
    def check(self, scene):
        plain, *others = instruction_sets(str(TYNDALL))
        if not others:
            self.skipTest("this processor has one instruction set")
        want = read_png(self.render(scene, SIZE, "--simd", plain)).pixels
        for name in others:
            got = read_png(self.render(scene, SIZE, "--simd", name)).pixels
            worst = max(abs(u - v) for pair in zip(got, want) for u, v in zip(*pair))
            self.assertLessEqual(round(255 * worst), 1, name)


if __name__ == "__main__":
    main()
