"""The embedded model on the test split of filing_sentences, beside TF-IDF with logistic regression."""

from common import DATA, row
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

import hierdoc
from hierdoc.evaluation.data import find_splits

splits = find_splits(DATA / "filing_sentences")
train, test = splits["train"]().to_dict(), splits["test"]().to_dict()
embedded = hierdoc.load()
tf_idf = make_pipeline(
    TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), LogisticRegression(C=10, max_iter=1000)
).fit(train["text"], train["label"])

row("Model", "Macro-F1", *embedded.classes)
for name, model in {"Embedded model": embedded, "TF-IDF": tf_idf}.items():
    scores = f1_score(test["label"], model.predict(test["text"]), labels=embedded.classes, average=None)
    row(name, scores.mean(), *scores)
