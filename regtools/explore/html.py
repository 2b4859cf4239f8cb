"""Render a figure as HTML for a static page, with every frame drawn in advance."""

import base64
import json
from html import escape

from .metadata import ControlMetadata, FigureMetadata


def render_html(metadata: FigureMetadata, frames: list[list[bytes]]) -> str:
    """Return a `<figure>` of the first frame. The site's script enables its sliders.

    `frames` has the WebP files of the panels, for each of `metadata.positions`.
    """
    frame_urls = {
        position: [encode_data_url(image) for image in frame]
        for position, frame in zip(metadata.positions, frames, strict=True)
    }
    width, height = metadata.panel_size
    start_urls = frame_urls[metadata.start_position]
    images = "".join(
        f'<img src="{url}" alt="{escape(alt)}" loading="lazy" '
        f'width="{width}" height="{height}">'
        for url, alt in zip(start_urls, metadata.alt, strict=True)
    )
    controls = ""
    if metadata.controls:
        sliders = "".join(map(_render_slider, metadata.controls))
        controls = (
            f'<div class="rt-controls">{sliders}<script type="application/json">'
            f"{json.dumps(list(frame_urls.values()))}</script></div>"
        )
    # A page can have several figures without a number.
    id_attribute = f' id="{escape(metadata.anchor)}"' if metadata.number else ""
    return (
        f'<figure class="rt-figure"{id_attribute}>'
        f'<div class="rt-stage"><div class="rt-panels">{images}</div>{controls}</div>'
        f"<figcaption>{render_caption(metadata)}</figcaption></figure>"
    )


def render_caption(metadata: FigureMetadata) -> str:
    """Return the caption as HTML, after the figure's number if it has one."""
    label = f"<b>{escape(metadata.label)}.</b> " if metadata.number else ""
    return label + escape(metadata.caption)


def _render_slider(control: ControlMetadata) -> str:
    return (
        f"<label><span>{escape(control.label)}</span>"
        f'<input type="range" max="{len(control.readouts) - 1}" '
        f'value="{control.start_index}" disabled autocomplete="off" '
        f'data-readouts="{escape(json.dumps(control.readouts))}">'
        f'<span class="rt-readout" aria-hidden="true">'
        f"{escape(control.readouts[control.start_index])}</span></label>"
    )


def encode_data_url(webp: bytes) -> str:
    """Return the URL of a WebP image, which the site moves into a file."""
    return "data:image/webp;base64," + base64.b64encode(webp).decode()
