"""Telling English from other text, so that an English model gives no arbitrary answers."""

import re

import numpy as np

from hierdoc.document import Document, Segment

# Each list leaves out the words that the other language shares ("in", "was", "die").
_ENGLISH = frozenset(
    """
    the of and to that is are were be been by with from this these which or our we its it has have had not at for as
    on any such may would could should their they there than you your
    """.split()
)
_OTHER = frozenset(
    """
    der das und ist sind nicht mit von für auf den dem des ein eine einer im zu zum zur wir wurde werden sich le les
    du une est sont dans pour avec sur qui que nous au aux ont été el los las una por para con del se más fue y il
    di che della delle dei nel sono è gli os uma não com em são foi het een van voor niet zijn och att är för på av
    og til af er ikke ja oli että się nie jest oraz ve bir için dan yang
    """.split()
)
_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f]")
_MIN_ENGLISH_SHARE = 0.2
# English prose has a third of its words in the list above; other languages and garbled fonts have almost none.
_MIN_FUNCTION_WORD_RATE = 0.05
_MIN_WORDS_FOR_RATE = 40


def check_language(document: Document, sentences: list[Segment], language: str | None) -> tuple[np.ndarray, str | None]:
    """Which sentences a model of this language can read; and a complaint if that is little of the document."""
    if language is None:
        return np.ones(len(sentences), dtype=bool), None
    texts = [sentence.text for sentence in sentences]
    readable = np.array([not is_foreign(text) for text in texts], dtype=bool)
    english = sum(len(text) for text, ok in zip(texts, readable, strict=True) if ok)
    # A report in another script can have few recognisable sentences, so the whole text counts too.
    if (
        english < _MIN_ENGLISH_SHARE * sum(map(len, texts))
        or (english < _MIN_ENGLISH_SHARE * len(document.text) and is_foreign(document.text))
        or _lacks_function_words(" ".join(texts[:: len(texts) // 200 + 1]))
    ):
        return readable, "not in English, the only language that this model reads"
    return readable, None


def is_foreign(text: str) -> bool:
    words = _WORD.findall(text)
    if not text.isascii() and len(_NOT_LATIN.findall(text)) > 0.3 * sum(map(len, words)):
        return True
    other = len(_OTHER.intersection(words))
    return other >= 2 and other > sum(word.lower() in _ENGLISH for word in words)


def _lacks_function_words(text: str) -> bool:
    words = _WORD.findall(text.lower())
    english = sum(word in _ENGLISH for word in words)
    return len(words) >= _MIN_WORDS_FOR_RATE and english < _MIN_FUNCTION_WORD_RATE * len(words)
