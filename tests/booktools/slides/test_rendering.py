"""Render small decks from a chapter whose outputs are written here, not executed."""

import json
import re
from html import unescape

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from booktools.errors import BookError
from booktools.notebooks.storage import write_notebook
from booktools.slides.build import write_deck
from booktools.slides.source import read_source
from booktools.slides.tex import split_alignment
from regtools.explore.html import render_html
from regtools.explore.metadata import FIGURE_MIME_TYPE, ControlMetadata, FigureMetadata
from tests.support.small_book import create_small_chapter

OPENING = "# Lines\n@chapter 1\n@notes 1\nWelcome.\n## Slide\n"
FIRST_LINE = OPENING.count("\n") + 1
NOTES = "\n@notes 2.5\nSay this.\n"
NEXT_SLIDE = f"{NOTES}## Next\n"
QUESTION = """\
> **Predict.** Does it rise? Decide, then move the slider in Figure 1.1.
>
> - **A.** It falls.
> - **B.** It rises.
> - **C.** It is flat.

<details><summary>Answer</summary>

- **A.** No. Check the sign.
- **B.** Correct. The slope is positive.
- **C.** No. The slope is not zero.

</details>"""
PROSE = r"""At $\lambda = 3 \times 10^{-4}$ it is [smooth](other.ipynb).

$$
\begin{aligned}
u &= v + w \\
&= 2v.
\end{aligned}
$$

| Name | Value |
|---|---|
| first | $p$ |
| second | $q$ |

> **Mistake: "It falls."** It rises."""
PREDICT = f'@question "Does it rise"{NEXT_SLIDE}'


def create_figure_cell(number):
    slider = ControlMetadata("λ", ["3.2×10⁻⁹", "10⁻⁵", "0.1", "1,000"], 1, 3)
    metadata = FigureMetadata(number, "A caption.", ["Left", "Right"], [slider])
    images = [[bytes(position), b"constant"] for position in metadata.positions]
    frames = render_html(metadata, images)
    data = {FIGURE_MIME_TYPE: metadata.to_json(), "text/html": frames}
    outputs = [new_output("display_data", data)]
    return new_code_cell("", outputs=outputs, metadata={"tags": ["figure"]})


@pytest.fixture
def chapter():
    notebook = create_small_chapter(1)
    printed = "test error: 0.76\nwins in 172 of 200\nchosen 1.0e-07, shift -2.50\n"
    notebook.cells[4:4] = [
        new_markdown_cell(PROSE),
        new_markdown_cell(QUESTION, metadata={"tags": ["question"]}),
        new_code_cell(
            "degree = 11\nfor k in range(degree):\n    fit(k)\nreport()",
            outputs=[new_output("stream", text=printed)],
        ),
        *map(create_figure_cell, ["1.0", "1.1", "1.2"]),
    ]
    for cell in notebook.cells:
        if cell.cell_type == "code" and "solution" in cell.metadata.get("tags", []):
            cell.outputs = [new_output("stream", text="outputsecret1 is 42.5")]
    return notebook


@pytest.fixture
def render(tmp_path, chapter):
    """Return a function from the body of the second slide to the deck's HTML."""
    write_notebook(create_small_chapter(2), tmp_path / "02_lines.ipynb")

    def render_body(body, opening=OPENING):
        path = tmp_path / "deck.md"
        path.write_text(opening + body + NOTES, "utf-8")
        executed = (tmp_path / "01_lines.ipynb", chapter)
        directories = tmp_path / "out", tmp_path / "_frames"
        return write_deck(read_source(path), executed, *directories, "A <Book>").html

    return render_body


def list_formulas(html):
    formulas = re.findall("<annotation[^>]*>(.*?)</annotation>", html, re.DOTALL)
    return [unescape(tex).removeprefix(r"\displaystyle").strip() for tex in formulas]


def list_steps(html):
    return list(map(int, re.findall(r'data-fragment-index="(\d+)"', html)))


def list_stops(html):
    states = re.findall('data-state="(.*?)"', html)
    return [json.loads(unescape(state)) for state in states]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("@theorem 1.1", "It rises."),
        ("@theorem 2.1", "Theorem 2.1"),
        ("@equation 1.1", '<span class="number">(1.1)</span>'),
        ('@quote "it is [smooth]"', "it is smooth."),
        ('@quote "It falls"', 'class="mistake"'),
        ('@table "first" rows=2', "<tbody>\n<tr>\n<td>second"),
        ("@exercise 1.1", "Exercise 1.1: Twice"),
        ('@output "wins in" from="wins" to="wins"', "<code>wins in 172 of 200</code>"),
        ('@code "report()" from="fit(k)" to="fit"', '<code><span class="n">fit</span>'),
        ("Error {{test error: #}}.", "Error 0.76."),
        ("{{wins in # of}}/{{wins in ? of #}}", "172/200"),
        ("Degree {{degree = #}}, shift {{shift #}}", "Degree 11, shift −2.50"),
        ("Own {{=0.25}}, and 10 in chapter 12", "Own 0.25, and 10 in chapter 12"),
        ("```\n@step\n## 0.5\n```", "@step\n## 0.5"),
        ("@column\nLeft\n@column\nRight", '<div class="columns">'),
        ("  @theorem\t1.1", "It rises."),
        ("@theorem\N{NO-BREAK SPACE}1.1", "It rises."),
        ("@quote “It falls”", 'class="mistake"'),
        ("@quiz\nWhy?\n- [ ] A\n  No.\n- [X] B\n  Yes.\n@answer", "<b>B.</b> Yes."),
        (r"It costs \$5, in `$HOME\data`.", "It costs $5"),
        ("`<!-- code -->`", "&lt;!-- code --&gt;"),
        ("", "A &lt;Book&gt; · Chapter 1"),
        ("", "2.5 min. Start at 1:00 of 3:30."),
    ],
)
def test_slide_shows(render, body, expected):
    assert expected in render(body)


def test_numbers_in_scientific_notation_are_typeset(render):
    html = render(r"{{chosen #}} and $\lambda = {{\lambda = # it}}$")
    assert list_formulas(html) == ["10^{-7}", r"\lambda = 3 \times 10^{-4}"]


def test_change_in_chapter_reaches_deck(render, chapter):
    for cell in chapter.cells:
        cell.source = cell.source.replace("y = ax", "y = bx")
        if cell.source.startswith("degree"):
            cell.outputs[0].text = "test error: 0.81"
    html = render("@equation 1.1\nError {{test error: #}}")
    assert list_formulas(html) == ["y = bx"]
    assert "Error 0.81" in html


@pytest.mark.parametrize(
    ("body", "line_offset", "message"),
    [
        ("Fine.\nThe error is 0.76.", 1, "The number 0.76 is typed"),
        ("There are 200.", 0, "The number 200 is typed"),
        ("$$\nx = 10^{-3}\n$$", 0, "is typed"),
        ("Fine.\n{{no such text #}}", 1, "Nothing in 01_lines.ipynb matches"),
        ("{{? of # #}}", 0, "exactly one #"),
        ("{{ # }}", 0, "matches several numbers"),
        ("Fine.\n\nSo $y=a\\,x$.", 2, r"retypes \(1.1\)"),
        ("$$u = v + w = 2v$$", 0, "is in 01_lines"),
        ("$$z \\tag{1.1}$$", 0, "Only the chapter numbers"),
        ("Fine.\n\n$\\nosuchcommand$", 2, "Cannot typeset"),
        ("See Theorem 2.7.", 0, "02_lines.ipynb has no theorem 2.7"),
        ("@equation 1.9", 0, "has no equation 1.9"),
        ("@theorem one", 0, "needs a number"),
        ('@quote "It"', 0, "matches 2 paragraphs"),
        ('@code "report()" from="absent"', 0, "No line"),
        ('@table "first" rows=3', 0, "from 1 to 2"),
        ("@equaton 1.1", 0, "no directive @equaton"),
        ("@equation 1.1 size=2", 0, "no option `size`"),
        ("@quote two words", 0, "must have the form"),
        ('@quote "open', 0, "not closed"),
        ("@notes 1", -1, "must have one `@notes"),
        ("![A photograph](absent.png)", 0, "no image file"),
        ('<img src="absent.png">', 0, "no image file `absent.png`"),
        ("![Logo](https://example.org/a.png)", 0, "Save the image there"),
        ("![Logo](my logo.png)", 0, "<with spaces.png>"),
        ("Fine.\n\n{{test error}}", 2, "Write a number as"),
        ("{{test error: #}", 0, "Write a number as"),
        ("Let $x be small.", 0, "Close the formula"),
        ("$$\nx = y", 0, "Close the formula"),
        (r"Raise \(\lambda\).", 0, "Put TeX between"),
        ('<img src="a.png">\nSo $x$ falls.', 0, "until a blank line"),
        ("##Next", 0, "Put a space after"),
        ("Stat 154", 0, "`{{=154}}`"),
        ("Fine.\n<!-- open", 1, "A comment is not closed"),
        ("<!--\n## Hidden\n-->\n@equation 1.9", 3, "has no equation 1.9"),
        ("@move 0.1", 0, "must follow @figure"),
        ("@figure 1.0 start=0.2", 0, "Its values are 3.2×10⁻⁹, 10⁻⁵"),
        ("@figure 1.0 start=0.1,1", 0, "one value for each slider"),
        ("@figure 1.1", 0, "needs its own Predict"),
        ('@question "Does it rise"\n@figure 1.1\n@answer', 1, "on an earlier slide"),
        (f"{PREDICT}@answer\n@figure 1.1", 5, "needs its own Predict"),
        (f"{PREDICT}@figure 1.1{NEXT_SLIDE}@figure 1.2\n@answer", 8, "its own Predict"),
        ('@question "Does it rise"', 0, "has no @answer"),
        ("@answer", 0, "No question is open"),
        ("@quiz\nWhy?\n- [ ] A\n  No.\n- [ ] B\n  No.", 0, r"one `- \[x\]"),
        ("@quiz\nWhy?\n- [x] A\n- [ ] B", 0, "must have an explanation"),
    ],
)
def test_error_gives_file_and_line(render, body, line_offset, message):
    with pytest.raises(
        BookError, match=rf"deck\.md:{FIRST_LINE + line_offset}: .*{message}"
    ):
        render(body)


def test_all_errors_are_reported_together(render):
    with pytest.raises(BookError, match=r"equation 1\.8.*\n.*theorem 1\.9"):
        render("@equation 1.8\n@theorem 1.9")


def test_deck_must_name_its_chapter(render):
    with pytest.raises(BookError, match=r"deck\.md:1: .*@chapter 4"):
        render("", opening="# Lines\n")


@pytest.mark.parametrize(
    "body",
    [
        '@code "codesecret1"',
        '@code "checksecret1"',
        '@output "outputsecret1"',
        '@quote "Prosesecret1"',
        '@equation "x + x"',
        "@equation 1.2",
        "@equation 2.2",
        "{{outputsecret1 is #}}",
        "{{checksecret1 = #}}",
    ],
)
def test_solution_cannot_be_referenced(render, body):
    with pytest.raises(BookError, match=r"No \w+|Nothing in|has no equation"):
        render(body)


def test_steps_follow_source_order(render):
    html = render('Shown.\n+ One\n+ Two\n@step\n@equation "u &= v"\nLast.')
    assert list_steps(html) == [1, 2, 3, 3, 4, 4]
    assert list_formulas(html) == ["u", "{}= v + w", "", "{}= 2v"]
    assert list_steps(render('@equation "u &= v" steps=no')) == []


def test_display_formula_may_follow_its_sentence(render):
    assert 'class="equation"' in render("It is\n$$\nz = 1\n$$")


def test_alignment_keeps_nested_environments_whole():
    cases = r"\begin{cases} 1 & a \\ 0 & b \end{cases}"
    tex = rf"\begin{{aligned}}f&={cases}\\[2pt]g&=1\end{{aligned}}"
    assert split_alignment(tex) == [["f", f"={cases}"], ["g", "=1"]]


def test_figure_steps_through_its_stops(render, tmp_path):
    html = render(f"{PREDICT}@figure 1.1 start=3.2e-9\n@move 1000{NEXT_SLIDE}@answer")
    stops = list_stops(html)
    assert [stop["readout"] for stop in stops] == ["λ = 3.2×10⁻⁹", "λ = 1,000"]
    assert (tmp_path / "out" / stops[1]["urls"][0]).read_bytes() == bytes([3])
    assert "base64" not in html
    assert "Decide, then" not in html


@pytest.mark.parametrize(("start", "expected"), [("", [1, 3]), ("start=1000", [3, 1])])
def test_slider_without_move_gets_a_second_stop(render, start, expected):
    stops = list_stops(render(f"@figure 1.0 {start}"))
    assert [stop["position"][0] for stop in stops] == expected


@pytest.mark.parametrize(
    "body",
    [
        "![Logo](<my logo.png>)",
        '<img width="400" src="my logo.png">',
        "@notes 1\n![Logo](<my logo.png>)\n## Next",
        "@quiz\n![Logo](<my logo.png>)\n- [x] A\n  Yes.\n- [ ] B\n  No.\n@answer",
    ],
)
def test_image_beside_the_source_is_embedded(render, tmp_path, body):
    Image.new("RGB", (1, 1)).save(tmp_path / "my logo.png")
    assert 'src="data:image/png;base64,' in render(body)


def test_commented_slide_is_omitted(render):
    html = render(f"Shown.{NOTES}<!--\n## Hidden in 2027{NOTES}-->\n## Last")
    assert re.findall("<h2>(.*?)</h2>", html) == ["Slide", "Last"]
    assert "<!--" not in html


def test_footer_has_deck_title_after_a_part(render):
    html = render(f"{NOTES}# Part{NOTES}## Summary")
    assert re.findall("<footer><span>(.*?)</span>", html) == ["Lines"] * 4


def test_quiz_question_can_precede_figure(render, chapter):
    for cell in chapter.cells:
        cell.source = cell.source.replace("**Predict.**", "**Quiz.**")
    html = render(f"{PREDICT}@figure 1.1{NEXT_SLIDE}@answer")
    badges = re.findall('class="badge">(.*?)<', html)
    assert badges == ["Quiz", "Figure 1.1", "Answer"]
