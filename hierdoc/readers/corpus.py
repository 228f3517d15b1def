"""The texts of a table, a document, or a folder of either."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hierdoc.errors import HierdocError
from hierdoc.files import files_under
from hierdoc.readers import read
from hierdoc.readers.tables import is_table, read_table


def corpus_files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    paths = [path for path in files_under(source) if path.stem.upper() not in ("README", "SOURCES", "LICENSE")]
    if not paths:
        raise HierdocError(f"{source}: the folder is empty; it should hold the corpus")
    return paths


def named_texts(
    source: Path | Iterable[Path], text_column: str = "text", *, whole: bool = False
) -> Iterator[tuple[str, str]]:
    """A document gives its prose; with `whole` also its headings and tables."""
    for path in corpus_files(source) if isinstance(source, Path) else source:
        if is_table(path):
            table = read_table(path, [text_column])
            rows = zip(table.lines, table.texts(text_column), strict=True)
            yield from ((f"{path}:{line}", text) for line, text in rows if text.strip())
        else:
            document = read(path)
            yield str(path), document.text if whole else document.prose_text() or document.text
