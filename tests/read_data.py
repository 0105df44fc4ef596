"""Tables for #read, as people save them."""

from support import HEAD, CommandTest, main


class Tables(CommandTest):
    def read(self, table, names="A, B", status=0):
        """The values that a loop sees, pass after pass."""
        self.write("table.txt", table)
        shown = "".join(f'str({name}, 0, 2), " ", ' for name in names.split(", "))
        self.write("read.pov", HEAD + f"""#fopen F "table.txt" read
            #while (defined(F)) #read (F, {names}) #debug concat("=", {shown} "\\n") #end""")
        self.said = self.tyndall("read.pov", "--check", status=status)
        return [float(word) for line in self.said.splitlines() if line.startswith("=")
                for word in line[1:].split()]

    def assert_refused(self, table, place, reason, names="A, B"):
        self.read(table, names, status=1)
        self.assertRegex(self.said, f"table.txt:{place}: error: .*{reason}")

    def test_every_separator_and_line_end(self):
        for separator in (",", ";", "\t", " ", ", ", ",\t", " ; "):
            for end in ("\n", "\r\n", "\r", "\n\n"):
                table = f"\ufeff1{separator}2.5{end}-3{separator}4{end}"
                self.assertEqual(self.read(table), [1, 2.5, -3, 4], repr(table))
                self.assertNotIn("warning", self.said)

    def test_a_last_separator_gives_one_more_pass_as_in_povray(self):
        for table in ("1,2,\n3,4,\n", "1,2;\n3,4;\n", "1,\n2,3,\n4,"):
            self.assertEqual(self.read(table), [1, 2, 3, 4, 3, 4])
            self.assertNotIn("warning", self.said)

    def test_commas_in_vectors_strings_and_comments_are_not_decimal(self):
        self.write("table.txt", '"1,5"\t<1,2,3>\t4 // 1,5\n')
        self.write("read.pov", HEAD + """#fopen F "table.txt" read #read (F, S, V, N)
            #debug concat(S, " ", vstr(3, V * N, " ", 0, 0))""")
        self.assertIn("1,5 4 8 12", self.tyndall("read.pov", "--check"))

    def test_decimal_commas_are_refused(self):
        for table, place in (("1,5\t2,5\n", "1:2"), ("1;2,5\n", "1:4"), ("1,5 -2,5\n", "1:2"),
                             ("1\t2\n3,5\n", "2:2"), ("3,5\n1\t2\n", "1:2"),
                             ("1,234.5\t2\n", "1:2"), ("<1,5\t2,5>\n", "1:3")):
            self.assert_refused(table, place, "decimal comma")
        self.assert_refused("1\n-2,5\n3\n", "2:3", "decimal comma", "A")
        self.assertEqual(self.read("1,5,\n2,5", "A"), [1, 5, 2, 5])

    def test_a_short_row_is_refused(self):
        for table in ("1,2,\n3", "1,2,\n3,\n", "1\t2\r\n3\t\r\n", "1;2\n3\n4;5\n6\n"):
            self.assert_refused(table, "2:1", "short: it has 1 of the 2")

    def test_outside_a_loop_the_last_values_are_optional(self):
        self.write("table.txt", "1")
        self.write("read.pov", HEAD + """#declare B = 7; #fopen F "table.txt" read #read (F, A, B)
            #debug concat("sum ", str(A + B, 0, 0))""")
        said = self.tyndall("read.pov", "--check")
        self.assertIn("sum 8", said)
        self.assertRegex(said, r"read.pov:3:\d+: warning: .*'table.txt' is short")

    def test_other_faults_are_named(self):
        self.assert_refused("1;;2\n", "1:3", "a value is missing")
        self.assert_refused("height,density\n1,2\n", "1:1", "heading")
        self.assert_refused("2024-01-02,3\n", "1:5", "date")


if __name__ == "__main__":
    main()
