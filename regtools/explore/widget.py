"""Render a figure as ipywidgets, for a running kernel that draws frames on demand."""

from collections.abc import Callable
from html import escape

import ipywidgets as widgets

from .html import render_caption
from .metadata import ControlMetadata, FigureMetadata, Position

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def build_widget(
    metadata: FigureMetadata, render_frame: Callable[[Position], list[bytes]]
) -> widgets.VBox:
    """Return a box that holds the panels, then each slider, then the caption."""
    sliders = [_build_slider(control) for control in metadata.controls]
    layout = {"width": f"{metadata.panel_size[0]}px", "margin": "0"}
    # No tooltip: JupyterLab shows an error in place of an Image that has one.
    images = [widgets.Image(format="png", layout=layout) for _ in metadata.alt]

    def update_images(_change: object = None) -> None:
        frame = render_frame([slider.value for slider in sliders])
        for image, png in zip(images, frame, strict=True):
            image.value = png

    for slider in sliders:
        slider.observe(update_images, "value")
    update_images()
    panels = widgets.Box(images, layout={"flex_flow": "row wrap"})
    alt = escape(" ".join(metadata.alt))  # the Image widget has no alt attribute
    caption = widgets.HTML(
        f'<span role="img" aria-label="{alt}"></span>'
        f'<p style="line-height: 1.5">{render_caption(metadata)}</p>'
    )
    return widgets.VBox([panels, *sliders, caption], layout={"max_width": "740px"})


def _build_slider(control: ControlMetadata) -> widgets.SelectionSlider:
    return widgets.SelectionSlider(
        options=[(readout, index) for index, readout in enumerate(control.readouts)],
        value=control.start_index,
        description=control.label,
        style={"description_width": "initial"},
        layout={"width": "auto"},
    )
