"""Time one week of a small and a large class: a five-exercise problem set."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from booktools import ROOT
from tests.support.courses import StudentCopy, read_csv_rows

from .report import format_duration, print_row, print_table_header

STUDENT_COUNTS = (12, 120)
EXERCISES = ["4.2", "4.5", "4.6", "4.7", "5.4"]  # code, proof, analysis, drill, code
FULL_AUTOMATIC_SCORE = "10"
WRONG_ANSWER_INTERVAL = 4
INFINITE_LOOP_INTERVAL = 60


def time_classes() -> None:
    """Print the time of each command, as an instructor would run it."""
    for student_count in STUDENT_COUNTS:
        _time_class(student_count)


def _time_class(student_count: int) -> None:
    print_table_header(f"A problem set for {student_count} students", "Command", "Time")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        course = directory / "course"
        students = [f"student{index}" for index in range(student_count)]
        roster = directory / "roster.csv"
        roster.write_text("\n".join(["username", *students]))
        options = "--name", "hw", "--roster", roster, "--out", course
        _time_command("assign", *EXERCISES, *options)
        downloads = directory / "downloads"
        downloads.mkdir()
        correct_students = _write_submissions(course, students, downloads)
        _time_command("collect", course, downloads)
        _time_command("grade", course)
        rows = read_csv_rows(course / "marks.csv")
        actual = {
            row["student"] for row in rows if row["score"] == FULL_AUTOMATIC_SCORE
        }
        if actual != correct_students:
            raise RuntimeError(f"Wrong grades for {sorted(actual ^ correct_students)}.")
        _time_command("grade", course, label="grade, with nothing new")
        _time_command("feedback", course)
        _time_command("export", course, "--format", "moodle")


def _write_submissions(course: Path, students: list[str], directory: Path) -> set[str]:
    """Return the students whose code is all correct."""
    correct_students = set()
    for number, student in enumerate(students, start=1):
        work = StudentCopy(course, "hw", student).solve("4.6", "4.7", "5.4")
        work.find_cell(
            "4.5", "text"
        ).source = "Each term of $R'(\\lambda)$ is negative."
        if number % INFINITE_LOOP_INTERVAL == 0:
            work.replace_stub("4.2", "while True: pass")
        elif number % WRONG_ANSWER_INTERVAL == 0:
            work.replace_stub("4.2", "return theta")
        else:
            work.solve("4.2")
            correct_students.add(student)
        work.directory = directory
        work.submit(f"{student}.ipynb")
    return correct_students


def _time_command(*arguments: str | Path, label: str | None = None) -> None:
    command = [sys.executable, "-m", "booktools", *arguments]
    start = time.perf_counter()
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    print_row(label or arguments[0], format_duration(time.perf_counter() - start))
