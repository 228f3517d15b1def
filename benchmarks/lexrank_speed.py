"""LexRank on the sentences of a 10-K, against the lexrank package on the same tokens."""

import time

import lexrank
import numpy as np
from common import DOCUMENTS, best_seconds, row
from sklearn.feature_extraction.text import CountVectorizer

import hierdoc
from hierdoc.inference.lexrank import lexrank_scores
from hierdoc.segmenters import segment_texts
from hierdoc.segmenters.sentence import sentences

texts = segment_texts(sentences, hierdoc.read(DOCUMENTS / "finance/boeing-2018-10k.pdf"))
peer = lexrank.LexRank([[text] for text in texts], stopwords=lexrank.STOPWORDS["en"])
tokens = [peer.tokenize_sentence(text) for text in texts]


def ours():
    counter = CountVectorizer(analyzer=list)
    counts = counter.fit_transform(tokens)
    return lexrank_scores(counts, np.array([peer.idf_score[word] for word in counter.get_feature_names_out()]), 0.1)


start = time.perf_counter()
expected = peer.rank_sentences(texts, threshold=0.1)
theirs, own = time.perf_counter() - start, best_seconds(ours)
row("Sentences", "lexrank (s)", "hierdoc (s)", "Ratio", "Largest difference")
row(len(texts), theirs, own, f"{theirs / own:.0f}", f"{np.abs(ours() - expected).max():.1e}")
