"""Markdown files. The markup gives the kinds of block, and is left out of the text."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from hierdoc.document import Document, Kind
from hierdoc.files import read_text
from hierdoc.readers.builder import DocumentBuilder
from hierdoc.readers.wording import ends_sentence, guess_kind

_FRONT_MATTER = re.compile(r"\A---\r?\n(\w+:.*?)\n---\r?\n", re.DOTALL)
_NESTING = {"list_item_open": 1, "list_item_close": -1}


def read(path: Path) -> Document:
    text, builder = read_text(path), DocumentBuilder()
    if front_matter := _FRONT_MATTER.match(text):
        builder.add(front_matter[1].strip(), Kind.FURNITURE)
        text = text[front_matter.end() :]
    # HTML stays text: a parser that skipped it would drop the sentences inside.
    tokens = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).enable("table").parse(text)
    depth = 0
    for position, token in enumerate(tokens):
        depth += _NESTING.get(token.type, 0)
        if token.type == "fence":
            builder.add(token.content.strip(), Kind.TABLE)
        elif token.type == "code_block":
            # Indented text is a paragraph as often as it is code.
            words = " ".join(token.content.split())
            builder.add(words, guess_kind(words, cell=True))
        elif token.type == "inline":
            words = " ".join(_plain(token).split())
            opening = tokens[position - 1]
            level = int(opening.tag[1]) if opening.type == "heading_open" else depth
            builder.add(words, _kind(opening, token, words, depth), depth=level)
    return builder.finish(path)


def _plain(inline: Token) -> str:
    return "".join(" " if child.type.endswith("break") else child.content for child in inline.children or [])


def _kind(opening: Token, inline: Token, words: str, depth: int) -> Kind:
    if opening.type == "heading_open":
        return Kind.HEADING
    if opening.type in ("th_open", "td_open"):
        return Kind.TABLE
    if depth:
        return Kind.LIST_ITEM
    bold = inline.content.startswith("**") and inline.content.endswith("**")
    return Kind.HEADING if bold and not ends_sentence(words) else Kind.PROSE
