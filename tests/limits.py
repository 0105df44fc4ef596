"""Work that could outlast a limit: fluids under the time limit, and sums with too many terms."""

from support import HEAD, TINY, CommandTest, main

SOURCE = "source { sphere { 0.5, 0.3 } }"


class Fluids(CommandTest):
    def test_the_time_limit_ends_every_long_stage(self):
        # Each would take many seconds. One second is ten times the limit.
        for stage, fluid in {
            "most cells": f"0, 1 resolution 322 {SOURCE}",
            "flat": "0, <1, 0.0005, 1> resolution 4096 source { box { 0, 1 } }",
            "sources": "0, <1, 0.0005, 1> resolution 4096 " + 9 * "source { box { 0, 1 } }",
            "obstacles": f"0, 1 resolution 322 {SOURCE}" + 999 * "obstacle { sphere { 0, 0.1 } }",
            "bubbles": f"0, 1 resolution 48 {SOURCE} bubbles {{ count 10000 radius 9 velocity x }}",
        }.items():
            with self.subTest(stage):
                self.write("b.pov", HEAD + f"#declare D = density {{ fluid {{ {fluid} "
                           "time 50 buoyancy 1 } }")
                said = self.tyndall("b.pov", TINY, "--time-limit=0.1", "--cache=kept",
                                    "--max-memory=1T", status=1, seconds=1)
                self.assertRegex(said, r"b.pov:3:\d+: error: the time limit of 0.1 s has passed")
                self.assertEqual(self.files(), ["a.pov", "b.pov"])


LIGHT = "light_source { -9 * z, 1 }"
USES = {
    "call": "#declare A = F(1, 2, 3);",
    "image": "height_field { function 9, 9 { F(x, y, z) } }",
    "pigment": "plane { z, 4 pigment { function { F(x, y, z) } } }",
    "normal": "plane { z, 4 pigment { rgb 1 } normal { function { F(x, y, z) } } }",
    "density": "box { <-9, -9, 1>, 9 hollow pigment { rgbt 1 } interior { media {"
               "scattering { 1, 0.1 } density { function { F(x, y, z) } } } } }",
    "isosurface": "isosurface { function { 2 - z + F(x, y, z) } contained_by { box { -3, 3 } }"
                  "translate 4 * z pigment { rgb 1 } }",
}


class Sums(CommandTest):
    def value(self, function, argument):
        self.write("b.pov", HEAD + f"#declare F = function(n) {{ {function} }}\n"
                   f"#debug str(F({argument}), 0, 0)")
        return float(self.tyndall("b.pov", "--check"))

    def refusal(self, function, use, *options):
        self.write("b.pov", f"{HEAD}#declare F = function {{\n{function} }}\n{LIGHT} {use}")
        return self.tyndall("b.pov", TINY, *options, status=1, seconds=10)

    def test_too_many_terms_are_refused_wherever_they_are_met(self):
        for name, use in USES.items():
            for function in ("sum(i, 1, 1e13, 1)", "prod(i, 1, 1e13 + x, 1 + y / i)"):
                with self.subTest(name=name, function=function):
                    self.assertRegex(self.refusal(function, use),
                                     r"b.pov:4:1: error: .* from 1 to .* limit of 2\^31 terms")

    def test_each_limit_of_a_range_is_named(self):
        for function, reason in {
            "sum(i, 0, pow(2, 31), 1)": "2^31 terms", "sum(i, 1, exp(999 * x), 1)": "2^31 terms",
            "sum(i, -1e13, x, 1)": "2^31 terms", "sum(i, 1e17, 1e17, 1)": "2^53",
            "sum(i, -1e17 * x, -1e17 * x, 1)": "2^53",
            "select(x, 0, sum(i, 1, 1e13, 1)) > 0": "2^31 terms",
        }.items():
            with self.subTest(function):
                self.assertIn(reason, self.refusal(function, USES["call"]))

    def test_octaves_have_the_same_limit(self):
        self.write("b.pov", HEAD + "#declare R = function { internal(59) }\n"
                   "#declare F = function {\nR(x, y, z, 1, 2, 1e13, 1, 2, 1) }"
                   + USES["isosurface"])
        self.assertRegex(self.tyndall("b.pov", TINY, status=1), r"b.pov:5:1: .*2\^31 terms")

    def test_fewer_terms_meet_the_time_limit(self):
        for name, use in USES.items():
            with self.subTest(name):
                self.assertIn("time limit of 0.1 s", self.refusal(
                    "sum(i, 1, pow(2, 31), sin(i * x) / i / 9)", use, "--time-limit=0.1"))

    def test_a_sum_that_is_not_chosen_is_not_refused(self):
        self.assertEqual(self.value("select(n - 999, sum(i, 1, n, 2), 2 * n)", 1e13), 2e13)
        self.assertEqual(self.value("select(n, 1, 2, sum(i, 1, 1e13, 1))", 0), 2)
        self.assertEqual(self.value("select(n, 1, 2, sum(i, 1, n, i))", 1000), 500500)
        self.assertEqual(self.value("sum(i, 1e13, n, 1) + prod(i, 1e300, n, 5)", -1e13), 1)

    def test_points_that_have_left_a_sum_do_not_run_the_sum_within_it(self):
        # A batch goes on until its last point is done, when the others' i is past their limit.
        def box(function):
            return self.linear(
                "box { <-9, -9, 1>, <9, 9, 5> hollow pigment { rgbt 1 } interior { media {"
                f"emission 0.2 density {{ function {{ {function} / 9 }} }} }} }} }}", TINY).pixels

        nested = box("sum(i, 1, z, sum(j, 1, 1 + 1e13 * (i > z), 1))")
        self.assertGreater(nested[0][0], 0.1)
        for got, expected in zip(nested, box("floor(z)")):
            self.assertAlmostEqual(got[0], expected[0], delta=0.01)


if __name__ == "__main__":
    main()
