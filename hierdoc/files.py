"""Reading text, and writing outputs so that they appear whole or not at all."""

import gzip
import logging
import os
import secrets
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hierdoc.errors import HierdocError

MAX_FILE_BYTES = 2_000_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
_ENCODINGS = ("utf-8", "windows-1252", "utf-16le", "utf-16be")


def check_input(path: Path) -> None:
    if not path.exists():
        raise HierdocError(f"{path}: no such file")
    if not path.is_file():
        raise HierdocError(f"{path}: is {'a folder, ' if path.is_dir() else ''}not a file")
    size = path.stat().st_size
    if size == 0:
        raise HierdocError(f"{path}: the file is empty")
    if size > MAX_FILE_BYTES:
        raise HierdocError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 10**9} GB")


def plain_suffix(path: Path) -> str:
    """The extension in lower case, under any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if its name ends in .gz."""
    check_input(path)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    try:
        with gzip.open(path) as file:
            # Seeking unpacks without keeping anything, so a bomb is refused before it can fill the memory.
            if file.seek(MAX_UNPACKED_BYTES + 1) > MAX_UNPACKED_BYTES:
                raise HierdocError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB")
        return gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise HierdocError(f"{path}: not a whole gzip file ({error})") from error


def read_text(path: Path) -> str:
    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)
    # Tried in this order, after any byte-order mark. Guessing by statistics misreads short files in UTF-8.
    decoded = UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "windows-1252"])
    if decoded.contains_replacement_characters or decoded.original_encoding not in _ENCODINGS:
        raise HierdocError(f"{path}: not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return decoded.unicode_markup or ""


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a bad destination before the work is done, not after."""
    if path.is_dir():
        raise HierdocError(f"{path}: is a folder; give a file name")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise HierdocError(f"{path}: is an input file, and inputs are never changed; choose another name")
    check_writable(path)


def check_writable(path: Path) -> None:
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise HierdocError(f"{path}: cannot write in {folder}; choose another place with -o")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or a folder, which takes the place of `path` once it is complete."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".hierdoc-{secrets.token_hex(6)}.tmp")
    try:
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        if path.is_dir():
            replaced = path.rename(scratch.with_suffix(".old"))
            scratch.rename(path)
            shutil.rmtree(replaced)
        else:
            scratch.replace(path)
    except OSError as error:
        raise HierdocError(f"{path}: could not be written: {error.strerror or error}") from error
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        scratch.unlink(missing_ok=True)


def visible_entries(folder: Path) -> list[Path]:
    """A folder's entries, without the hidden files and leftovers of editors and file managers."""
    entries = (path for path in folder.iterdir() if path.name.lower() not in ("thumbs.db", "desktop.ini"))
    return sorted(path for path in entries if not path.name.startswith((".", "~$", "__MACOSX")))


def files_under(folder: Path) -> list[Path]:
    files = []
    for path in visible_entries(folder):
        if not path.is_dir():
            files.append(path)
        elif not folder.resolve().is_relative_to(path.resolve()):  # A link to a folder above would never end.
            files += files_under(path)
    return files


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hierdoc"
    return Path(os.environ.get("HIERDOC_CACHE") or default)
