"""The code in the documentation runs, and the reference names everything."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, labelled_rows, read_csv, write_csv

import hierdoc
from hierdoc import registry
from hierdoc.recipe.spec import Recipe


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/highlighting.md"])
def test_the_python_examples_run(page, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec("\n".join(code_blocks(page, "python")), {})
    assert "red_flag" in capsys.readouterr().out


def test_the_new_level_installs_as_a_package_and_works_everywhere(run, tiny_vectors, tmp_path, monkeypatch):
    level, check = code_blocks("docs/extending.md", "python")
    assert len(level.splitlines()) < 20
    (tmp_path / "source").mkdir()
    (tmp_path / "source/call_turns.py").write_text(level)
    backend = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
    wheel = '[tool.hatch.build]\ninclude = ["call_turns.py"]\n'
    (tmp_path / "source/pyproject.toml").write_text(code_blocks("docs/extending.md", "toml")[0] + backend + wheel)
    install = ["install", "--quiet", "--no-index", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", *install, tmp_path / "source"], check=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    exec(check, {})

    calls = write_csv(tmp_path / "calls.csv", [(f"Host: Hello. Welcome.\nAda: {t}", c) for t, c in labelled_rows()])
    options = "encoder.type=vectors", f"encoder.source={tiny_vectors}", "aggregator=mean"
    assert run("train", "--data", calls, "--level", "turns", *options, "-o", tmp_path / "model").status == 0
    call = "Host: Hello. Welcome.\n\nAda: Sales fell again."
    (tmp_path / "call.txt").write_text(call)
    assert len(hierdoc.load(tmp_path / "model").explain(call).segments) == 2
    assert (
        run("highlight", tmp_path / "call.txt", "--model", tmp_path / "model", "--json").json["document"]["label"]
        == "down"
    )
    run("score", tmp_path / "call.txt", "--model", tmp_path / "model", "-o", tmp_path / "out.csv")
    assert read_csv(tmp_path / "out.csv")[0]["label"] == "down"


def test_the_recipe_reference_names_every_key_and_part():
    reference = (ROOT / "docs/recipes.md").read_text(encoding="utf-8")
    sections = Recipe.model_json_schema()["$defs"].values()
    keys = [*Recipe.model_fields, *(key for section in sections for key in section["properties"])]
    parts = [name for kind, known in registry._PARTS.items() for name in known if isinstance(known[name], str)]
    assert [name for name in keys + parts if not re.search(rf"\b{name}\b", reference)] == []


def test_the_readme_commands_run(run, sample, tiny_bert, tmp_path, monkeypatch):
    """As written, but training on a tiny encoder for a moment."""
    monkeypatch.chdir(tmp_path)
    for name in ("last-year.pdf", "filings/a.pdf"):
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copyfile(sample.name, name)
    for number, (text, label) in enumerate(labelled_rows()):
        Path("reports", label).mkdir(parents=True, exist_ok=True)
        Path("reports", label, f"{number}.txt").write_text(text)
    for name in ("headlines.csv", "terms.csv"):
        write_csv(tmp_path / name, labelled_rows())
    reader = f"encoder.members.meaning.reader.model={tiny_bert}", "members={}"
    lines = [line for block in code_blocks("README.md", "sh") for line in block.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("hierdoc ")]
    assert len(commands) >= 6
    for command in commands:
        if command[0] == "train":
            command += [*(reader if "term" in command else [f"encoder.model={tiny_bert}"]), "training.min_steps=5"]
        result = run(*command)
        assert result.status == 0, result.err
    assert all(Path(name).exists() for name in ("report.highlighted.pdf", "scores.csv", "model/hierdoc.json"))
