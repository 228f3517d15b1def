"""A row of results for each file, or for each row of a table of texts."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hierdoc.errors import HierdocError
from hierdoc.inference.predictor import Predictor
from hierdoc.readers import read


def score_file(model: Predictor, path: Path) -> dict[str, Any]:
    """A file that cannot be read gives a row with the reason, so that it does not stop the others."""
    try:
        explanation = model.explain(read(path))
    except (HierdocError, OSError) as error:
        return {"error": str(error)}
    pages = explanation.document.pages
    size = {"pages": len(pages), "pages_without_text": len(pages.without_text)} if pages else {}
    return size | explanation.summary()


def score_texts(model: Predictor, texts: Sequence[str]) -> Iterator[dict[str, Any]]:
    if model.recipe.get("terms"):
        from hierdoc.terms.evidence import term_rows

        yield from term_rows(model, texts)
        return
    for text, explanation in zip(texts, model.explain_all(texts), strict=True):
        if not text.strip():
            yield {"error": "the text is empty"}
        elif explanation.language_problem:
            yield {"error": explanation.language_problem}
        else:
            yield explanation.verdict() | explanation.summary()
