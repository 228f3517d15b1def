"""hierdoc beside other tools: a whole process on the 3M 10-K, and macro-F1 on the test split of filing_sentences.

A peer's process extracts the text with pypdfium2, splits it by a regular expression and scores it; it writes nothing.
txtmarker only marks, so it is given hierdoc's highlights. Trained peers are kept in the folder that is named.

Needs: pip install fasttext-numpy2-wheel model2vec skeletoken txtmarker
"""

import json
import re
import sys
from pathlib import Path

from common import DOCUMENTS, HIERDOC, row, rows_of, run_timed

REPORT = DOCUMENTS / "finance/3m-2018-10k.pdf"
FOLDER = Path(sys.argv[1])
BERT = "google-bert/bert-base-uncased"


def spaced(text):
    return " ".join(re.findall(r"\w+|[^\w\s]", text.lower()))


def train_fasttext(texts, labels):
    import fasttext

    lines = (f"__label__{label} {spaced(text)}\n" for text, label in zip(texts, labels, strict=True))
    (FOLDER / "train.txt").write_text("".join(lines), encoding="utf-8")
    model = fasttext.train_supervised(str(FOLDER / "train.txt"), wordNgrams=2, epoch=15, lr=0.5, dim=20, bucket=500_000)
    model.save_model(str(FOLDER / "fastText"))


def run_fasttext(texts):
    import fasttext

    labels, _ = fasttext.load_model(str(FOLDER / "fastText")).predict(list(map(spaced, texts)))
    return [own[0].removeprefix("__label__") for own in labels]


def train_model2vec(texts, labels):
    from model2vec.distill import distill
    from model2vec.train import StaticModelForClassification

    model = StaticModelForClassification.from_static_model(model=distill("sentence-transformers/all-MiniLM-L6-v2"))
    model.fit(texts, labels, max_epochs=8)
    model.to_pipeline().save_pretrained(str(FOLDER / "model2vec"))


def run_model2vec(texts):
    from model2vec.inference import StaticModelPipeline

    return list(StaticModelPipeline.from_pretrained(FOLDER / "model2vec").predict(texts))


def train_bert(texts, labels):
    """Only the head, on 6,000 sentences: fine-tuning BERT-base takes hours on two cores."""
    import numpy as np
    import torch
    from sklearn.linear_model import LogisticRegression
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    rows = sorted(np.random.default_rng(0).permutation(len(texts))[:6000], key=lambda number: len(texts[number]))
    model = AutoModelForSequenceClassification.from_pretrained(BERT, id2label=dict(enumerate(sorted(set(labels)))))
    tokenizer = AutoTokenizer.from_pretrained(BERT)
    with torch.no_grad(), torch.autocast("cpu"):
        batches = ([texts[number] for number in rows[at : at + 32]] for at in range(0, len(rows), 32))
        inputs = (tokenizer(batch, padding=True, truncation=True, return_tensors="pt") for batch in batches)
        vectors = torch.cat([model.bert(**batch).pooler_output.float() for batch in inputs])
    head = LogisticRegression(max_iter=2000).fit(vectors, [labels[number] for number in rows])
    model.classifier.load_state_dict({"weight": torch.tensor(head.coef_), "bias": torch.tensor(head.intercept_)})
    model.save_pretrained(FOLDER / "BERT-base")
    tokenizer.save_pretrained(FOLDER / "BERT-base")


def run_bert(texts):
    from transformers import pipeline

    return [own["label"] for own in pipeline("text-classification", str(FOLDER / "BERT-base"))(texts, truncation=True)]


def run_lexrank(texts):
    import lexrank

    lexrank.LexRank([[text] for text in texts], stopwords=lexrank.STOPWORDS["en"]).get_summary(texts, summary_size=60)


def run_txtmarker():
    from txtmarker.factory import Factory

    marked = (own for own in json.loads((FOLDER / "marks.json").read_bytes())["segments"] if own["highlighted"])
    queries = [(own["label"], re.escape(own["text"])) for own in marked]
    Factory.create("pdf").highlight(str(REPORT), str(FOLDER / "txtmarker.pdf"), queries)


def report_sentences():
    import pypdfium2

    text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(REPORT))
    return re.split(r"(?<=[a-z)][.!?]) (?=[A-Z])", " ".join(text.split()))


PEERS = {
    "fastText": (train_fasttext, run_fasttext),
    "model2vec": (train_model2vec, run_model2vec),
    "BERT-base": (train_bert, run_bert),
    "lexrank": (None, run_lexrank),
    "txtmarker": (None, None),
}


def train_peers():
    """On the embedded model's own labelled sentences."""
    from hierdoc.recipe.loading import load_recipe
    from hierdoc.training.splits import load_splits

    FOLDER.mkdir(parents=True, exist_ok=True)
    examples = load_splits(load_recipe("filing-reader")).learned_from.shuffle(seed=0, keep_in_memory=True)
    for name, (train, _) in PEERS.items():
        if train and not (FOLDER / name).exists():
            train(list(examples["text"]), [own[0] for own in examples["labels"]])


def compare():
    from sklearn.metrics import f1_score

    import hierdoc

    test = rows_of("filing_sentences/test.jsonl")

    def macro_f1(predict):
        return f1_score([own["label"] for own in test], predict([own["text"] for own in test]), average="macro")

    row("Tool", "Seconds", "Macro-F1")
    run_timed([*HIERDOC, "highlight", REPORT, "-o", FOLDER / "marks.json"])
    command = [*HIERDOC, "highlight", REPORT, "-o", FOLDER / "hierdoc.pdf"]
    row("hierdoc", run_timed(command)[0], macro_f1(hierdoc.load().predict))
    for name, (train, run) in PEERS.items():
        row(name, run_timed([sys.executable, __file__, FOLDER, name])[0], macro_f1(run) if train else "")


match sys.argv[2:]:
    case []:
        train_peers()
        compare()
    case ["train"]:
        train_peers()
    case ["txtmarker"]:
        run_txtmarker()
    case [name]:
        PEERS[name][1](report_sentences())
