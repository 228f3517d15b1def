"""Word vectors through gensim: read from a file, or trained on the user's text."""

import gzip
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hierdoc.errors import HierdocError, first_line
from hierdoc.files import atomic, cache_folder
from hierdoc.processes import usable_cores
from hierdoc.segmenters.scanning import Scan

_VECTOR_FILE = re.compile(r".*\.(bin|vec|txt)(\.gz)?")
_FASTTEXT_MAGIC = b"\xba\x16\x4f\x2f"
_HEADER = re.compile(rb"(\xef\xbb\xbf)?\d+ \d+\s*")
_GENSIM_SENTENCE = 10_000  # gensim ignores the words after these.
_DIMENSION = 200


class WordVectors(NamedTuple):
    words: list[str]
    matrix: np.ndarray

    def save(self, folder: Path) -> None:
        (folder / "words.json").write_text(json.dumps(self.words))
        np.save(folder / "vectors.npy", self.matrix)

    @classmethod
    def open(cls, folder: Path) -> "WordVectors":
        return cls(json.loads((folder / "words.json").read_bytes()), np.load(folder / "vectors.npy", mmap_mode="r"))


def load_vectors(path: Path, written: str) -> WordVectors:
    """`written` is a path, `owner/repository` or `owner/repository/file`. Parsed once, then memory-mapped."""
    file = path if path.is_file() else _from_hub(written)
    status = file.stat()
    return _cached(repr((file.resolve(), status.st_size, status.st_mtime_ns)), lambda: _parse(file))


def train_vectors(texts: Callable[[], Iterable[str]], start: WordVectors | None, epochs: int) -> WordVectors:
    """word2vec on the texts. With `start`, those vectors are refined, and words the texts lack keep theirs."""
    digest = hashlib.sha256(repr((epochs, start and (len(start.words), start.matrix[:9].tobytes()))).encode())
    for text in texts():
        digest.update(text.encode(errors="replace"))
    return _cached(digest.hexdigest(), lambda: _train(_Sentences(texts), start, epochs))


def _cached(key: str, make: Callable[[], WordVectors]) -> WordVectors:
    folder = cache_folder() / "words" / hashlib.sha256(key.encode()).hexdigest()[:24]
    if not folder.is_dir():
        vectors = make()
        with atomic(folder) as scratch:
            scratch.mkdir()
            vectors.save(scratch)
    return WordVectors.open(folder)


def _from_hub(written: str) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files

    parts = written.split("/", 2)
    if len(parts) < 2 or Path(written).is_absolute() or Path(parts[0]).exists():
        raise HierdocError(f"{written}: no such file of word vectors")
    repository = "/".join(parts[:2])
    try:
        files = parts[2:] or [name for name in list_repo_files(repository) if _VECTOR_FILE.fullmatch(name)]
        if len(files) == 1:
            return Path(hf_hub_download(repository, files[0]))
    except Exception as error:  # The Hub's client raises its own errors and those of its HTTP library.
        raise HierdocError(f"{written}: neither a file nor on Hugging Face ({first_line(error)})") from error
    raise HierdocError(f"{written}: name one .bin, .vec or .txt file of it, as {repository}/FILE; found {files}")


def _parse(path: Path) -> WordVectors:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            first, second = file.readline(100_000), file.readline(100_000)
        if first.startswith(_FASTTEXT_MAGIC):
            vectors = load_facebook_vectors(str(path))
        else:
            text = re.fullmatch(rb"\S+( [-+\d.eE]+)+\s*", second or first)
            header = _HEADER.fullmatch(first)
            vectors = KeyedVectors.load_word2vec_format(
                str(path), binary=not text, no_header=not header, unicode_errors="replace"
            )
    except (ValueError, EOFError, OSError, NotImplementedError) as error:
        raise HierdocError(f"{path}: not word2vec, GloVe or fastText vectors ({first_line(error)})") from error
    return WordVectors([str(word) for word in vectors.index_to_key], vectors.vectors)


class _Sentences:
    """gensim goes over its corpus several times."""

    def __init__(self, texts: Callable[[], Iterable[str]]) -> None:
        self._texts = texts

    def __iter__(self) -> Iterator[list[str]]:
        texts = iter(self._texts())
        while chunk := list(islice(texts, 500)):
            for words in Scan(chunk).entries(1):
                yield from (words[at : at + _GENSIM_SENTENCE] for at in range(0, len(words), _GENSIM_SENTENCE))


def _train(sentences: _Sentences, start: WordVectors | None, epochs: int) -> WordVectors:
    from gensim.models import Word2Vec

    model = Word2Vec(vector_size=start.matrix.shape[1] if start else _DIMENSION, min_count=3, workers=usable_cores())
    model.build_vocab(sentences)
    if not len(model.wv):
        raise HierdocError("too little text to train word vectors on; add data.unlabelled, or give encoder.source")
    given = {word: row for row, word in enumerate(start.words)} if start else {}
    for word in given.keys() & model.wv.key_to_index.keys():
        model.wv.vectors[model.wv.key_to_index[word]] = start.matrix[given[word]]  # type: ignore[union-attr]
    model.train(sentences, total_examples=model.corpus_count, epochs=epochs)
    others = [word for word in given if word not in model.wv]
    rest = [start.matrix[[given[word] for word in others]]] if start else []
    return WordVectors([*model.wv.index_to_key, *others], np.vstack([model.wv.vectors, *rest]))
