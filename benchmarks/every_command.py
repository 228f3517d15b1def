"""Every command and public call, on a small and a large input. Name some of: reading training library.

Training is timed with its vectors cached: by a first run, or for terms by terms_quality.py.
"""

import json
import sys
import tempfile
from pathlib import Path

from common import DATA, DOCUMENTS, HIERDOC, best_seconds, row, rows_of, run_timed

import hierdoc

FOLDER = Path(tempfile.mkdtemp())
PDFS = DOCUMENTS / "finance/priips-kid-xs1914695009.pdf", DOCUMENTS / "finance/jpmorgan-2023q1-10q.pdf"
PAGES = DOCUMENTS / "html/medicis-1999-10k.html", DOCUMENTS / "html/apple-2024-10k.html"
WORD = DOCUMENTS / "docx/microsoft-fy23q4-press-release.docx", DOCUMENTS / "docx/microsoft-fy23-10k.docx"
EARLIER = DOCUMENTS / "finance/fomc-2024-12-statement.pdf", DOCUMENTS / "finance/fedex-2023-annual-report.pdf"
NEWS = rows_of("financial_phrasebank/all.jsonl")


def tables(name, rows, sizes):
    for size in sizes:
        (FOLDER / f"{name}-{size}.jsonl").write_text(
            "".join(json.dumps(own) + "\n" for own in rows[:: len(rows) // size])
        )
    return [FOLDER / f"{name}-{size}.jsonl" for size in sizes]


def command(title, *arguments, repeats=2):
    """An argument that is a pair gives the small input and the large one."""
    runs = ([own[size] if isinstance(own, tuple | list) else own for own in arguments] for size in (0, 1))
    row(title, *(f"{min(run_timed([*HIERDOC, *run])[0] for _ in range(repeats)):.2f}" for run in runs))


def reading():
    command("--help; recipes", ("--help", "recipes"))
    for suffix in ("pdf", "html", "csv"):
        command(f"highlight PDF -o .{suffix}", "highlight", PDFS, "-o", FOLDER / f"out.{suffix}")
    command("highlight HTML", "highlight", PAGES, "-o", FOLDER / "out.html")
    command("highlight Word", "highlight", WORD, "-o", FOLDER / "out.html")
    command("highlight --model lexrank", "highlight", PDFS, "--model", "lexrank", "-o", FOLDER / "out.pdf")
    command("compare", "compare", EARLIER, PDFS)
    command("score PDF", "score", PDFS, "-o", FOLDER / "out.csv")
    command("score table", "score", tables("news", NEWS, (100, len(NEWS))), "-o", FOLDER / "out.csv")


def training():
    news, models = tables("news", NEWS, (100, len(NEWS))), [FOLDER / "small", FOLDER / "large"]
    terms = tables("terms", rows_of("finsim2/terms.jsonl"), (100, 591))
    command("train --level word", "train", "--data", news, "--level", "word", "-o", models)
    command("lexicon -o .csv", "lexicon", models, "-o", FOLDER / "words.csv")
    command("highlight --model words.csv", "highlight", PDFS, "--model", FOLDER / "words.csv", "-o", FOLDER / "out.pdf")
    command("train --level sentence", "train", "--data", news, "--level", "sentence", "-o", models)
    command("train --from embedded", "train", "--data", news, "--from", "embedded", "-o", models, repeats=1)
    command("evaluate embedded", "evaluate", "embedded", news)
    command("train --level term", "train", "--data", terms, "--level", "term", "-o", models, repeats=1)
    command("score terms", "score", terms, "--model", models, "-o", FOLDER / "out.csv", repeats=1)
    corpus = DOCUMENTS / "finance/aberdeen-liquidity-2022-prospectus.pdf", DATA / "fund_prospectuses"
    command("graph", "graph", terms, corpus, "-o", FOLDER / "triples.tsv")


def library():
    model, documents, earlier = hierdoc.load(), list(map(hierdoc.read, PDFS)), list(map(hierdoc.read, EARLIER))
    texts, explanations = [own["text"] for own in NEWS], list(map(model.explain, documents))
    for title, call in {
        "load": lambda _: hierdoc.load(),
        "read": lambda size: hierdoc.read(PDFS[size]),
        "narrow": lambda size: hierdoc.narrow(documents[size], pages="1-2"),
        "predict, predict_proba": lambda size: model.predict(texts if size else texts[:100]),
        "explain": lambda size: model.explain(documents[size]),
        "highlights": lambda size: explanations[size].highlights(),
        "contributions_by": lambda size: explanations[size].contributions_by("paragraph"),
        "compare": lambda size: hierdoc.compare(model, earlier[size], documents[size]),
    }.items():
        row(f"{title}()", *(best_seconds(lambda call=call, size=size: call(size)) for size in (0, 1)))


row("Command or call", "Small (s)", "Large (s)")
parts = {"reading": reading, "training": training, "library": library}
for part in sys.argv[1:] or parts:
    parts[part]()
