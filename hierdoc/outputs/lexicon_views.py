"""A lexicon in the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import numpy as np

from hierdoc.errors import HierdocError, printable
from hierdoc.inference.explanation import Explanation, margins
from hierdoc.inference.selection import class_named
from hierdoc.lexicon.model import LexiconModel
from hierdoc.outputs.terminal import tinted_words
from hierdoc.segmenters.words import spell


def strongest(model: LexiconModel, top: int) -> Iterator[str]:
    lexicon, ranking = model.lexicon, margins(model.lexicon.scores, model.multi_label)
    shown = [c for c, name in enumerate(model.classes) if name != model.added_class]
    best = [[row for row in np.argsort(-ranking[:, c], kind="stable")[:top] if ranking[row, c] > 0] for c in shown]
    columns = [
        [f"{lexicon.entries[row]} {lexicon.scores[row, c]:+.1f}" for row in rows]
        for c, rows in zip(shown, best, strict=True)
    ]
    yield f"{len(lexicon):,} entries; the strongest for each class:\n"
    yield from _aligned([[model.classes[c] for c in shown], *zip_longest(*columns, fillvalue="")])


def scores_of(model: LexiconModel, words: Sequence[str]) -> Iterator[str]:
    scores, _ = model.lexicon.score(words)
    remarks = ["" if entry in model.lexicon.rows else "not in the lexicon" for entry in spell(words)]
    rows = ([word, *_signed(own), remark] for word, own, remark in zip(words, scores, remarks, strict=True))
    return _aligned([["entry", *model.classes, ""], *rows])


def in_context(explanation: Explanation) -> Iterator[str]:
    yield " ".join(tinted_words(explanation, sentence) for sentence in explanation.sentences) + "\n"
    rows = (
        [segment.text, *_signed(own)] for segment, own in zip(explanation.segments, explanation.scores, strict=True)
    )
    yield from _aligned(
        [["segment", *explanation.classes], *rows, ["probability", *(f"{p:.0%}" for p in explanation.probabilities)]]
    )


def differences(one: LexiconModel, other: LexiconModel, top: int, poles: tuple[str, str] | None) -> Iterator[str]:
    """Table 5 of Blumenthal and Graf (2019): the shared entries whose scaled scores differ most."""
    shared = [entry for entry in one.lexicon.entries if entry in other.lexicon.rows]
    classes = [name for name in one.classes if name.lower() in map(str.lower, other.classes)]
    if not shared or len(classes) < 2:
        raise HierdocError("the two lexicons need entries and two classes in common to be compared")
    pairs = [poles] if poles else [(b, a) for number, a in enumerate(classes) for b in classes[number + 1 :]]
    for pair in pairs:
        first, second = (
            model.polarity(*(class_named(name, model.classes) for name in pair))[
                [model.lexicon.rows[e] for e in shared]
            ]
            for model in (one, other)
        )
        rows = ([shared[row], *_signed([first[row], second[row]])] for row in np.argsort(-abs(first - second))[:top])
        yield printable(f"{pair[0]} (+1) against {pair[1]} (-1), among {len(shared):,} shared entries:")
        yield from _aligned([["entry", "this", "other"], *rows])


def _signed(values: Iterable[float]) -> list[str]:
    return [f"{value:+.2f}" for value in values]


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return (printable("   ".join(map(str.ljust, row, widths)).rstrip()) for row in rows)
