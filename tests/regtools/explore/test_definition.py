import io
import json

import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image

from regtools.explore import InteractiveFigure, Slider
from regtools.explore.definition import RENDER_MODE_VARIABLE
from regtools.explore.html import render_html
from regtools.explore.image import render_png
from regtools.explore.metadata import FIGURE_MIME_TYPE, FigureMetadata
from regtools.explore.widget import WIDGET_MIME_TYPE, build_widget

HEIGHT = 1


def set_up_line(ax):
    ax.set(xlim=(0, 1), ylim=(0, 3))
    return lambda slope: ax.plot([0, 1], [0, slope * HEIGHT])


def create_figure(set_up=set_up_line, caption="A line.", alt=("A line",), **sliders):
    sliders = sliders or {"slope": Slider("slope", [1, 2, 30], start=2)}
    return InteractiveFigure(set_up, "1.1", caption, alt, sliders)


def test_frame_depends_only_on_position():
    figure = create_figure()
    first, second, repeated = (figure.render_frame([index]) for index in (0, 2, 0))
    assert first == repeated != second
    assert figure.axes[0].get_ylim() == (0, 3)
    assert Image.open(io.BytesIO(first[0])).size == (800, 600)


def test_widget_shows_the_frame_for_its_slider_value():
    figure = create_figure()
    widget = build_widget(figure.metadata, figure.render_frame)
    panels, slider, _caption = widget.children
    assert panels.children[0].value == figure.render_frame([1])[0]
    image_format = Image.open(io.BytesIO(panels.children[0].value)).format
    assert image_format.lower() == panels.children[0].format
    slider.value = 0
    assert panels.children[0].value == figure.render_frame([0])[0]


def test_rebinding_a_global_does_not_change_a_figure(monkeypatch):
    figure = create_figure()
    before = figure.render_frame([0])
    monkeypatch.setitem(globals(), "HEIGHT", 2)
    assert figure.render_frame([0]) == before != create_figure().render_frame([0])


@pytest.mark.parametrize(
    ("mode", "mime_type"),
    [
        ("", WIDGET_MIME_TYPE),
        ("page", "text/html"),
        ("still", "image/png"),
        ("frames", "image/png"),
        ("paper", "image/png"),
    ],
)
def test_every_mode_publishes_the_same_metadata(monkeypatch, mode, mime_type):
    monkeypatch.setenv(RENDER_MODE_VARIABLE, mode)
    figure = create_figure()
    bundle, _ = DisplayFormatter().format(figure)
    assert mime_type in bundle
    assert bundle["text/plain"] == "Figure 1.1. A line."
    entry = json.loads(json.dumps(bundle[FIGURE_MIME_TYPE]))
    control = {
        "label": "slope",
        "readouts": ["1", "2", "30"],
        "start_index": 1,
        "paper_index": 2,
    }
    assert entry == {
        "number": "1.1",
        "caption": "A line.",
        "alt": ["A line"],
        "controls": [control],
    }
    assert FigureMetadata.from_json(entry) == figure.metadata


def test_html_holds_the_still_and_every_frame():
    figure = create_figure()
    html = render_html(figure.metadata, figure.render_page_frames())
    assert html.count("data:image/webp") == 1 + 3
    assert 'id="figure-1-1"' in html


def test_markup_in_text_is_escaped():
    text = '"><b>x</b>'
    slider = Slider(text, [1, 2], text=text + "{}")
    figure = create_figure(caption=text, alt=[text], slope=slider)
    widget = build_widget(figure.metadata, figure.render_frame)
    assert "<b>x" not in render_html(figure.metadata, figure.render_page_frames())
    assert "<b>x" not in widget.children[-1].value


def test_too_many_frames_are_rejected():
    with pytest.raises(ValueError, match="10,000 frames.*1,000 frames"):
        create_figure(a=Slider("a", range(100)), b=Slider("b", range(100)))


def test_invalid_definition_is_rejected():
    with pytest.raises(ValueError, match="one description for each"):
        create_figure(alt=["one", "two"])
    with pytest.raises(ValueError, match="must return the function"):
        create_figure(lambda ax: None)


def test_rendering_for_print_does_not_change_screen_frames():
    figure = create_figure()
    before = figure.render_frame([0])
    png = render_png(figure.render_panels, [[0]])
    assert Image.open(io.BytesIO(png)).size == (1600, 1200)
    assert figure.render_frame([0]) == before
