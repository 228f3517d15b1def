"""An explanation as a table in a notebook."""

from html import escape
from typing import TYPE_CHECKING

from hierdoc.inference.colours import class_colours, coloured_words

if TYPE_CHECKING:
    from hierdoc.inference.explanation import Explanation

_SHOWN_WHOLE = 10


def as_html(explanation: "Explanation") -> str:
    """A short text in full, and a long one by its highlights."""
    colours = class_colours(explanation.classes)

    def tinted(text: str, label: str | None) -> str:
        style = f" style='background:#{colours[label]};color:#000' title='{escape(label)}'" if label else ""
        return f"<span{style}>{escape(text)}</span>"

    def row(number: int) -> str:
        sentence, label = explanation.sentences[number], explanation.sentence_labels[number]
        words = "".join(tinted(*piece) for piece in coloured_words(explanation, sentence))
        return (
            f"<tr><td>{tinted(label or '', label)}</td><td>{explanation.sentence_probabilities[number].max():.0%}</td>"
            f"<td>{sentence.page or ''}</td><td style='text-align:left'>{words}</td></tr>"
        )

    count = len(explanation.sentences)
    shown = range(count) if count <= _SHOWN_WHOLE else [mark.number for mark in explanation.highlights()]
    counts = ", ".join(f"{count} {name}" for name, count in explanation.summary()["counts"].items())
    # The classes keep a notebook from typesetting the text between two dollar signs as a formula.
    return (
        f"<div class='tex2jax_ignore mathjax_ignore'><p>{escape(explanation.document.name)}: {escape(counts)}</p>"
        "<table><tr><th>Class</th><th>Probability</th><th>Page</th><th>Sentence</th></tr>"
        f"{''.join(map(row, shown))}</table></div>"
    )
