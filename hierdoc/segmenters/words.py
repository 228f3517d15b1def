"""Words and phrases, and how a lexicon spells them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from annotated_types import Interval

from hierdoc import registry
from hierdoc.document import Document, Span
from hierdoc.errors import require_train_extra
from hierdoc.segmenters import segment_texts
from hierdoc.segmenters.scanning import Scan
from hierdoc.segmenters.sentence import sentences

MAX_PHRASE_WORDS = 12


def words(document: Document) -> Iterator[Span]:
    return phrases(document, max_words=1)


def phrases(
    document: Document, *, max_words: Annotated[int, Interval(ge=1, le=MAX_PHRASE_WORDS)] = 3
) -> Iterator[Span]:
    """Every word, and every run of up to `max_words` words. They overlap: a phrase's score adds to its words'."""
    blocks = document.prose()
    found = Scan([document.text[block.start : block.end] for block in blocks]).spans(max_words)
    for block, spans in zip(blocks, found, strict=True):
        yield from map(tuple, (spans + block.start).tolist())


def treebank(document: Document) -> Iterator[Span]:
    """NLTK's Treebank tokens, punctuation included."""
    require_train_extra("The treebank segmenter")
    from nltk.tokenize import TreebankWordTokenizer

    tokenizer = TreebankWordTokenizer()
    for start, end in sentences(document):
        # The tokenizer rewrites quotes, and then cannot always find them again.
        text = document.text[start:end].replace('"', "”").replace("''", "””").replace("``", "““")
        for first, last in tokenizer.span_tokenize(text):
            yield start + first, start + last


def scanned_length(segmenter: Mapping[str, Any]) -> int | None:
    """The longest phrase of a segmenter whose segments a `Scan` finds; `None` for any other."""
    return {"word": 1, "phrase": segmenter.get("max_words", 3)}.get(segmenter["type"])


def spell(texts: Sequence[str]) -> list[str]:
    """The lexicon entry for each text: its words in lower case, or the text itself if it has none."""
    return [" ".join(own) or text.strip() for text, own in zip(texts, Scan(texts).entries(1), strict=True)]


def split_into_entries(segmenter: Mapping[str, Any], texts: Sequence[str]) -> list[list[str]]:
    if length := scanned_length(segmenter):
        return Scan(texts).entries(length)
    segment = registry.configure("segmenter", segmenter)
    return [spell(segment_texts(segment, text)) for text in texts]
