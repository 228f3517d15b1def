"""What the words alone say about a line or a paragraph."""

import re

from hierdoc.document import Kind
from hierdoc.segmenters.sentence import is_abbreviation

# Wingdings' square arrives as "§", which as a section sign has a number after it.
_BULLET = re.compile(r"(?:[•●○◦▪■□▫‣⁃∙·►▶▸➢➤✓✔❖◆◊♦»\ue000-\uf8ff\x80-\x9f]\s*|[-–—−*>o]\s+|§\s+(?![\d\s]))(?=\S)")
_ENUMERATOR = re.compile(
    r"(?:\((?:\d{1,3}|[a-zA-Z]|[ivxl]{1,5}|[IVX]{1,4})\)|(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)])\s+(?=\S)"
)
_STOP = re.compile(r"""[.!?。！？]["'”’)\]]{0,3}(?:\s?\(\w{1,2}\)|\d{1,2}|[¹²³⁴-⁹*†]{1,2})?$""")
_DECIMAL_END = re.compile(r"\d\.\d+$")
_CLAUSE_END = re.compile(r"(?:[:;]|[;,] (?:and|or|and/or)|:\s?[-–—])$")
_DANGLING = re.compile(
    r"(?:,|\b(?:the|a|an|of|to|in|on|at|by|for|from|with|and|or|as|that|which|our|its|their|is|are|was|were|than))$"
)
_INNER_STOP = re.compile(r"[a-z]{3}[.!?] [A-Z]")
_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|will|would|may|might|could|can|shall|must|do|does|did|rose|fell|grew"
    r"|increased|decreased|declined|[Ww]e [a-z]+)\b"
)
_PAST_TENSE = re.compile(r"\b(?!ended)[a-z]{3,}ed (?:an?|the|its|our|that|\W?\d)")
_FIGURE = re.compile(
    r"[-–—−+($€£¥]*\s?\d[\d,.' ]*\s?(?:%|x|p|m|bn|bps|pts)?\)?\s?%?|[-–—−$€£¥%)]+|n/?[am]|n\.[am]\.", re.I
)
SENTENCE_AFTER_WORD = re.compile(r"(?<=[\w)]) +(?=(?:We|Our|The|This|These|An?|In|On|At|As|For|If|During|Under|All) )")
PAGE_NUMBER = re.compile(r"[-–—\s]*(?:page\s+)?((?:[a-z]-\s?)?\d{1,4}|[ivx]{1,6})(?:\s*(?:of|/)\s*\d+)?[-–—\s]*", re.I)
ITEM_LABEL = re.compile(r"item\s+\d{1,2}[a-c]?[.:]?", re.IGNORECASE)
_LEADER = re.compile(r"(?:\. ?){6}|…{3}|_{6}")


def bullet_length(text: str) -> int:
    return match.end() if (match := _BULLET.match(text)) else 0


def marker_length(text: str) -> int:
    """The length of the bullet or number that opens a list item, or 0."""
    return match.end() if (match := _BULLET.match(text) or _ENUMERATOR.match(text)) else 0


def ends_sentence(text: str) -> bool:
    tail = text[-12:]
    return bool(_STOP.search(tail)) and not _DECIMAL_END.search(tail)


def ends_in_abbreviation(text: str) -> bool:
    return is_abbreviation(text.rsplit(None, 1)[-1].rsplit("-", 1)[-1].lstrip("(").rstrip(".").lower())


def ends_clause(text: str) -> bool:
    """Whether the text ends as a lead-in or a list item does."""
    return bool(_CLAUSE_END.search(text[-10:]))


def dangles(text: str) -> bool:
    """Whether the text ends on a word that no sentence or heading ends on."""
    return bool(_DANGLING.search(text[-8:]))


def is_figure(text: str) -> bool:
    return all(_FIGURE.fullmatch(token) for token in text.split())


def has_leader(text: str) -> bool:
    return bool(_LEADER.search(text))


def ends_in_figures(text: str) -> bool:
    """Whether the text ends as a table row does: in several numbers with no words between them."""
    tail = text.rsplit(None, 6)[1:][::-1]
    figures = 0
    for token in tail:
        if token[-1] in ",." or not _FIGURE.fullmatch(token):
            break
        figures += any(map(str.isdigit, token)) or token in "-–—"
    return figures >= 3


def guess_kind(text: str, *, emphasised: bool = False, cell: bool = False) -> Kind:
    """Prose, list item, heading or table. `cell` means that the text stands beside others in a row."""
    marker = marker_length(text)
    words = text[marker:].split()
    lettered = [word for word in words if word[0].isalpha()]
    if not lettered or len(lettered) < 0.3 * len(words):
        return Kind.TABLE
    running = Kind.LIST_ITEM if marker else Kind.PROSE
    uncapitalised = sum(not word[0].isupper() for word in lettered)
    # Titles capitalise all but their short words.
    titled = not any(len(word) > 4 and not word[0].isupper() for word in lettered) and not _VERB.search(text)
    if ends_sentence(text) or ends_clause(text):
        short_title = titled and len(words) < 16 and (uncapitalised < len(words) / 2 or len(words) == 1)
        if short_title and not bullet_length(text) and not text.endswith(";"):
            return Kind.TABLE if cell else Kind.HEADING
        return running
    if len(words) >= 12 and _INNER_STOP.search(text) and not titled:
        return running
    if bullet_length(text):
        return Kind.LIST_ITEM
    if cell:
        return running if len(words) >= 15 and _VERB.search(text) else Kind.TABLE
    if titled or (emphasised and len(words) < 30):
        return Kind.HEADING
    has_verb = _VERB.search(text) or (len(words) >= 8 and _PAST_TENSE.search(text)) or len(words) >= 30
    return running if len(words) >= 4 and has_verb else Kind.HEADING
