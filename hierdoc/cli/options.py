"""Options that several commands share."""

from typing import Annotated

import typer

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="M",
        help="A model folder, a lexicon file, a Hugging Face id, or lexrank. [default: the embedded model]",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
TextColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of texts. [default: text]")]
LabelColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The column of labels. [default: label]")]
SectionOption = Annotated[
    list[str] | None, typer.Option("--section", metavar="TITLE", help='Only this section, such as "Item 7".')
]
PagesOption = Annotated[str | None, typer.Option(metavar="RANGE", help="Only these pages of a PDF, such as 10-40.")]
