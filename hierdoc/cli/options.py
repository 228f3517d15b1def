"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

# Each command checks its own files, with messages that say more than Click's.
PATH = click.Path(readable=False, path_type=Path)

model = click.option(
    "--model",
    "-m",
    metavar="M",
    help="A model folder, a lexicon file, a Hugging Face id, or lexrank. [default: the embedded model]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
text_column = click.option("--text-column", metavar="NAME", help="The column of texts. [default: text]")
label_column = click.option("--label-column", metavar="NAME", help="The column of labels. [default: label]")
sections = click.option(
    "--section", "sections", multiple=True, metavar="TITLE", help='Only this section, such as "Item 7".'
)
pages = click.option("--pages", metavar="RANGE", help="Only these pages of a PDF, such as 10-40.")


def outputs(description: str) -> Callable[[Any], Any]:
    return click.option("--output", "-o", "outputs", type=PATH, multiple=True, help=description)
