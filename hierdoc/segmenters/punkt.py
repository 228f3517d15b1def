"""Sentences by NLTK's Punkt, set up with hierdoc's abbreviations so that it needs no download."""

from collections.abc import Iterator

from hierdoc.document import Document, Span
from hierdoc.errors import require_train_extra
from hierdoc.segmenters.sentence import KNOWN_ABBREVIATIONS


def punkt_sentences(document: Document) -> Iterator[Span]:
    require_train_extra("The punkt segmenter")
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = {*KNOWN_ABBREVIATIONS, "u.s", "u.k", "n.a", "s.a", "p.a", "a.m", "p.m"}
    tokenizer = PunktSentenceTokenizer(parameters)
    for block in document.prose():
        for start, end in tokenizer.span_tokenize(document.text[block.start : block.end]):
            yield block.start + start, block.start + end
