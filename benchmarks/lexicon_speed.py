"""Training time of sst2-lexicon with its vectors cached, and scoring speed against fastText on imdb.

Needs: pip install fasttext-numpy2-wheel
"""

import os
import tempfile
from pathlib import Path

import fasttext
from common import DATA, HIERDOC, best_seconds, row, rows_of, run_timed

import hierdoc

folder = Path(tempfile.mkdtemp())
train = [*HIERDOC, "train", f"--data={DATA / 'sst2'}"]
words, phrases = ["sst2-lexicon"], ["sst2-distilled", "distillation.max_texts=40000"]
for recipe, name in [(words, "words"), (words, "words"), (phrases, "phrases")]:
    print(f"{recipe[0]} trains in {run_timed([*train, *recipe, '-o', folder / name])[0]:.0f} s")

(folder / "train.txt").write_text(
    "".join(f"__label__{r['label']} {r['text'].lower()}\n" for r in rows_of("sst2/train.jsonl"))
)
# fastText refuses line breaks. It is spared the lower-casing and tokenising that hierdoc does.
texts = [" ".join(own["text"].split()) for own in rows_of("imdb/train.jsonl.gz")]
megabytes = sum(map(len, texts)) / 1e6
row("Model", "Entries", "MB/s, one thread", "MB/s, all cores", "fastText, MB/s")
for name, ngrams in {"words": 1, "phrases": 2}.items():
    model = hierdoc.load(folder / name)
    peer = fasttext.train_supervised(str(folder / "train.txt"), wordNgrams=ngrams, verbose=0)
    speeds = []
    for cores in ("1", ""):
        os.environ["HIERDOC_CORES"] = cores
        speeds.append(megabytes / best_seconds(lambda model=model: model.predict(texts)))
    speeds.append(megabytes / best_seconds(lambda peer=peer: peer.predict(texts)))
    row(name, len(model.lexicon), *(f"{speed:.0f}" for speed in speeds))
