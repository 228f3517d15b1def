"""The pieces of a scoring job, and the rows that each gives."""

import glob
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hierdoc.errors import HierdocError
from hierdoc.files import files_under
from hierdoc.inference.explanation import Explanation
from hierdoc.inference.predictor import Predictor
from hierdoc.outputs import records
from hierdoc.readers.tables import Table, is_table, read_table

# A table is cut into enough tasks to keep the cores evenly busy, within these numbers of characters a task.
_TASKS_PER_TABLE, _SMALLEST_TASK, _LARGEST_TASK = 16, 20_000, 300_000
_EVIDENCE = 3

Row = dict[str, Any]
Results = list[list[Row]]
"""The rows of each document or text of a task."""


@dataclass(frozen=True)
class Options:
    by: Literal["document", "section", "sentence", "label"] = "document"
    sections: tuple[str, ...] = ()
    pages: str | None = None


class Task(NamedTuple):
    """One file, or some rows of a table."""

    key: str
    """Changes with the input, so that a changed file is scored again."""
    path: Path
    texts: list[str] | None = None
    rows: Sequence[Row] = ({},)

    def failed(self, reason: str) -> Results:
        return [[{"error": reason}] for _ in self.rows]


def find_inputs(arguments: Sequence[str], own_files: Sequence[Path]) -> list[tuple[Path, bool]]:
    """Each file once, and whether it is a table of texts. In a folder, everything counts as a document."""
    own = {path.resolve() for path in own_files}
    found: dict[Path, tuple[Path, bool]] = {}
    for argument in arguments:
        matches = [argument] if Path(argument).exists() else sorted(glob.glob(argument, recursive=True))  # noqa: PTH207
        paths = [
            (file, not path.is_dir() and is_table(file))
            for path in map(Path, matches)
            for file in (files_under(path) if path.is_dir() else [path])
        ]
        if not paths:
            raise HierdocError(f"{argument}: {'the folder is empty' if matches else 'no such file'}")
        for path, table in paths:
            # hierdoc's own outputs lie beside their sources, and would count a report twice.
            if str(path) == str(Path(argument)) or not (path.resolve() in own or ".highlighted" in path.stem):
                found.setdefault(path.resolve(), (path, table))
    return list(found.values())


def plan_tasks(inputs: Sequence[tuple[Path, bool]], text_column: str) -> tuple[list[Task], list[str]]:
    """The tasks, and the columns that pass through from the tables."""
    tasks: list[Task] = []
    columns: list[str] = []
    for path, tabular in inputs:
        if tabular:
            table = read_table(path, [text_column, "term"])
            tasks += _table_tasks(table, table.texts(text_column))
            columns += table.columns
        else:
            status = path.stat() if path.exists() else None
            tasks.append(Task(repr((str(path), status and (status.st_size, status.st_mtime_ns))), path))
    return tasks, list(dict.fromkeys(columns))


def _table_tasks(table: Table, texts: list[str]) -> Iterator[Task]:
    start = size = 0
    room = min(max(sum(map(len, texts)) // _TASKS_PER_TABLE, _SMALLEST_TASK), _LARGEST_TASK)
    for end, text in enumerate(texts, 1):
        size += len(text) + 50
        if size >= room or end == len(texts):
            key = repr((str(table.path), start, _digest(repr(texts[start:end]).encode())))
            yield Task(key, table.path, texts[start:end], table.rows[start:end])
            start, size = end, 0


def score_file(model: Predictor, path: Path, options: Options) -> Results:
    from hierdoc.readers import read
    from hierdoc.readers.edgar import filing_facts
    from hierdoc.sections import narrow

    document = narrow(read(path), options.sections, options.pages)
    with path.open("rb") as file:
        facts: Row = {"input_sha256": hashlib.file_digest(file, "sha256").hexdigest(), **filing_facts(document)}
    if document.pages:
        facts |= {"pages": len(document.pages), "pages_without_text": len(document.pages.without_text)}
    return [[row | facts for row in _rows(model.explain(document), options)]]


def score_texts(model: Predictor, texts: list[str], options: Options) -> Results:
    if model.recipe.get("terms"):
        from hierdoc.terms.evidence import term_rows

        return [[row] for row in term_rows(model, texts)]
    results: Results = []
    if options.by == "label":
        probabilities = model.predict_proba(texts)
        for label, own in zip(model.labels(probabilities), probabilities.tolist(), strict=True):
            results.append([{"label": label, "probabilities": dict(zip(model.classes, own, strict=True))}])
    for text, explanation in zip(texts, model.explain_all(texts) if not results else [], strict=False):
        if explanation.language_problem:
            results.append([{"error": explanation.language_problem}])
        else:
            verdict = explanation.verdict() if options.by == "document" else {}
            digest = {"input_sha256": _digest(text.encode(errors="replace"))}
            results.append([verdict | row | digest for row in _rows(explanation, options)])
    return [
        rows if text.strip() else [{"error": "the text is empty"}] for text, rows in zip(texts, results, strict=True)
    ]


def _rows(explanation: Explanation, options: Options) -> list[Row]:
    if options.by == "label":
        return [explanation.verdict()]
    if options.by == "sentence":
        rows = records.sentence_records(explanation, explanation.highlights())
    elif options.by == "section":
        rows = [{"section": row.pop("title"), **row} for row in records.section_records(explanation)]
    else:
        evidence = [
            f"[{mark.label}{f', p. {mark.sentence.page}' if mark.sentence.page else ''}] {mark.sentence.text}"
            for mark in (explanation.highlights()[:_EVIDENCE] if len(explanation.sentences) > 1 else [])
        ]
        words = sum(len(sentence.text.split()) for sentence in explanation.sentences)
        rows = [explanation.summary() | {"words": words, "evidence": " | ".join(evidence)}]
    return rows or [{"error": "no sentences were found"}]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
