"""Figures 1 and 2 of Feng and Wei (2021): the graph, and its vectors after PCA."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from sklearn.decomposition import PCA

from hierdoc.evaluation.plots import picture
from hierdoc.terms.graph import Graph

_NODES, _EDGES, _NAMED = 60, 600, 25


def draw_graph(graph: Graph, path: Path) -> None:
    """The most mentioned terms on a circle, and a sample of their edges, coloured by document."""
    counts = graph.mentions.sum(0) * graph.covered
    shown = np.argsort(-counts, kind="stable")[: min(_NODES, np.count_nonzero(counts))]
    angles = np.full(len(graph.terms), np.nan)
    angles[np.sort(shown)] = np.linspace(0, 2 * np.pi, len(shown), endpoint=False)
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    triples = graph.sample(50 * _EDGES, np.random.default_rng(0))
    triples = triples[np.isin(triples[:, ::2], shown).all(1)][:_EDGES]
    with picture(path, 9, 9) as axes:
        colours = colormaps["tab20"](triples[:, 1] % 20)
        axes.add_collection(LineCollection(list(points[triples[:, ::2]]), colors=colours, linewidths=0.6, alpha=0.5))
        axes.scatter(
            points[shown, 0], points[shown, 1], s=10 + 120 * counts[shown] / counts.max(), color="#1d3557", zorder=2
        )
        for term in shown:
            left = points[term, 0] < 0
            turn, side = np.degrees(angles[term]) + 180 * left, "right" if left else "left"
            x, y = 1.04 * points[term]
            axes.text(x, y, graph.terms[term][:32], size=7, rotation=turn, rotation_mode="anchor", ha=side, va="center")
        axes.set(xlim=(-1.6, 1.6), ylim=(-1.6, 1.6), aspect="equal")
        axes.set_axis_off()


def draw_vectors(terms: Sequence[str], labels: Sequence[str], vectors: np.ndarray, path: Path) -> None:
    points = PCA(2, random_state=0).fit_transform(vectors)
    with picture(path, 9, 7) as axes:
        for number, label in enumerate(sorted(set(labels))):
            own = points[np.array(labels) == label]
            axes.scatter(own[:, 0], own[:, 1], label=label, marker="osD^v"[number // 10 % 5], s=22)
        _name_some(axes, terms, points)
        axes.set(xlabel="First principal component", ylabel="Second principal component")
        if any(labels):
            axes.legend(fontsize=8)


def _name_some(axes: Axes, terms: Sequence[str], points: np.ndarray) -> None:
    """One term in each cell of a grid, so that names seldom overlap."""
    cells = ((points - points.min(0)) / np.ptp(points, axis=0).clip(1e-9) * [3.99, 9.99]).astype(int)
    for row in np.unique(cells, axis=0, return_index=True)[1][:_NAMED]:
        axes.annotate(terms[row][:32], tuple(points[row]), (4, 3), textcoords="offset points", size=7)
