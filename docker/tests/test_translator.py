"""Parameters, without a kernel."""

import unittest
from typing import Any

from nbformat.v4 import new_code_cell

from twomode_batch import declarations
from twomode_batch.translator import GoTranslator, ParameterError

CELL = """
import "time"

// The file to read.
var input = "a // b) c" // not a folder
var dim, rank = 1, 2
var (
    tol = 1e-3 // tolerance
    n = 100_000
    seed uint64 = 1
    verbose bool
)
const beta = 2.
var dims = []int{
    16, // small
    32,
}
var names []string
var grid = [][]float64{{1}}
var weights = map[string]float64{"a": 1}
var side bigraph.Side = bigraph.Top
var limit = int64(5)
var third = 1.0 / 3

func helper() {
    var local = 1
}
%%
var inMain = 1
"""


def inject(name: str, value: Any) -> str:
    GoTranslator.inspect(new_code_cell(CELL))
    return GoTranslator.codify({name: value}).removeprefix("// Parameters\n")


class TranslatorTest(unittest.TestCase):
    def test_reads_top_level_declarations(self) -> None:
        declared = declarations.parse(CELL)
        self.assertEqual(" ".join(declared), "input tol n seed verbose beta dims names grid weights side limit third")
        self.assertEqual(declared["input"].default, '"a // b) c"')
        self.assertEqual(declared["input"].help, "The file to read. not a folder")
        self.assertEqual(declared["tol"].help, "tolerance")

    def test_values_take_the_declared_type(self) -> None:
        for name, value, want in [
            ("tol", 1, "var tol float64 = 1"),
            ("tol", "1e-9", "var tol float64 = 1e-9"),
            ("n", "1e6", "var n int = 1000000"),
            ("n", "010", "var n int = 10"),
            ("seed", "18446744073709551615", "var seed uint64 = 18446744073709551615"),
            ("verbose", True, "var verbose bool = true"),
            ("beta", "1.5", "const beta float64 = 1.5"),
            ("limit", 7, "var limit int64 = 7"),
            ("side", "1", "var side bigraph.Side = 1"),
            ("dims", "8, 64", "var dims []int = []int{8, 64}"),
            ("dims", "[8, 64]", "var dims []int = []int{8, 64}"),
            ("dims", 8, "var dims []int = []int{8}"),
            ("dims", "", "var dims []int = []int{}"),
            ("names", '007,"Korea, South"', 'var names []string = []string{"007", "Korea, South"}'),
            ("names", "[no, 1.10]", 'var names []string = []string{"no", "1.10"}'),
            ("grid", [[1], [2.5]], "var grid [][]float64 = [][]float64{[]float64{1}, []float64{2.5}}"),
            ("weights", "{b: 2}", 'var weights map[string]float64 = map[string]float64{"b": 2}'),
            ("input", 'é"\\\n\ufeff\udcff', r'var input string = "é\"\\\n\xef\xbb\xbf\xff"'),
        ]:
            with self.subTest(name=name, value=value):
                self.assertEqual(inject(name, value), want)

    def test_refusals_name_the_cause(self) -> None:
        for name, value, cause in [
            ("inptu", "x", "did you mean 'input'"),
            ("local", 1, "no parameter 'local'"),
            ("n", "1.5", "not a whole number"),
            ("n", "1; panic(0)", "not a number"),
            ("n", None, "not a number"),
            ("tol", "nan", "not finite"),
            ("tol", "1e999", "not finite"),
            ("verbose", "maybe", "neither true nor false"),
            ("input", 7, "put it in quotes"),
            ("dims", "[1, 2", "not a YAML list"),
            ("names", "a\nb", "not a list"),
            ("weights", "3", "not a mapping"),
            ("third", 1, "var third TYPE"),
        ]:
            with self.subTest(name=name, value=value), self.assertRaisesRegex(ParameterError, cause):
                inject(name, value)

    def test_a_notebook_without_parameters_takes_none(self) -> None:
        inject("n", 1)
        with self.assertRaisesRegex(ParameterError, "tagged `parameters`"):
            GoTranslator.codify({"n": 1})
