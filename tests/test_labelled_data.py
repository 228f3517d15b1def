import gzip
import json

import datasets
import pyarrow
import pyarrow.parquet
import pytest

from hierdoc.errors import HierdocError
from hierdoc.evaluation.data import find_splits
from hierdoc.evaluation.examples import class_names

ROWS = [{"text": "Sales rose, by £5m.", "label": "up"}, {"text": 'A "poor" year; sadly.', "label": "down"}]
CSV = 'text,label\n"Sales rose, by £5m.",up\n"A ""poor"" year; sadly.",down\n'
SEMICOLONS = 'text;label\nSales rose, by £5m.;up\n"A ""poor"" year; sadly.";down\n'
JSON_LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


def rows_of(path, split="train"):
    return [{"text": row["text"], "label": row["labels"][0]} for row in find_splits(path)[split]()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", CSV.encode()),
        ("bom.CSV", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("windows.csv", CSV.encode("cp1252")),
        ("wide.csv", CSV.encode("utf-16")),
        ("mac.csv", CSV.replace("\n", "\r").encode()),
        ("semicolons.csv", SEMICOLONS.encode()),
        ("hint.csv", f"sep=;\n{SEMICOLONS}".encode()),
        ("title.csv", f"Labels for March,\n,\n{CSV},\n\n".encode()),
        ("header.csv", CSV.replace("text,label", " Text ,LABEL").encode()),
        ("unquoted.tsv", 'text\tlabel\nSales rose, by £5m.\tup\nA "poor" year; sadly.\tdown\n'.encode()),
        ("lines.jsonl", f"{JSON_LINES}\n".encode()),
        ("array.json", json.dumps(ROWS, indent=2).encode()),
        ("packed.jsonl.gz", gzip.compress(JSON_LINES.encode())),
    ],
)
def test_a_table_gives_the_same_rows_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert rows_of(tmp_path / name) == ROWS


def test_parquet(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "rows.parquet")
    assert rows_of(tmp_path / "rows.parquet") == ROWS


def test_a_stray_quote_in_a_tsv_swallows_no_rows(tmp_path):
    (tmp_path / "a.tsv").write_text('text\tlabel\n"Sales rose\tup\nCosts fell"\tdown\n')
    assert [row["label"] for row in rows_of(tmp_path / "a.tsv")] == ["up", "down"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "sentence,label\nHi,up\n", "no column 'text'"),
        ("a.csv", "text,label\nHi,up\nSales rose, a lot,up\n", "row 3: 3 cells under 2 columns"),
        ("a.csv", "text,label\nHi,up\nHo,\n", "row 3: the label is empty"),
        ("a.csv", "text,label\n ,up\n", "row 2: the text is empty"),
        ("a.csv", 'text,label\n"Hi,up\nHo,down\n', "misplaced quotes"),
        ("a.csv", "text,label,label\nHi,up,down\n", "two columns are named 'label'"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.jsonl", '{"text": "Hi", "label": "up"}\n{oops\n', "line 2: not JSON"),
        ("a.xlsx", "PK", "save the sheet as CSV"),
    ],
)
def test_a_bad_table_is_named_with_its_row(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(HierdocError, match=f"{name}.*{message}"):
        rows_of(tmp_path / name)


def test_a_folder_of_splits(tmp_path):
    for name in ("train.jsonl", "Validation.jsonl", "README.md"):
        (tmp_path / name).write_text(JSON_LINES)
    assert set(find_splits(tmp_path)) == {"train", "dev"}
    assert rows_of(tmp_path, "dev") == ROWS


def test_a_folder_per_class(tmp_path):
    for row in ROWS:
        (tmp_path / row["label"]).mkdir()
        (tmp_path / row["label"] / "one.txt").write_text(row["text"], encoding="utf-8")
        (tmp_path / row["label"] / ".DS_Store").write_bytes(b"\0")
    assert rows_of(tmp_path) == ROWS[::-1]


def test_a_hub_data_set_gives_class_names(monkeypatch, tmp_path):
    features = datasets.Features({"text": datasets.Value("string"), "label": datasets.ClassLabel(names=["down", "up"])})
    split = datasets.Dataset.from_list(ROWS, features=features)
    monkeypatch.setattr(datasets, "load_dataset", lambda name, config: {"train": split, "validation": split})
    monkeypatch.chdir(tmp_path)
    assert rows_of(tmp_path.relative_to(tmp_path) / "someone/headlines", "dev") == ROWS


def test_labels_that_differ_in_case_or_spaces_are_one_class():
    assert class_names(["Red flag", "red_flag", "red_flag", "UP"]) == ["UP", "red_flag"]


def test_every_unreadable_file_is_named_before_training(tmp_path):
    for name, content in {"up/a.txt": "Sales rose.", "up/b.pdf": "%PDF-1.4", "down/c.txt": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    with pytest.raises(HierdocError, match=r"c\.txt: the file is empty.*b\.pdf.*truncated"):
        rows_of(tmp_path)
