"""Every lab draws any state that its controls can reach, in every renderer."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from regtools.explore import show_lab
from regtools.explore.definition import RENDER_MODE_VARIABLE
from regtools.explore.lab import LabFigure
from regtools.explore.lab_image import render_lab_image
from regtools.explore.metadata import FIGURE_MIME_TYPE, FigureMetadata
from regtools.labs import LABS, compute_frame
from regtools.labs.scene import Mark

pytestmark = pytest.mark.filterwarnings("error")


def generate_states(lab, rng):
    """Yield random states, many with coincident, collinear or very few points."""
    start = lab.create_state()
    panel = lab.panels[0]
    low, high = np.transpose([panel.x.limits, panel.y.limits])
    for level_count in [1, 2, 3, 300] * 15:
        kinds = start.kinds
        if min_count := lab.handle_kinds[0].min_count:
            counts = rng.choice([min_count, 5, 30], len(lab.handle_kinds))
            kinds = np.repeat(np.arange(len(counts)), counts)
        fractions = rng.integers(level_count, size=(len(kinds), 2))
        points = low + (high - low) * fractions / max(level_count - 1, 1)
        if lab.handle_kinds[0].is_x_fixed:
            points[:, 0] = start.points[:, 0]
        values = [rng.choice(control.values).item() for control in lab.controls]
        yield replace(start, points=points, kinds=kinds, values=values)


@pytest.mark.parametrize("name", LABS)
def test_any_reachable_state_gives_finite_json(name):
    lab = LABS[name]
    for state in generate_states(lab, np.random.default_rng(0)):
        request = {"name": name, "state": state.to_json(), "resample": False}
        frame = compute_frame(request)
        assert (
            json.loads(json.dumps(frame, allow_nan=False))["state"] == request["state"]
        )
        assert len(frame["scene"]["panels"]) == len(lab.panels)


def test_mark_encodes_its_points_as_clipped_thousandths():
    mark = Mark("line", [(0.0016, -2), (np.inf, 1.5)], "red")
    assert mark.to_json()["points"] == [2, -2000, 1_000_000, 1500]


def test_mark_rejects_nan():
    with pytest.raises(ValueError, match="NaN"):
        Mark("line", [(0, np.nan)], "red").to_json()


@pytest.mark.parametrize("name", LABS)
def test_first_values_are_on_the_sliders(name):
    lab = LABS[name]
    for control, value in zip(lab.controls, lab.create_state().values, strict=True):
        assert value in control.values


@pytest.mark.parametrize("name", [name for name, lab in LABS.items() if lab.resample])
def test_new_noise_changes_the_scene_and_keeps_the_inputs(name):
    first = LABS[name].to_json()
    frame = compute_frame({"name": name, "state": first["state"], "resample": True})
    assert frame["scene"] != first["scene"]
    inputs = [x for x, _ in frame["state"]["points"]]
    assert inputs == [x for x, _ in first["state"]["points"]]


@pytest.mark.parametrize("name", LABS)
def test_still_has_nothing_clipped_at_its_edges(name):
    image = Image.open(io.BytesIO(render_lab_image(LABS[name], "png", 1)))
    pixels = np.asarray(image.convert("L"))
    assert pixels.min() < 100
    assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255


@pytest.mark.parametrize(
    ("mode", "mime_type"),
    [
        ("", "application/vnd.jupyter.widget-view+json"),
        ("page", "text/html"),
        ("paper", "image/png"),
    ],
)
def test_mode_selects_the_renderer(mode, mime_type, monkeypatch):
    monkeypatch.setenv(RENDER_MODE_VARIABLE, mode)
    bundle = LabFigure("sparsity", "Corners.")._repr_mimebundle_()
    assert set(bundle) == {mime_type, FIGURE_MIME_TYPE}
    assert FigureMetadata.from_json(bundle[FIGURE_MIME_TYPE]).label == "Lab"


def test_unknown_name_lists_the_labs():
    with pytest.raises(ValueError, match="one of overfitting, .*got 'lasso'"):
        show_lab("lasso", caption="")
