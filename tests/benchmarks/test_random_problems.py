import pytest

from benchmarks.cli import build_parser
from benchmarks.problems import PROBLEMS, SHAPE_PATTERN, load_problem
from benchmarks.random_problems import MAX_ELEMENT_COUNT, draw_problem_names


def test_drawn_names_are_shapes_of_bounded_size():
    for name in draw_problem_names(seed=0, count=2000):
        shape = SHAPE_PATTERN.fullmatch(name)
        assert int(shape["n"]) * int(shape["p"]) <= MAX_ELEMENT_COUNT


def test_seed_selects_the_problems():
    def parse_problems(*argv):
        return build_parser().parse_args(argv).problems

    assert parse_problems() == list(PROBLEMS)
    assert parse_problems("--random-problems", "1") == draw_problem_names(1, 30)
    assert parse_problems("--random-problems", "2") != draw_problem_names(1, 30)
    with pytest.raises(SystemExit):
        parse_problems("--random-problems", "-1")


def test_simulated_spectra_have_the_requested_shape():
    X, y = load_problem("spectra-30x80")
    assert X.shape == (30, 80) and y.shape == (30,)
