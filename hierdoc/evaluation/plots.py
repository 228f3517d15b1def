"""Pictures of a model's figures."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hierdoc.files import atomic

PICTURE_FORMATS = (".png", ".svg", ".pdf")


@contextmanager
def picture(path: Path, width: float, height: float) -> Iterator[Axes]:
    # Class names and terms are text, also between dollar signs.
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = Figure((width, height), layout="constrained")
        yield figure.subplots()
        with atomic(path) as scratch:
            figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=110)


def draw_confusion(figures: Mapping[str, Any], path: Path) -> None:
    counts, classes = np.array(figures["confusion"]), list(figures["classes"])
    shares = counts / counts.sum(1, keepdims=True).clip(1)
    side = min(3 + 0.45 * len(classes), 30)
    with picture(path, side, side) as axes:
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        axes.set_xticks(range(len(classes)), classes, rotation=45, ha="right")
        axes.set_yticks(range(len(classes)), classes)
        axes.set(xlabel="Predicted", ylabel="Gold")
        for row, place in np.argwhere(counts):
            colour = "white" if shares[row, place] > 0.5 else "black"
            axes.text(place, row, str(counts[row, place]), ha="center", va="center", color=colour)
