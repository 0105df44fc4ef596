"""Working on a scene: progress, the preview, watching, comparing, and the library's example."""

import base64
import os
import pty
import re
import signal
import subprocess

from harness import ROOT
from support import FLAT, HEAD, TINY, TYNDALL, CommandTest, main


class Terminal(CommandTest):
    def screen(self, *arguments, term="xterm"):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        subprocess.run([TYNDALL, "a.pov", *arguments], cwd=self.folder, stderr=terminal,
                       check=True, env={**os.environ, "TERM": term})
        os.write(terminal, b"END")
        os.close(terminal)
        shown = b""
        while not shown.endswith(b"END"):
            shown += os.read(screen, 4096)
        return shown.decode().removesuffix("END")

    def test_progress_names_the_frame_and_the_pass(self):
        self.assertRegex(self.screen(TINY, "+KFF2"),
                         r"(?s)frame 2: trace +\[#+\] 100%.*frame 2: Wrote a2\.png")
        self.assertEqual(self.screen(TINY, "-V") + self.screen(TINY, term="dumb"), "")

    def test_half_blocks_show_the_colour_and_stay(self):
        line = 4 * "\033[38;2;188;124;7;48;2;188;124;7m\u2580" + "\033[0m\r\n"
        self.assertTrue(self.screen("--size=4x4", "+D").endswith(2 * line))

    def test_kitty_gets_the_pixels(self):
        shown = self.screen(TINY, "--preview", term="xterm-kitty")
        keys, data = re.findall("\033_G(.*?);(.*?)\033", shown)[-1]
        self.assertLessEqual({"a=T", "f=24", "s=4", "v=3", "m=0"}, set(keys.split(",")))
        self.assertEqual(base64.b64decode(data), 12 * bytes([188, 124, 7]))


class Watch(CommandTest):
    def save(self, name, text):
        """As editors do: by renaming."""
        rounds = self.log.read_text().count("Watching")
        self.write("new", text).rename(self.folder / name)
        self.wait_until(lambda: self.log.read_text().count("Watching") > rounds)
        return list((self.folder / "b.ppm").read_bytes()[-3:])

    def test_every_save_is_rendered_and_errors_are_survived(self):
        self.write("b.pov", HEAD + '#fopen F "own.inc" write #write (F, "#local A = 1;") #fclose F'
                   '#include "own.inc" #include "sky.inc"')
        child = self.start("b.pov", TINY, "+FP", "--watch")
        self.wait_until(lambda: "Watching" in self.log.read_text())
        self.assertRegex(self.log.read_text(), "error.*sky.inc")
        self.assertEqual(self.save("sky.inc", "background { red 1 }"), [255, 0, 0])
        self.assertEqual(self.save("sky.inc", "background { rde 1 }"), [255, 0, 0])
        self.write("sky.inc", '#debug "stuck" #while (1) #end')
        self.wait_until(lambda: "stuck" in self.log.read_text())
        self.assertEqual(self.save("b.pov", FLAT), [188, 124, 7])
        child.send_signal(signal.SIGINT)
        self.assertEqual(child.wait(), 130)
        self.assertEqual(re.findall(r"(draft: )?Wrote", self.log.read_text()), 2 * ["draft: ", ""])


class Compare(CommandTest):
    def test_the_error_and_the_picture(self):
        self.write("a.ppm", b"P6 2 1 255\n" + bytes([0, 0, 0, 10, 20, 30]))
        self.write("b.ppm", b"P6 2 1 255\n" + bytes([0, 0, 0, 10, 23, 26]))
        self.assertEqual(self.tyndall("compare", "a.ppm", "b.ppm", "--output=d.ppm", "--gain=10"),
                         f"rms {(25 / 6) ** 0.5 / 255:.6f}\nmax {4 / 255:.6f}\ndiffering 1 of 2\n")
        self.assertEqual(list((self.folder / "d.ppm").read_bytes()[-6:]), [0, 0, 0, 0, 30, 40])
        self.tyndall("compare", "a.ppm", "b.ppm", "--limit=0.008", status=1)
        self.tyndall("compare", "a.ppm", "b.ppm", "--limit=0.009")
        self.assertEqual(self.size("difference.png"), (2, 1))

    def test_mistakes_are_named(self):
        self.tyndall("a.pov", TINY)
        self.tyndall("a.pov", "--size=2x2", "+Ob")
        self.assertIn("4x3, but", self.tyndall("compare", "a.png", "b.png", status=1))
        self.assertIn("a.pov", self.tyndall("compare", "a.png", "a.pov", status=1))
        self.assertIn("reads", self.tyndall("compare", "a.png", "b.png", "+Ob", status=1))
        self.assertIn("the form is", self.tyndall("compare", "a.png", status=2))


class Library(CommandTest):
    def test_the_example_shows_a_blue_zenith_that_darkens(self):
        said = subprocess.check_output([TYNDALL.parent / "examples/sky", TYNDALL.parent / "stdlib"],
                                       text=True, stderr=subprocess.DEVNULL)
        noon, later, dusk = ([float(v) for v in line.split()[-3:]] for line in said.splitlines())
        self.assertTrue(noon[0] < noon[1] < noon[2] > later[2] > dusk[2] > 0, said)

    def test_only_the_header_is_exported(self):
        declared = re.findall(r"^\w.*?\b(tyndall_\w+)\((?!void \*)",
                              (ROOT / "include/tyndall.h").read_text(), re.M)
        listing = subprocess.check_output(["nm", "-D", TYNDALL.parent / "libtyndall.so.0"],
                                          text=True)
        self.assertEqual(set(re.findall(r" [TDBR] (\w+)", listing)), set(declared))


if __name__ == "__main__":
    main()
