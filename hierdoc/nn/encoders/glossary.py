"""A term read together with its definition."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from torch import Tensor

from hierdoc.nn.encoders import Corpus, Encoder
from hierdoc.nn.encoders.joined import member_encoder, save_member
from hierdoc.readers.tables import read_table
from hierdoc.recipe.parts import EncoderSpec
from hierdoc.terms.matching import term_key

_DEFINITIONS = "glossary.json"


class GlossaryEncoder(Encoder):
    """`data.glossary` is a table with the columns `term` (or `text`) and `definition`, and maybe `synonyms`.

    A term that is not listed takes the definition of its longest listed ending, since English puts the head noun
    last. Without a glossary or a match, `reader` encodes the term alone.
    """

    def __init__(self, saved: Path | None = None, *, reader: EncoderSpec) -> None:
        super().__init__()
        self.reader = member_encoder(reader, saved, "reader")
        self._definitions: dict[str, str] = json.loads((saved / _DEFINITIONS).read_bytes()) if saved else {}
        self._defined = lru_cache(50_000)(self._with_definition)

    @property
    def dimension(self) -> int:  # type: ignore[override]
        return self.reader.dimension

    def prepare(self, corpus: Corpus) -> None:
        if corpus.glossary:
            table = read_table(corpus.glossary, ["text", "term", "definition"])
            for row, term, definition in zip(table.rows, table.texts("text"), table.texts("definition"), strict=True):
                synonyms = row["synonyms"] if isinstance(row.get("synonyms"), list) else []
                for name in [term, *synonyms] if definition.strip() else []:
                    self._definitions.setdefault(term_key(str(name)), definition)
        self.reader.prepare(
            replace(corpus, documents=lambda: (list(map(self._defined, own)) for own in corpus.documents()))
        )

    def _with_definition(self, term: str) -> str:
        words = term_key(term).split(" ")
        endings = (" ".join(words[start:]) for start in range(len(words)))
        definition = next((self._definitions[key] for key in endings if key and key in self._definitions), None)
        return f"{term}: {definition}" if definition else term

    def forward(self, texts: Sequence[str]) -> Tensor:
        return self.reader([self._defined(term) for term in texts])

    def save(self, folder: Path) -> None:
        (folder / _DEFINITIONS).write_text(json.dumps(self._definitions))
        save_member(self.reader, folder, "reader")
