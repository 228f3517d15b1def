"""Joining lines into clean text, while keeping track of where each character came from."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from hierdoc.document import Run
from hierdoc.readers.layout.lines import LINE_END_HYPHENS, PADDING, Line

_UNUSUAL = re.compile(
    r"[\s\x00-\x1f]{2,}| [,.;](?!\S)|[^\S ]|[\x00-\x1f\xad\ufb00-\ufb06\uf001\uf002\u200b\ufeff\ufffe\uffff]"
)
_REPLACEMENTS = {
    "\xad": "-",
    "\ufffe": "-",
    "\uf001": "fi",
    "\uf002": "fl",
    "\u200b": "",
    "\ufeff": "",
    PADDING: "",
}
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_WORDS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Syllables that end a word, and never stand after a real hyphen.
_ENDING = re.compile(
    r"(?:[a-z]{0,3}(?:tion|sion|ment|ance|ence|ity|itie|ture|tive|cial|tial|ical|ibl[ey]|ous|nesse?)(?:al|ly)?"
    r"|[b-df-hj-np-tv-z]?(?:ing|ed|er|ie|ly|ant|ent|ate|ated|ize|ized|ise|ised|ory|ary)|ble|ny|ty|ry|cy|al)s?"
)


class Cleaner:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines

    def join(self, lines: Sequence[Line], offset: int, runs: list[Run]) -> str:
        """The text of a paragraph that will start at `offset`. Its runs are added to `runs`."""
        pieces = [piece for line in lines for piece in [(None, line), *(line.rest or [])]]
        parts: list[str] = []
        for position, (_, line) in enumerate(pieces):
            text, separator = line.text, ""
            if position + 1 < len(pieces):
                given, following = pieces[position + 1]
                text, separator = (text, given) if given is not None else self._line_end(text, following.text)
            done = 0
            for match in [*_UNUSUAL.finditer(text), None]:
                start = match.start() if match else len(text)
                if start > done:
                    runs.append(Run(offset, start - done, line.page, line.first_character + done))
                    parts.append(text[done:start])
                    offset += start - done
                last = match.end() - 1 if match else 0
                for character in _replacement(match[0]) if match else "":
                    runs.append(Run(offset, 1, line.page, line.first_character + last))
                    parts.append(character)
                    offset += 1
                done = match.end() if match else done
            parts.append(separator)
            offset += len(separator)
        return "".join(parts)

    def _line_end(self, text: str, following: str) -> tuple[str, str]:
        """The line without a hyphen that only breaks a word, and what goes between it and the next."""
        if text[-1] not in LINE_END_HYPHENS or not text[-2:-1].isalnum():
            return text, "" if text[-1] in "/—" and text[-2:-1].isalnum() else " "
        head, tail = _LAST_WORD.search(text[-40:-1]), _FIRST_WORD.match(following)
        if not head or not tail:
            return text, ""
        suspended = tail[0] in ("and", "or", "to") and following[tail.end() :][:1] != "-"
        if suspended and (head[0] + tail[0]).lower() not in self._vocabulary[0]:
            return text, " "  # "short- and long-term"
        soft = text[-1] == "\xad" or self._breaks_word(head[0].lower(), tail[0].lower(), tail[0].istitle())
        return text[:-1] if soft else text, ""

    def _breaks_word(self, head: str, tail: str, capitalised: bool) -> bool:
        """The document's own spelling decides. In finance a hyphen is more often real ("non-GAAP")."""
        words, compounds = self._vocabulary
        if f"{head}-{tail}" in compounds:
            return False
        if head + tail in words:
            return True
        if capitalised:
            return False
        return tail not in words and (bool(_ENDING.fullmatch(tail)) or (head not in words and self._hyphenates))

    @cached_property
    def _broken(self) -> list[tuple[str, str]]:
        """The two halves at every line-end hyphen."""
        halves = []
        for line, following in pairwise(self._lines):
            if line.text[-1] in LINE_END_HYPHENS:
                head, tail = _LAST_WORD.search(line.text[-40:-1]), _FIRST_WORD.match(following.text)
                halves += [(head[0].lower(), tail[0].lower())] if head and tail else []
        return halves

    @cached_property
    def _hyphenates(self) -> bool:
        """Whether this document was set with automatic hyphenation."""
        return sum(head + tail in self._vocabulary[0] for head, tail in self._broken) > 0.2 * len(self._broken)

    @cached_property
    def _vocabulary(self) -> tuple[set[str], set[str]]:
        """The whole words and the hyphenated pairs that occur within lines."""
        text = "\n".join(line.text for line in self._lines).lower()
        tokens = set(re.sub(rf"[{re.escape(LINE_END_HYPHENS)}]\n", "\0", text).split())
        whole = unicodedata.normalize("NFKC", " ".join(token for token in tokens if "\0" not in token))
        parts = [compound.split("-") for compound in set(_WORDS.findall(whole))]
        pairs = {f"{head}-{tail}" for words in parts for head, tail in pairwise(words)}
        return {word for words in parts for word in words}, pairs


def _replacement(unusual: str) -> str:
    if unusual in _REPLACEMENTS:
        return _REPLACEMENTS[unusual]
    if unusual[-1] in ",.;":
        return unusual[-1]
    return unicodedata.normalize("NFKC", unusual) if unusual.isalpha() else " "
