import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest


def make_grid(side=12, quads=False):
    """A jittered unit square whose cells are all valid."""
    x, y = np.meshgrid(*2 * [np.linspace(0, 1, side)])
    points = np.column_stack([x.ravel(), y.ravel()])
    inside = ((points > 0) & (points < 1)).all(axis=1)
    points[inside] += np.random.default_rng(1).uniform(-0.2, 0.2, (inside.sum(), 2)) / (side - 1)
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    corners = first + np.array([0, 1, side + 1, side])
    return points, corners if quads else corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


@pytest.fixture
def grid():
    return make_grid


@pytest.fixture
def command():
    """Runs `planish smooth`, and returns its report."""
    program = Path(os.environ.get("PLANISH_BUILD", "build")) / "bin" / "planish"
    if not program.exists():
        pytest.skip("the command is not built")

    def smooth(source, output, *flags):
        done = subprocess.run([program, "smooth", source, "-o", output, "--json", *flags], capture_output=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return smooth
