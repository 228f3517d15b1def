"""Peak memory of training: fine-tuning on documents of 5,000 sentences, and a corpus ten times as large."""

import gzip
import json
import tempfile
from pathlib import Path

from common import DATA, HIERDOC, row, run_timed

folder = Path(tempfile.mkdtemp())
with gzip.open(DATA / "filing_corpus/unlabelled.jsonl.gz", "rt") as file:
    sentences = [json.loads(line)["text"] for line in file][:5000]


def corpus(name, documents, length):
    for number in range(documents):
        path = folder / name / "ab"[number % 2] / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        start = number % (len(sentences) - length + 1)
        path.write_text("\n\n".join(sentences[start : start + length]), encoding="utf-8")
    return [*HIERDOC, "train", "--data", folder / name, "-o", folder / "model", "training.epochs=1", "data.dev_share=0"]


row("Run", "Seconds", "Peak (MB)")
command = corpus("long", 2, 5000)
row("sentence-bert, 5,000 sentences a document", *run_timed([*command[:4], "sentence-bert", *command[4:]]))
for documents in (200, 2000):
    command = corpus(str(documents), documents, 100)
    row(
        f"frozen, {documents} documents of 100 sentences",
        *run_timed([*command, "aggregator=mean", "training.min_steps=0"]),
    )
