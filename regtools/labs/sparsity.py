"""Chapter 5: whole regions of least-squares points give the lasso an exact zero."""

import numpy as np

from .. import style
from ._quadratic import (
    HANDLE_KINDS,
    INSTRUCTIONS,
    UNIT_CIRCLE,
    QuadraticLoss,
    create_plane,
    draw_ball,
)
from .definition import Control, Lab, State
from .scene import Mark, PanelScene, Readout, Scene, Shape, format_number

CORNERS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
REGION_SIDE_LENGTH = 100  # the third side is beyond the panel, even for the widest
RAY_LENGTH = 6  # just beyond the panel: browsers also compute the dashes outside it
RIDGE_COLOR = style.RIDGE["color"]
LASSO_COLOR = style.LASSO["color"]


def create_state() -> State:
    """Start with the lasso's solution at a corner."""
    return State(np.array([[2.2, 0.7], [1.7, 1.2]]), np.arange(2), [1])


def compute_corner_region(loss: QuadraticLoss, corner: np.ndarray) -> np.ndarray:
    """Return a triangle of least-squares points whose L1 solution is `corner`.

    The negative gradient H (θ_ls − corner) must lie in the corner's normal cone.
    """
    outward = np.sign(corner)
    sideways = outward[::-1]
    first = _compute_direction(loss, outward + sideways)
    second = _compute_direction(loss, outward - sideways)
    return corner + REGION_SIDE_LENGTH * np.array([first, (0, 0), second])


def _compute_direction(loss: QuadraticLoss, normal: np.ndarray) -> np.ndarray:
    """Return the unit vector d for which H d is a positive multiple of `normal`."""
    direction = np.linalg.solve(loss.hessian, normal)
    return direction / np.linalg.norm(direction)


def draw(state: State) -> Scene:
    """Draw both solutions, and the least-squares points that give each a zero."""
    (radius,) = state.values
    loss = QuadraticLoss.from_state(state)
    corners = radius * CORNERS

    ridge = loss.minimize(radius**2 / 2, l1_ratio=0).coef
    ridge_marks = draw_ball(radius * UNIT_CIRCLE, RIDGE_COLOR)
    for corner in corners:
        ray = [corner, corner + RAY_LENGTH * _compute_direction(loss, corner)]
        ridge_marks.append(Mark("dashes", ray, RIDGE_COLOR, 1.4))

    lasso = loss.minimize(radius, l1_ratio=1).coef
    lasso_marks = draw_ball(np.vstack([corners, corners[0]]), LASSO_COLOR)
    for corner in corners:
        region = compute_corner_region(loss, corner)
        lasso_marks.append(Mark("area", region, LASSO_COLOR, opacity=0.1))
        rays = corner + (region - corner) * RAY_LENGTH / REGION_SIDE_LENGTH
        lasso_marks.append(Mark("dashes", rays, LASSO_COLOR, 1, 0.7))

    zero_indices = np.flatnonzero(lasso == 0)
    if len(zero_indices):
        message = f"The lasso sets θ{'₁₂'[zero_indices[0]]} to exactly zero."
    else:
        message = "The lasso keeps both coefficients: its solution is not at a corner."
    panels = [
        _draw_panel(loss, ridge, ridge_marks, RIDGE_COLOR, "dashes"),
        _draw_panel(loss, lasso, lasso_marks, LASSO_COLOR, "area"),
    ]
    return Scene(panels, message)


def _draw_panel(
    loss: QuadraticLoss,
    theta: np.ndarray,
    marks: list[Mark],
    color: str,
    region_shape: Shape,
) -> PanelScene:
    values = ", ".join(format_number(value) if value else "0" for value in theta)
    return PanelScene(
        [*loss.draw_level_curves(theta), *marks, Mark("dots", [theta], color, 5.5)],
        [
            Readout("dots", style.INK, "least squares"),
            Readout("dots", color, "solution", f"({values})"),
            Readout(region_shape, color, "gives a zero"),
        ],
    )


LAB = Lab(
    panels=[
        create_plane(
            "Ridge: the L2 ball",
            "A level curve touches a disc. Only least-squares points on four thin rays "
            "give a zero coefficient.",
        ),
        create_plane(
            "The lasso: the L1 ball",
            "A level curve touches a corner of a diamond. Every least-squares point in "
            "four wide regions gives a zero coefficient.",
        ),
    ],
    controls=[Control("radius", [step / 20 for step in range(4, 35)])],
    handle_kinds=HANDLE_KINDS,
    instructions=INSTRUCTIONS,
    create_state=create_state,
    draw=draw,
)
