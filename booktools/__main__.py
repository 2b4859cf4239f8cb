"""The command line for maintainers and instructors: ``python -m booktools``."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from . import (
    ROOT,
    BookError,
    anchors,
    course,
    figures,
    marks,
    notebooks,
    pdf,
    repository,
)


def outputs(args: argparse.Namespace) -> None:
    """Rerun notebooks, and store their text outputs."""
    for path in args.paths or notebooks.paths():
        if not path.is_file():
            raise BookError(f"There is no notebook {path}.")
        notebooks.refresh(path)
        print(f"Stored the outputs of {path.name}")
    if faults := anchors.record():
        advice = f"If you mean to renumber, delete {anchors.RECORD} and run this again."
        raise BookError("\n".join(["Published numbers changed:", *faults, advice]))


def address(_args: argparse.Namespace) -> None:
    """Write the repository's address into the notebooks, for Colab."""
    found = repository.find(ROOT)
    if not found:
        raise BookError(
            f"No address is known. Set {repository.SETTING}, or add origin."
        )
    for path in notebooks.paths():
        notebooks.store(notebooks.tidy(notebooks.read(path), found.pip), path)
    print(f"The notebooks now install from {found.pip}. Commit and push them.")


def assign(args: argparse.Namespace) -> None:
    """Make an nbgrader course from chapters."""
    paths = [
        Path(name)
        if name.endswith(".ipynb")
        else notebooks.chapter(name, notebooks.paths())
        for name in args.chapters
    ]
    where = repository.install_address(ROOT)
    course.create(paths, args.out, where, show_checks=args.show_checks)
    print(f"Hand out the notebooks in {args.out / 'release'}, and nothing else.")


def grade(args: argparse.Namespace) -> None:
    """Mark a course's new submissions, and write all its marks as CSV."""
    if args.timeout is not None and args.timeout < 1:
        raise BookError("The timeout must be at least one second.")
    table, notes = marks.grade(args.course, args.timeout)
    print(f"Wrote {table}")
    if notes:
        raise BookError("\n".join(notes))


def export(args: argparse.Namespace) -> None:
    """Export the figures as PNG files."""
    every = notebooks.paths()
    paths = [notebooks.chapter(name, every) for name in args.chapters] or every
    count = figures.export(sorted(set(paths)), args.out, frames=args.frames)
    print(f"Wrote {count} figures to {args.out}")


def typeset(_args: argparse.Namespace) -> None:
    """Typeset the book."""
    print(f"Wrote {pdf.build(ROOT)}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m booktools")
    commands = parser.add_subparsers(required=True)

    def command(name: str, run: Callable[..., None]) -> Callable[..., object]:
        sub = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run)
        return sub.add_argument

    add = command("outputs", outputs)
    add("paths", nargs="*", type=Path, help="default: every notebook")
    command("address", address)
    add = command("assign", assign)
    add("chapters", nargs="+", help="chapter numbers, or notebooks of your own")
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    add(
        "--show-checks",
        action="store_true",
        help="let students read and run the checks",
    )
    add = command("grade", grade)
    add("course", type=Path, metavar="DIR", help="a folder made by assign")
    add("--timeout", type=int, metavar="SECONDS", help="for each cell; default: 60")
    add = command("figures", export)
    add("chapters", nargs="*", help="chapter numbers; default: the whole book")
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    add("--frames", action="store_true", help="also every position of each slider")
    command("pdf", typeset)
    return parser


def main() -> None:
    args = _parser().parse_args()
    try:
        args.run(args)
    except (BookError, OSError) as fault:
        sys.exit(f"error: {fault}")


main()
