"""The definition of a figure, from which every renderer gets its frames."""

import inspect
import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from types import FunctionType
from typing import Any

import matplotlib as mpl
from IPython.display import display
from PIL import Image

from .. import style
from .html import render_html
from .image import IMAGE_MODES, encode_image, render_image_bundle
from .metadata import (
    FIGURE_MIME_TYPE,
    PANEL_SIZES,
    ControlMetadata,
    FigureMetadata,
    Position,
)
from .panel import CSS_DPI, Panel
from .slider import MAX_FRAME_COUNT, Slider
from .snapshot import FigureSnapshot
from .widget import WIDGET_MIME_TYPE, build_widget

# The book's builds set this environment variable, since their output has no kernel.
# "still" selects a PNG, "frames" also a PNG of every frame, "paper" a PNG of two
# positions, and any other value HTML.
RENDER_MODE_VARIABLE = "REGTOOLS_STATIC"
SCREEN_PIXEL_RATIO = 2  # image pixels per CSS pixel
PAGE_PIXEL_RATIO = 2.5  # the same frames fill a slide of 1920 x 1080 pixels
MAX_SLIDER_COUNT = 2


def figure(
    number: str, *, caption: str, alt: Sequence[str], **sliders: Slider
) -> Callable[[Callable[..., Any]], "InteractiveFigure"]:
    """Decorate a function that sets up a figure, and display the figure.

    The function takes one to three axes, draws what stays still, and returns a function
    that draws what moves, given one keyword for each slider. Whatever that one adds or
    changes is undone before the next frame, and the axes' limits do not autoscale. A
    figure with no slider returns nothing.

    Parameters
    ----------
    number : str
        The figure's number, such as ``"1.2"``, or ``""`` for none.
    caption : str
        What the figure shows, as plain text.
    alt : sequence of str
        A description of each panel, for readers who cannot see it.
    **sliders : Slider
        Up to two controls, with at most 1,000 combinations of values.

    Examples
    --------
    >>> @figure("1", caption="Steeper.", alt=["A line"], a=Slider("slope", [1, 2]))
    ... def line(ax):
    ...     ax.set(xlim=(0, 1), ylim=(0, 2))
    ...     return lambda a: ax.plot([0, 1], [0, a])
    Figure 1. Steeper.
    """

    def display_figure(set_up: Callable[..., Any]) -> InteractiveFigure:
        interactive_figure = InteractiveFigure(set_up, number, caption, alt, sliders)
        display(interactive_figure)
        return interactive_figure

    return display_figure


class InteractiveFigure:
    """A figure made by :func:`figure`. A frame depends only on its position."""

    def __init__(
        self,
        set_up: Callable[..., Any],
        number: str,
        caption: str,
        alt: Sequence[str],
        sliders: dict[str, Slider],
    ) -> None:
        _validate_definition(set_up, number, alt, sliders)
        controls = [
            ControlMetadata(slider.label, slider.readouts, slider.first, slider.second)
            for slider in sliders.values()
        ]
        self.metadata = FigureMetadata(number, caption, list(alt), controls)
        self._sliders = sliders
        with mpl.rc_context(style.RC):
            dpi = CSS_DPI * SCREEN_PIXEL_RATIO
            self._panels = [Panel(*self.metadata.panel_size, dpi) for _ in alt]
            self.axes = [panel.ax for panel in self._panels]
            self._draw = _freeze_globals(set_up)(*self.axes)
            if sliders and not callable(self._draw):
                raise ValueError(
                    f"Figure {number} has a slider, so {set_up.__name__} must return "
                    f"the function that draws a frame; got {self._draw!r}."
                )
            for ax in self.axes:
                ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())  # disables autoscaling
                ax.set_prop_cycle(color=style.CYCLE)
            for panel in self._panels:
                panel.freeze_background()
        self._snapshot = FigureSnapshot([panel.figure for panel in self._panels])

    def draw_frame(
        self, position: Position, pixel_ratio: float = SCREEN_PIXEL_RATIO
    ) -> None:
        """Reset `axes`, and add the artists for `position`, without rasterizing."""
        self._snapshot.restore()
        for panel in self._panels:
            panel.figure.set_dpi(CSS_DPI * pixel_ratio)
        if not self._sliders:
            return
        arguments = {
            name: self._sliders[name].values[index]
            for name, index in zip(self._sliders, position, strict=True)
        }
        with mpl.rc_context(style.RC):
            self._draw(**arguments)

    def render_panels(
        self, position: Position, pixel_ratio: float
    ) -> list[Image.Image]:
        """Return an image of each panel, with `pixel_ratio` pixels per CSS pixel."""
        self.draw_frame(position, pixel_ratio)
        with mpl.rc_context(style.RC):
            return [panel.render() for panel in self._panels]

    def render_frame(self, position: Position) -> list[bytes]:
        """Return a PNG file of each panel, for a widget.

        WebP is half the size, but takes up to eight times as long to encode.
        """
        return [
            encode_image(image, "png", compress_level=2)
            for image in self.render_panels(position, SCREEN_PIXEL_RATIO)
        ]

    def render_page_frames(self) -> list[list[bytes]]:
        """Return a WebP file of each panel at each position, for the site and slides.

        A second thread encodes each frame while the next one is drawn.
        """
        frames: list[Future[list[bytes]]] = []
        with ThreadPoolExecutor(1) as executor:
            for position in self.metadata.positions:
                images = self.render_panels(position, PAGE_PIXEL_RATIO)
                wait(frames[-1:])  # or raw images could pile up in memory
                frames.append(executor.submit(_encode_page_frame, images))
        return [frame.result() for frame in frames]

    def __repr__(self) -> str:
        return f"{self.metadata.label}. {self.metadata.caption}"

    def _repr_mimebundle_(self, **_options: object) -> dict[str, Any]:
        mode = os.environ.get(RENDER_MODE_VARIABLE)
        if mode in IMAGE_MODES:
            bundle = render_image_bundle(self.metadata, self.render_panels, mode)
        elif mode:
            bundle = {
                "text/html": render_html(self.metadata, self.render_page_frames())
            }
        else:
            widget = build_widget(self.metadata, self.render_frame)
            # `get_view_spec` is the same in ipywidgets 7 and 8.
            bundle = {WIDGET_MIME_TYPE: widget.get_view_spec()}
        return bundle | {FIGURE_MIME_TYPE: self.metadata.to_json()}


def _encode_page_frame(images: list[Image.Image]) -> list[bytes]:
    return [
        encode_image(image, "webp", lossless=True, method=1, quality=20)
        for image in images
    ]


def _validate_definition(
    set_up: Callable[..., Any],
    number: str,
    alt: Sequence[str],
    sliders: dict[str, Slider],
) -> None:
    frame_count = math.prod(len(slider.values) for slider in sliders.values())
    if len(sliders) > MAX_SLIDER_COUNT or frame_count > MAX_FRAME_COUNT:
        raise ValueError(
            f"Figure {number} has {len(sliders)} sliders and {frame_count:,} frames. "
            f"The limit is {MAX_SLIDER_COUNT} sliders and {MAX_FRAME_COUNT:,} frames."
        )
    axes_count = len(inspect.signature(set_up).parameters)
    if axes_count not in PANEL_SIZES or isinstance(alt, str) or len(alt) != axes_count:
        raise ValueError(
            f"Figure {number} takes {axes_count} axes. It must take from 1 to 3, "
            "and alt must be a list with one description for each."
        )


def _freeze_globals(function: Any) -> Callable[..., Any]:
    """Copy `function` with its globals, so that a later cell cannot rebind them."""
    frozen_globals = dict(function.__globals__)
    return FunctionType(function.__code__, frozen_globals, closure=function.__closure__)
