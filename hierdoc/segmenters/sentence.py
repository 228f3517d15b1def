"""Sentences: the reader's layout gives the blocks, and rules split each block."""

import re
from collections.abc import Iterator

from hierdoc.document import Document, Span


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Something always follows these within the sentence.
_NEVER_LAST = _words(
    "mr mrs ms messrs mme dr prof hon rev gen gov sen rep st mt ft v vs e.g i.e cf viz approx ca incl excl esp"
)
# These introduce a number ("No. 3"), and are ordinary words otherwise.
_BEFORE_NUMBER = _words(
    "no nos art arts para paras sec sect fig vol p pp pt ch reg ref ex stat supp rs tel ext est cir c nr"
    " jan feb mar apr jun jul aug sep sept oct nov dec"
)
# These may end a sentence or not; the next word decides.
_ABBREVIATIONS = _words(
    "inc corp co cos ltd bros pty pte bhd intl assn dept univ ave blvd rd jr sr esq al etc mfg govt"
    " cal calif fla del pa va fed civ cir ct app dist"
)
KNOWN_ABBREVIATIONS = _NEVER_LAST | _BEFORE_NUMBER | _ABBREVIATIONS
_OPENERS = _words(
    "a an the this that these those there it its we our us they their he his she her i you your in on at as by"
    " for from to with without within during under since after before upon until over through among if when"
    " while where although though because however therefore accordingly additionally also further furthermore"
    " moreover consequently thus but yet all any each both some such many most much several certain other"
    " another no none not neither one see refer please based given due despite following pursuant"
    " subsequently prior approximately substantially management what which how why"
)
_LABELS = _words("item items note notes part section article exhibit rule")
_NAMED_BY_LETTER = _words("series class appendix schedule annex exhibit part tranche plan phase regulation form")

_END = re.compile(r"""([.!?])[.!?]{0,5}["'”’)\]]{0,3}(?:\(\d{1,2}\)|(?<=[a-z]\.)\d{1,2}|[¹²³⁴-⁹*†]{1,2})?(?=\s)""")
_NEXT_WORD = re.compile(r"""\s+(["'“‘(\[]{0,3})(\S{1,40})""")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]")
_REFERENCE = re.compile(r"\d{1,3}[a-z]?|[ivx]{1,4}")
_LOOK_BACK = 60


def sentences(document: Document) -> Iterator[Span]:
    for block in document.prose():
        yield from sentence_spans(document.text, block.start, block.end)


def sentence_spans(text: str, start: int, end: int) -> Iterator[Span]:
    for stop in _END.finditer(text, start, end):
        following = _NEXT_WORD.match(text, stop.end(), end)
        if following and _ends_sentence(text, start, stop, following):
            yield start, stop.end()
            start = following.start(1)
    if start < end:
        yield start, end


def is_abbreviation(word: str) -> bool:
    """For a word in lower case, without its last full stop."""
    return word in _NEVER_LAST or word in _ABBREVIATIONS or word == "no" or bool(_DOTTED.fullmatch(word))


def _ends_sentence(text: str, start: int, stop: re.Match[str], following: re.Match[str]) -> bool:
    bracket, word = following.groups()
    before = text[max(start, stop.start() - _LOOK_BACK) : stop.start()].split()
    if not before or word[0] in "&§,;:.)–—-/":
        return False
    # Tokenised text sets a full stop apart, and there it always ends a sentence.
    if text[stop.start() - 1] == " " and ".." not in stop[0] and before[-1] != ".":
        return True
    # "eBay" can open a sentence; "and" can only in a text that does without capitals.
    if word.islower() and word[0].isalpha():
        plain_word = before[-1].isalpha() and len(before[-1]) > 1 and before[-1] not in KNOWN_ABBREVIATIONS
        return plain_word and len(stop[0]) == 1 and text[start].islower() and " ".join(before).islower()
    written = before[-1].rsplit("-", 1)[-1].lstrip("\"'“‘([")
    last, previous = written.lower(), before[-2].lower().lstrip('"“(') if len(before) > 1 else ""
    opener = word.rstrip(",:").lower() in _OPENERS and "(" not in bracket
    if stop[1] != ".":
        return word.rstrip(".,").lower() not in _ABBREVIATIONS
    if last in _NEVER_LAST and not (written.isupper() and opener):
        return False
    if last in _BEFORE_NUMBER and any(character.isdigit() for character in word):
        return False
    if len(before) == 1 and _REFERENCE.fullmatch(last):
        return False
    if last in _ABBREVIATIONS or _DOTTED.fullmatch(last):
        return opener or (word[0].islower() and not bracket) or _opens_clause(text, following)
    if len(last) == 1 and last.isalpha():
        return opener or previous in _NAMED_BY_LETTER
    if previous in _LABELS and _REFERENCE.fullmatch(last):
        return opener or before[-2].islower() or bool(_VERB_SOON.match(text, following.end()))
    return True


_VERB_SOON = re.compile(
    r"\s+(?:[a-z]+\s+){0,2}?(?:is|are|was|were|has|have|had|will|may|increased|decreased|rose|fell|grew|declined)\b"
)
_FINITE_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|[a-z]{3,}ed)\b")


def _opens_clause(text: str, following: re.Match[str]) -> bool:
    """After "…are in the U.K.", "Demand there is weak" is a new clause; in "and U.S. GAAP is", it is not."""
    word = following[2]
    if following[1] or not word.istitle() or not _VERB_SOON.match(text, following.end()):
        return False
    before = text[max(following.start() - 2 * _LOOK_BACK, 0) : following.start()]
    clause = re.split(r"[,;:]|\. (?=[A-Z])|\b(?:and|that|which|if|when|because|as|while|where|but|or)\b", before)[-1]
    return bool(_FINITE_VERB.search(clause))
