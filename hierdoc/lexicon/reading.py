"""Lexicon files as models: hierdoc's exports, tables of scores, word lists and the Loughran-McDonald dictionary."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hierdoc.errors import HierdocError, first_line, warn
from hierdoc.files import read_text
from hierdoc.inference.saved import Manifest, check_format_version
from hierdoc.lexicon.model import LexiconModel, bare_recipe
from hierdoc.lexicon.table import Lexicon
from hierdoc.lexicon.writing import BIAS_ROW, ENTRY_COLUMN, SETTINGS_COLUMN
from hierdoc.readers.tables import Table, is_table, parse_number, read_table
from hierdoc.segmenters.words import MAX_PHRASE_WORDS, spell

_ENTRY_COLUMNS = (ENTRY_COLUMN, "word", "words", "text", "term", "token", "phrase")
_CLASS_COLUMNS = ("label", "class", "category", "sentiment", "polarity")
_LOUGHRAN_MCDONALD = re.compile(r"negative|positive|uncertainty|litigious|constraining|complexity|\w+.modal|modal.\w+")
_WORDS = re.compile(r"[\w\s'’.&/-]*[^\W_]['.]?")
_NEUTRAL = "neutral"
# One listed word gives its class about 80%, and none gives neutral about as much.
_LISTED_SCORE, _NEUTRAL_BIAS = 4.0, 2.4


def read_lexicon(path: Path) -> LexiconModel:
    if path.is_dir():
        tables = sorted(filter(is_table, path.iterdir()))
        return read_lexicon(tables[0]) if len(tables) == 1 else _from_word_files(sorted(path.glob("*.txt")), path)
    if path.suffix.lower() == ".json" and (content := read_text(path)).lstrip().startswith("{"):
        return _from_json(content, path)
    if not is_table(path):
        return _from_word_files([path], path)
    table = read_table(path, [*_ENTRY_COLUMNS, *_CLASS_COLUMNS, SETTINGS_COLUMN, "negative", "positive"])
    names = {column.lower(): column for column in table.columns}
    entry_column = next((names[name] for name in _ENTRY_COLUMNS if name in names), None)
    if entry_column is None:
        raise HierdocError(f"{path}: a lexicon needs a column named 'entry' or 'word'; it has {table.columns}")
    if {"litigious", "uncertainty"} <= names.keys() and SETTINGS_COLUMN not in names:
        return _from_loughran_mcdonald(table, entry_column)
    class_column = next((names[name] for name in _CLASS_COLUMNS if name in names), None)
    if class_column and SETTINGS_COLUMN not in names and not table.is_numeric(class_column):
        for line, label in zip(table.lines, table.texts(class_column), strict=True):
            if not label.strip():
                raise HierdocError(f"{path}, row {line}: the {class_column} is empty")
        return _from_lists(zip(table.texts(entry_column), table.texts(class_column), strict=True), path)
    return _from_scores(table, entry_column)


def _from_json(content: str, path: Path) -> LexiconModel:
    try:
        fields = json.loads(content)
        entries, classes = fields["entries"], fields["classes"]
        scores = np.array(list(entries.values()), dtype=float).reshape(len(entries), len(classes))
        return _model(list(entries), scores, classes, fields["bias"], fields["settings"], path)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise HierdocError(f"{path}: not a lexicon that hierdoc exported ({first_line(error)})") from error


def _from_scores(table: Table, entry_column: str) -> LexiconModel:
    path, entries = table.path, [entry.removeprefix("'") for entry in table.texts(entry_column)]
    has_settings = SETTINGS_COLUMN in map(str.lower, table.columns)
    columns = [column for column in table.columns if column != entry_column and column.lower() != SETTINGS_COLUMN]
    # A column of remarks, or the row numbers that pandas adds, is not a class.
    columns = [c for c in columns if table.is_numeric(c) and not re.fullmatch(r"column \d+|Unnamed: \d+", c)]
    if not columns:
        return _from_lists(((entry, _class_of(path)) for entry in entries), path)
    scores = np.array([table.numbers(column) for column in columns]).T
    classes = [column.removeprefix("'") for column in columns]
    for line, entry in zip(table.lines, entries, strict=True):
        if not entry.strip():
            raise HierdocError(f"{path}, row {line}: has scores and no entry")
    bias_rows = [row for row, entry in enumerate(entries) if entry.strip().lower() == BIAS_ROW]
    if not bias_rows and not has_settings:
        if len(columns) == 1:
            classes, scores = ["negative", "positive"], np.hstack([-scores, scores])
        return _counting_model(
            entries, scores * _LISTED_SCORE / (np.median(np.abs(scores[scores != 0])) or 1), classes, path
        )
    if len(bias_rows) != 1 or not has_settings:
        raise HierdocError(f"{path}: an exported lexicon needs its one {BIAS_ROW} row and its {SETTINGS_COLUMN} column")
    try:
        settings = dict(json.loads(table.texts(SETTINGS_COLUMN)[bias_rows[0]]))
    except (ValueError, TypeError) as error:
        raise HierdocError(f"{path}: the {SETTINGS_COLUMN} cell of the {BIAS_ROW} row was changed") from error
    del entries[bias_rows[0]]
    return _model(entries, np.delete(scores, bias_rows, 0), classes, scores[bias_rows[0]].tolist(), settings, path)


def _from_loughran_mcdonald(table: Table, entry_column: str) -> LexiconModel:
    """Each category's column holds the year in which a word was added, negative if it was removed."""
    words = table.texts(entry_column)
    categories = [column for column in table.columns if _LOUGHRAN_MCDONALD.fullmatch(column.lower())]
    listed = ((words[row], name) for name in categories for row in np.flatnonzero(np.array(table.numbers(name)) > 0))
    return _from_lists(listed, table.path, categories)


def _class_of(path: Path) -> str:
    return re.sub(r"[-_ ]?(words?|list)$", "", path.stem, flags=re.IGNORECASE) or "listed"


def _from_word_files(paths: Sequence[Path], origin: Path) -> LexiconModel:
    """A word or phrase a line, in files named after their classes. Comments start with ; or #."""
    if not paths:
        raise HierdocError(f"{origin}: neither a hierdoc model (it has no hierdoc.json) nor a folder of word lists")
    if origin.is_file() and origin.suffix.lower() != ".txt":
        raise HierdocError(f"{origin}: a model is a folder, or a lexicon in a .csv, .tsv, .json or .txt file")
    lines = [(line, path) for path in paths for line in read_text(path).splitlines() if line.strip()[:1] not in ";#"]
    cells = [line.split("\t") for line, _ in lines]
    if cells and all(
        len(own) > 1 and math.isfinite(parse_number(own[1])) for own in cells
    ):  # VADER's and AFINN's form.
        rows = [{ENTRY_COLUMN: own[0], "valence": own[1]} for own in cells]
        return _from_scores(Table(origin, [ENTRY_COLUMN, "valence"], rows, range(1, len(rows) + 1)), ENTRY_COLUMN)
    return _from_lists(((line, _class_of(path)) for line, path in lines), origin)


def _from_lists(listed: Iterable[tuple[str, str]], path: Path, categories: Sequence[str] = ()) -> LexiconModel:
    pairs = [(word, name.strip().lower()) for word, name in listed if word.strip()]
    classes = [name.lower() for name in categories] or sorted({name for _, name in pairs})
    scores = np.zeros((len(pairs), len(classes)))
    for row, (_, name) in enumerate(pairs):
        scores[row, classes.index(name)] = _LISTED_SCORE
        # A good word cancels a bad one, as it does in a count of tone.
        opposite = {"positive": "negative", "negative": "positive"}.get(name)
        if opposite in classes:
            scores[row, classes.index(opposite)] = -_LISTED_SCORE
    return _counting_model([word for word, _ in pairs], scores, classes, path)


def _counting_model(words: list[str], scores: np.ndarray, classes: list[str], path: Path) -> LexiconModel:
    """A table with no settings of its own: scores add up, and a text without evidence is neutral."""
    # "a+" and ":-)" would turn into other entries, such as "a", so only what reads as words is kept.
    kept = [row for row, word in enumerate(words) if _WORDS.fullmatch(unicodedata.normalize("NFC", word.strip()))]
    if odd := sorted(set(words) - {words[row] for row in kept}):
        warn(f"{path}: left out {len(odd)} of the entries, which are symbols and not words, such as '{odd[0]}'")
    merged: dict[str, list[np.ndarray]] = {}
    for entry, row in zip(spell([words[row] for row in kept]), kept, strict=True):
        if not any(np.array_equal(scores[row], known) for known in merged.setdefault(entry, [])):
            merged[entry].append(scores[row])
    scores = np.array([np.sum(rows, axis=0) for rows in merged.values()]).reshape(-1, len(classes))
    settings: dict[str, Any] = {"segmenter": {"type": "word"}, "aggregator": {"type": "sum"}}
    if _NEUTRAL not in map(str.lower, classes):
        classes, scores = [*classes, _NEUTRAL], np.pad(scores, ((0, 0), (0, 1)))
        settings["added_class"] = _NEUTRAL
    bias = [_NEUTRAL_BIAS * (name.lower() == _NEUTRAL) for name in classes]
    return _model(list(merged), scores, classes, bias, settings, path)


def _model(
    words: list[str], scores: np.ndarray, classes: list[str], bias: list[float], settings: Mapping[str, Any], path: Path
) -> LexiconModel:
    check_format_version(settings.get("format_version", 0), path)
    if not words:
        raise HierdocError(f"{path}: the lexicon has no entries")
    entries, rows = spell(words), dict[str, int]()
    for row, entry in enumerate(entries):
        if (first := rows.setdefault(entry, row)) != row and not np.array_equal(scores[first], scores[row]):
            raise HierdocError(f"{path}: '{entry}' is listed twice, with different scores; delete one of the rows")
    recipe = bare_recipe(settings)
    longest = max(rows, key=lambda entry: entry.count(" "))
    if longest.count(" ") >= MAX_PHRASE_WORDS:
        raise HierdocError(f"{path}: '{longest[:60]}' is longer than an entry may be ({MAX_PHRASE_WORDS} words)")
    own = {key: settings[key] for key in ("added_class",) if key in settings}
    manifest = Manifest(
        classes, bias, recipe, "table", own, settings.get("thresholds"), settings.get("calibrated_sentences", True)
    )
    try:
        return LexiconModel(manifest, Lexicon(list(rows), scores[list(rows.values())]))
    except (KeyError, TypeError) as error:
        raise HierdocError(f"{path}: the lexicon's settings are damaged ({first_line(error)})") from error
