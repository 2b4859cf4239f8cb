"""What a lab draws: marks in data coordinates, readouts and a message."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

type Shape = Literal["line", "dashes", "area", "dots", "rings"]

MAX_COORDINATE = 1e3  # far outside every panel; browsers misdraw much larger values
COORDINATE_SCALE = 1000  # explore/lab.js divides by the same number
ARROWHEAD_LENGTH = 0.15


@dataclass(frozen=True)
class Mark:
    """A shape through `points`, of shape (m, 2). `size` is a width or radius in px."""

    shape: Shape
    points: ArrayLike
    color: str
    size: float = 2
    opacity: float = 1

    def to_json(self) -> dict[str, Any]:
        """Return the mark with `points` as x₀, y₀, x₁, y₁, … in thousandths.

        A flat list of integers encodes several times faster than pairs of floats.
        """
        points = np.clip(self.points, -MAX_COORDINATE, MAX_COORDINATE)
        if np.isnan(points).any():
            raise ValueError(f"The points of a mark of shape {self.shape!r} hold NaN.")
        coordinates = np.rint(COORDINATE_SCALE * points).astype(int)
        return vars(self) | {"points": coordinates.ravel().tolist()}


@dataclass(frozen=True)
class Readout:
    """An entry of a panel's legend, with the present value if it has one."""

    shape: Shape
    color: str
    label: str
    value: str = ""


@dataclass(frozen=True)
class PanelScene:
    """The marks of one panel, from back to front, and its legend."""

    marks: Sequence[Mark]
    readouts: Sequence[Readout]

    def to_json(self) -> dict[str, Any]:
        """Return the panel as JSON values."""
        return {
            "marks": [mark.to_json() for mark in self.marks],
            "readouts": [vars(readout) for readout in self.readouts],
        }


@dataclass(frozen=True)
class Scene:
    """Every panel, and a sentence that describes the state, for screen readers too."""

    panels: Sequence[PanelScene]
    message: str

    def to_json(self) -> dict[str, Any]:
        """Return the scene as JSON values."""
        panels = [panel.to_json() for panel in self.panels]
        return {"panels": panels, "message": self.message}


def draw_arrow(start: np.ndarray, vector: np.ndarray, color: str) -> list[Mark]:
    """Return an arrow, for a panel of equal aspect. A very short one is omitted."""
    length = np.linalg.norm(vector)
    if length < ARROWHEAD_LENGTH:
        return []
    tip = start + vector
    along = ARROWHEAD_LENGTH * vector / length
    across = 0.42 * np.array([-along[1], along[0]])
    base = tip - along
    return [
        Mark("line", [start, base], color),
        Mark("area", [tip, base + across, base - across], color),
    ]


def format_number(value: float) -> str:
    """Return two decimals, or fewer for a large value, with a true minus sign."""
    if abs(value) >= 1e6:
        return "over a million"
    text = f"{value:z,.0f}" if abs(value) >= 100 else f"{value:z.2f}"
    return text.replace("-", "−")
