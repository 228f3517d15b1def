"""Word files: the body with its text boxes, then the notes. Tracked changes are read as accepted."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

from lxml import etree

from hierdoc.document import Document, Kind
from hierdoc.errors import HierdocError, first_line
from hierdoc.files import read_bytes
from hierdoc.readers.flowing import Flow

MAX_UNPACKED_BYTES = 500_000_000

_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_SPACES = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SAFE = {"resolve_entities": False, "no_network": True}

Style = tuple[Kind | None, float]


def read(path: Path) -> Document:
    flow, data = Flow(), read_bytes(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise HierdocError(f"{path}: has a password, or is an old .doc file; save it as a plain .docx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = sorted(filter(_PARTS.fullmatch, archive.namelist()))
            styles = [name for name in archive.namelist() if name == "word/styles.xml"]
            if sum(archive.getinfo(name).file_size for name in parts + styles) > MAX_UNPACKED_BYTES:
                raise HierdocError(
                    f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB of text"
                )
            known = _styles(archive.open(styles[0])) if styles else {}
            for name in parts:
                _read_part(archive.open(name), known, flow)
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, RuntimeError, NotImplementedError) as error:
        raise HierdocError(f"{path}: not a whole Word file ({first_line(error)})") from error
    builder = flow.build()
    if not builder.length:
        raise HierdocError(f"{path}: the Word file has no text")
    return builder.finish(path)


def _name(element: Any) -> str:
    """Without the namespace, which differs between Word's strict and usual formats."""
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Any, name: str = "val") -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _styles(file: IO[bytes]) -> dict[str, Style]:
    styles: dict[str, Style] = {}
    for _, style in etree.iterparse(file, tag="{*}style", **_SAFE):
        title = _attribute(named).lower() if (named := style.find("{*}name")) is not None else ""
        if heading := re.fullmatch(r"heading (\d)|(?:sub)?title", title):
            styles[_attribute(style, "styleId")] = Kind.HEADING, int(heading[1] or 0)
        elif title.startswith("toc "):
            styles[_attribute(style, "styleId")] = Kind.TABLE, 0
        elif listed := re.fullmatch(r"list (?:bullet|number) ?(\d)?", title):
            styles[_attribute(style, "styleId")] = Kind.LIST_ITEM, int(listed[1] or 1)
        style.clear()
    return styles


def _read_part(file: IO[bytes], styles: dict[str, Style], flow: Flow) -> None:
    rows: list[list[int]] = []
    skipping = 0
    # A drawing is stored twice, for new readers and as a fallback for old ones.
    tags = ["{*}p", "{*}tr", "{*}tc", "{*}Fallback"]
    for event, element in etree.iterparse(file, events=("start", "end"), tag=tags, **_SAFE):
        name, starting = _name(element), event == "start"
        if name == "Fallback":
            skipping += 1 if starting else -1
        elif skipping:
            pass
        elif name == "tr":
            rows.append([]) if starting else flow.end_row(rows.pop())
        elif name == "tc" and starting and rows:
            rows[-1].append(len(flow.items))
        elif name == "p" and not starting:
            _read_paragraph(element, styles, flow)
        if not starting:
            element.clear()


def _read_paragraph(paragraph: Any, styles: dict[str, Style], flow: Flow) -> None:
    for run in paragraph.iter("{*}r"):
        look = {_name(own) for own in run.iterfind("{*}rPr/*") if _attribute(own) not in ("0", "false", "none")}
        if "vanish" in look or _name(run.getparent()) in ("del", "moveFrom"):
            continue
        for child in run:
            name = _name(child)
            if name == "br" and _attribute(child, "type") == "page":
                flow.break_page()
            flow.write(child.text or "" if name == "t" else _SPACES.get(name, ""), bool(look & {"b", "i", "u"}))
    settings = {_name(own): own for own in paragraph.iterfind("{*}pPr//*")}
    kind, level = styles.get(_attribute(settings["pStyle"]), (None, 0)) if "pStyle" in settings else (None, 0)
    if kind is not Kind.HEADING and "numId" in settings and _attribute(settings["numId"]) != "0":
        depth = _attribute(settings["ilvl"]) if "ilvl" in settings else ""
        kind, level = Kind.LIST_ITEM, 1 + int(depth if depth.isdecimal() else 0)
    flow.end_paragraph(kind, level)
