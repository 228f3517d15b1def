"""Cutting a pretrained vocabulary down to a domain's, since its table is half of a small model."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice

from tokenizers import Tokenizer

from hierdoc.errors import HierdocError

_TEXTS_AT_ONCE = 2000


def cut_vocabulary(tokenizer: Tokenizer, texts: Iterable[str], size: int) -> tuple[Tokenizer, list[int]]:
    """A tokenizer of the `size` commonest pieces, and the id that each of them had.

    Single letters stay, so a word that has lost its piece is spelt from smaller ones.
    """
    layout = json.loads(tokenizer.to_str())
    if layout["model"]["type"] != "WordPiece":
        raise HierdocError("encoder.vocabulary: needs a model with a WordPiece tokenizer, as BERT has")
    counts: Counter[int] = Counter()
    texts = iter(texts)
    while chunk := list(islice(texts, _TEXTS_AT_ONCE)):
        counts.update(chain.from_iterable(own.ids for own in tokenizer.encode_batch_fast(chunk)))
    pieces = {number: piece for piece, number in layout["model"]["vocab"].items()}
    # Special tokens are named by id all over the layout, so everything up to the last of them stays in place.
    last_special = max(token["id"] for token in layout["added_tokens"])

    def needed(number: int) -> bool:
        letter = pieces[number].removeprefix("##")
        return number <= last_special or (len(letter) == 1 and (letter.isascii() or number in counts))

    ranked = sorted(pieces, key=lambda number: (not needed(number), -counts[number], number))
    kept = sorted(ranked[: max(size, sum(map(needed, pieces)))])
    layout["model"]["vocab"] = {pieces[old]: new for new, old in enumerate(kept)}
    return Tokenizer.from_str(json.dumps(layout)), kept
