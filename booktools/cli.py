"""The command line for maintainers and instructors: `python -m booktools`."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from . import ROOT
from .errors import BookError
from .repository import REPOSITORY_VARIABLE, find_repository

# These load Jupyter and matplotlib, which --help and a usage error do not need.
lazy from .assessments.exam import (
    PAPERS_DIRECTORY_NAME,
    SCHEMES_DIRECTORY_NAME,
    ExamOptions,
    print_exam,
)
lazy from .assessments.quiz import export_quizzes
lazy from .checks.anchors import update_anchor_record
lazy from .export.figures import export_figures
lazy from .export.pdf import build_pdf
lazy from .grading.assign import assign_exercises
lazy from .grading.grader import grade_course
lazy from .grading.sandbox import Sandbox
lazy from .grading.selection import parse_due_date
lazy from .grading.source_notebook import HandoutOptions
lazy from .lms.collect import collect_submissions
lazy from .lms.export import export_course
lazy from .lms.feedback import write_feedback
lazy from .migration import migrate_notebook
lazy from .notebooks.chapters import find_chapter, list_notebook_paths
lazy from .notebooks.execution import refresh_outputs
lazy from .notebooks.setup_cell import needs_wheel
lazy from .notebooks.storage import read_notebook, write_notebook
lazy from .notebooks.transforms import normalize_notebook
lazy from .roster import read_roster
lazy from .site import build_site
lazy from .slides.export import export_decks, list_stale_handouts, write_handouts
lazy from .web.bundle import write_bundle


def main(argv: Sequence[str]) -> int:
    """Run the subcommand in `argv`, and return the exit status."""
    arguments = build_parser().parse_args(argv)
    try:
        arguments.run(arguments)
    except (BookError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 130
    return 0


def run_build(_arguments: argparse.Namespace) -> None:
    """Build the site, executing each notebook whose outputs are not cached."""
    build_site(ROOT)


def run_outputs(arguments: argparse.Namespace) -> None:
    """Execute notebooks, and store their text outputs."""
    for path in arguments.paths or list_notebook_paths():
        if not path.is_file():
            raise BookError(f"There is no notebook {path}.")
        notebook = migrate_notebook(read_notebook(path))
        write_notebook(refresh_outputs(notebook), path)
        print(f"Stored the outputs of {path.name}")
    update_anchor_record()


def run_address(_arguments: argparse.Namespace) -> None:
    """Write the repository's URL into the notebooks, for Colab."""
    repository = find_repository(ROOT)
    if repository is None:
        raise BookError(
            f"No repository URL is known. Set {REPOSITORY_VARIABLE}, "
            "or add a git remote named origin."
        )
    pip_url = repository.pip_url
    for path in list_notebook_paths():
        write_notebook(normalize_notebook(read_notebook(path), pip_url), path)
    print(f"The notebooks now install from {pip_url}. Commit and push them.")


def run_assign(arguments: argparse.Namespace) -> None:
    """Add an assignment to a new or existing course, and write its handouts."""
    repository = find_repository(ROOT)
    options = HandoutOptions(
        pip_url=repository.pip_url if repository else None,
        due=None if arguments.due is None else parse_due_date(arguments.due),
        show_checks=arguments.show_checks,
        show_hints=arguments.show_hints,
    )
    roster = read_roster(arguments.roster) if arguments.roster else None
    for assignment in assign_exercises(
        arguments.items, arguments.out, options, arguments.name, roster
    ):
        numbers = ", ".join(exercise.number for exercise in assignment.exercises)
        print(f"{assignment.name} has Exercises {numbers}.")
        for name in assignment.list_handout_files():
            print(f"It reads {name}, which is handed out with it.")
        if needs_wheel(assignment.notebook):
            print("It installs regtools from the .whl file that is handed out with it.")
    what = "each student their own directory" if roster else "the files"
    print(f"Hand out {what} in {arguments.out / 'release'}, and nothing else.")


def run_collect(arguments: argparse.Namespace) -> None:
    """Copy each student's latest attempt from a bulk download into a course."""
    report = collect_submissions(
        arguments.course, arguments.source, arguments.roster, arguments.name
    )
    print(report.format())
    if not report.outcomes:
        raise BookError(f"Nothing in {arguments.source} was collected.")


def run_grade(arguments: argparse.Namespace) -> None:
    """Grade a course's new submissions, and write all its grades as CSV."""
    for option in "timeout", "jobs":
        value = getattr(arguments, option)
        if value is not None and value < 1:
            raise BookError(f"--{option} must be at least 1; got {value}.")
    report = grade_course(
        arguments.course,
        arguments.timeout,
        sandbox=Sandbox(enabled=not arguments.no_sandbox),
        job_count=arguments.jobs,
    )
    counts = Counter((grade.assignment, grade.status) for grade in report.grades)
    for (name, status), count in sorted(counts.items()):
        print(f"{name}: {count} {status}")
    print(f"Wrote {report.csv_path} and {report.exercise_csv_path.name}")
    if report.errors:
        raise BookError("\n".join(report.errors))


def run_feedback(arguments: argparse.Namespace) -> None:
    """Write a page for each student, with the current marks and comments."""
    paths = write_feedback(arguments.course, arguments.name)
    print(f"Wrote {len(paths)} pages to {arguments.course / 'feedback'}")


def run_export(arguments: argparse.Namespace) -> None:
    """Write final marks for Canvas or Moodle, or an autograder for Gradescope."""
    for file in export_course(
        arguments.course, arguments.format, arguments.name, arguments.out
    ):
        print(f"Wrote {file.path}", *file.notes, sep="\n  ")


def run_quiz(arguments: argparse.Namespace) -> None:
    """Export multiple-choice questions and drills, for Canvas or Moodle."""
    for result in export_quizzes(
        arguments.items,
        arguments.format,
        arguments.out,
        variant_count=arguments.variants,
        seed=arguments.seed,
    ):
        print(result.describe(), *result.quiz.notes, sep="\n  ")


def run_exam(arguments: argparse.Namespace) -> None:
    """Print an assignment as an exam in several variants, with marking schemes."""
    options = ExamOptions(
        variant_count=arguments.variants,
        title=arguments.title,
        paper_size=arguments.paper,
        omit_computer_exercises=arguments.omit_computer,
    )
    exam = print_exam(arguments.course, arguments.name, arguments.out, options)
    for note in exam.notes:
        print(note)
    print(f"Wrote the marking schemes to {arguments.out / SCHEMES_DIRECTORY_NAME}")
    print(f"Hand out {arguments.out / PAPERS_DIRECTORY_NAME}, and nothing else.")


def run_figures(arguments: argparse.Namespace) -> None:
    """Export the figures as PNG files."""
    paths = sorted(set(map(find_chapter, arguments.chapters))) or list_notebook_paths()
    figure_count = export_figures(paths, arguments.out, all_frames=arguments.frames)
    print(f"Wrote {figure_count} figures to {arguments.out}")


def run_slides(arguments: argparse.Namespace) -> None:
    """Write lecture slides that work offline, and their PDF handouts."""
    decks = export_decks(arguments.decks, arguments.out)
    for deck in decks:
        path = arguments.out / deck.file_name
        print(f"Wrote {path}: {deck.slide_count} slides, {deck.minutes:g} minutes")
    if arguments.no_pdf:
        warnings = list_stale_handouts(decks, arguments.out)
    else:
        warnings = write_handouts(decks, arguments.out)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def run_pdf(_arguments: argparse.Namespace) -> None:
    """Typeset the book."""
    print(f"Wrote {build_pdf(ROOT)}")


def run_bundle(arguments: argparse.Namespace) -> None:
    """Rebuild the scripts and the Python runtime of a built site."""
    write_bundle(arguments.site)


def build_parser() -> argparse.ArgumentParser:
    """Return the parser. It sets `run` to the function of the chosen subcommand."""
    parser = argparse.ArgumentParser(prog="python -m booktools")
    subparsers = parser.add_subparsers(required=True)

    def add_command(name: str, run: Callable[..., None]) -> argparse.ArgumentParser:
        command = subparsers.add_parser(name, help=run.__doc__, description=run.__doc__)
        command.set_defaults(run=run)
        return command

    add_command("build", run_build)

    outputs = add_command("outputs", run_outputs)
    outputs.add_argument("paths", nargs="*", type=Path, help="default: every notebook")

    add_command("address", run_address)

    assign = add_command("assign", run_assign)
    assign.add_argument(
        "items",
        nargs="+",
        metavar="ITEM",
        help="a chapter (4), an exercise (4.2, or 4.2=10 for ten points), "
        "your own notebook (quiz.ipynb), or one of its exercises (quiz.ipynb:4.9=10)",
    )
    _add_output_option(assign, "a course, or a new or empty directory")
    assign.add_argument("--name", help="of the assignment; default: the notebook's")
    assign.add_argument("--due", help='such as "2027-02-01 17:00", in local time')
    assign.add_argument(
        "--roster",
        type=Path,
        metavar="FILE",
        help="give each of these students their own numbers",
    )
    checks = assign.add_mutually_exclusive_group()
    checks.add_argument(
        "--show-checks",
        action="store_const",
        const=True,
        help="also hand out checks that are plain code, which may reveal answers",
    )
    checks.add_argument(
        "--hide-checks",
        action="store_const",
        const=False,
        dest="show_checks",
        help="hand out no checks",
    )
    assign.add_argument(
        "--hide-hints",
        action="store_false",
        dest="show_hints",
        help="hand out no hints",
    )

    collect = add_command("collect", run_collect)
    _add_course_argument(collect)
    collect.add_argument(
        "source",
        type=Path,
        metavar="SOURCE",
        help="the zip from Canvas, Moodle or Blackboard, or a directory",
    )
    collect.add_argument(
        "--roster", type=Path, metavar="FILE", help="default: the course's stored one"
    )
    _add_assignment_option(collect, "identified from each notebook")

    grade = add_command("grade", run_grade)
    _add_course_argument(grade)
    grade.add_argument(
        "--timeout",
        type=int,
        metavar="SECONDS",
        help="for each answer; default: the course's setting, which starts at 30",
    )
    grade.add_argument(
        "--jobs", type=int, metavar="N", help="default: one for each core"
    )
    grade.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run students' code with access to your files and the network",
    )

    feedback = add_command("feedback", run_feedback)
    _add_course_argument(feedback)
    _add_assignment_option(feedback, "every assignment")

    export = add_command("export", run_export)
    _add_course_argument(export)
    export.add_argument(
        "--format", required=True, choices=["canvas", "moodle", "gradescope"]
    )
    _add_assignment_option(export, "every assignment")
    export.add_argument(
        "--out",
        type=Path,
        metavar="PATH",
        help="a new file, or an existing directory; default: DIR/export",
    )

    quiz = add_command("quiz", run_quiz)
    quiz.add_argument(
        "items",
        nargs="+",
        metavar="ITEM",
        help="a chapter (4), a drill (4.7), your own notebook (quiz.ipynb), "
        "or one of its drills (quiz.ipynb:4.9)",
    )
    quiz.add_argument(
        "--format",
        required=True,
        choices=["qti", "gift"],
        help="qti for Canvas, gift for Moodle",
    )
    _add_output_option(quiz, "a new or empty directory")
    _add_variants_option(quiz, "of each numerical question", default=5)
    quiz.add_argument(
        "--seed", type=int, default=0, metavar="N", help="another N gives other numbers"
    )

    exam = add_command("exam", run_exam)
    _add_course_argument(exam)
    _add_assignment_option(exam, "the course's only assignment")
    _add_output_option(exam, "a new or empty directory")
    _add_variants_option(exam, "of the paper", default=2)
    exam.add_argument("--title", help="default: the assignment's name")
    exam.add_argument(
        "--paper", choices=["a4", "letter"], default="a4", help="default: a4"
    )
    exam.add_argument(
        "--omit-computer",
        action="store_true",
        help="leave out the exercises that ask for a computed result",
    )

    figures = add_command("figures", run_figures)
    figures.add_argument(
        "chapters", nargs="*", help="chapter numbers; default: the whole book"
    )
    _add_output_option(figures, "a new or empty directory")
    figures.add_argument(
        "--frames", action="store_true", help="also every position of each slider"
    )

    slides = add_command("slides", run_slides)
    slides.add_argument(
        "decks",
        nargs="*",
        metavar="DECK",
        help="a chapter (4), or your own source (week3.md); default: every chapter",
    )
    _add_output_option(slides, "a new or empty directory, or one that slides wrote")
    slides.add_argument(
        "--no-pdf", action="store_true", help="write no handouts, which need Chromium"
    )

    add_command("pdf", run_pdf)

    bundle = add_command("bundle", run_bundle)
    bundle.add_argument("site", type=Path, metavar="DIR", help="such as _build/html")
    return parser


def _add_course_argument(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "course", type=Path, metavar="DIR", help="a directory created by assign"
    )


def _add_assignment_option(command: argparse.ArgumentParser, default: str) -> None:
    command.add_argument("--name", metavar="ASSIGNMENT", help=f"default: {default}")


def _add_variants_option(
    command: argparse.ArgumentParser, description: str, default: int
) -> None:
    command.add_argument(
        "--variants",
        type=int,
        default=default,
        metavar="N",
        help=f"the number of variants {description}; default: {default}",
    )


def _add_output_option(command: argparse.ArgumentParser, description: str) -> None:
    command.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help=description
    )
