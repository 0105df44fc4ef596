"""Shows that tools/layers.py catches each kind of fault, on small made-up source trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOL = Path(__file__).resolve().parent.parent / "tools" / "layers.py"


def including(*names):
    return "".join(f'#include "{name}"\n' for name in names)


class Layers(unittest.TestCase):
    def check(self, files, fault):
        """The tool must report just this fault, or none if it is empty."""
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text)
            run = subprocess.run([sys.executable, "-B", TOOL, folder],
                                 capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stderr.strip()), (1 if fault else 0, fault))

    def test_a_layered_tree_passes(self):
        self.check({"render/render.c": including("render/render.h", "render/path/a.h", "config.h"),
                    "render/path/a.c": including("render/scene/b.h", "medium/c.h"),
                    "render/path/a.h": "typedef struct ty_a ty_a;\ntypedef void ty_f(ty_b b);\n",
                    "render/scene/b.h": "struct ty_a {\n    int x;\n};\ntypedef int ty_b;\n",
                    "fluid/one/a.c": including("fluid/two/b.h"),
                    "field/a.c": including("field/b.h"),
                    "field/tape/a.c": including("field/a.h", "field/noise/b.h"),
                    "cli/main.c": including("tyndall.h", "base/spelling.h")}, "")

    def test_forbidden_includes(self):
        for file, target in [
                ("base/a.c", "field/b.h"), ("image/a.c", "optics/b.h"), ("cli/a.c", "base/b.h"),
                ("base/a.c", "tyndall.h"), ("base/a.c", "base/../api/b.h"),
                ("cli/a.c", "base/spelling.c"), ("field/a.c", "field/noise/b.h"),
                ("field/kernels/a.c", "field/patterns/b.h"),
                ("parser/build/a.c", "parser/grammar/b.h"),
                ("geometry/distance/a.c", "geometry/shapes/b.h"),
                ("render/scene/a.c", "render/march/b.h"), ("render/path/a.c", "render/render.h"),
                ("render/scene/a.c", "lexer/b.h"), ("render/surface/a.c", "medium/b.h"),
                ("render/pixel/a.c", "medium/b.h"), ("render/visibility/a.c", "medium/b.h")]:
            with self.subTest(file=file, target=target):
                self.check({file: including(target)}, f"{file}:1: may not include {target}")

    def test_a_part_without_a_row(self):
        self.check({"new/a.c": ""}, "new/a.c: new has no row")
        self.check({"render/new/a.c": ""}, "render/new/a.c: new has no row")
        self.check({"field/new/a.c": ""}, "field/new/a.c: new has no row")
        self.check({"render/new.c": ""}, "render/new.c: new has no row")

    def test_a_cycle_of_subfolders(self):
        self.check({"fluid/a/x.c": including("fluid/b/y.h"),
                    "fluid/b/x.c": including("fluid/c/y.h"),
                    "fluid/c/x.c": including("fluid/a/y.h")},
                   "fluid/: a cycle of includes: a -> b -> c -> a")

    def test_a_cycle_of_modules(self):
        self.check({"render/path/a.c": including("render/path/b.h"),
                    "render/path/b.h": including("render/path/a.h")},
                   "render/path/: a cycle of includes: a -> b -> a")

    def test_a_type_defined_twice(self):
        for text in ["typedef struct {\n    int x;\n} ty_x;\n", "struct ty_x { int x; };",
                     "enum ty_x { A };", "typedef float ty_x[3];", "typedef TY_LIST(ty_y) ty_x;",
                     "typedef ty_y ty_x(void *context);", "typedef void (*ty_x)(int a);"]:
            with self.subTest(text=text):
                self.check({"base/a.h": "typedef int ty_x;", "field/b.c": text},
                           "field/b.c: ty_x is also defined in base/a.h")


if __name__ == "__main__":
    unittest.main()
