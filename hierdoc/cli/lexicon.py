from pathlib import Path
from typing import Annotated

import typer

from hierdoc.errors import HierdocError, printable


def lexicon(
    model: Annotated[str, typer.Argument(help="A model of words, or a lexicon file.")],
    words: Annotated[list[str] | None, typer.Argument(help="Show the scores of these words or phrases.")] = None,
    outputs: Annotated[
        list[Path] | None, typer.Option("--output", "-o", help="A .csv or .json file; or .txt for VADER's format.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many entries to show.")] = 20,
    compare: Annotated[str | None, typer.Option(metavar="OTHER", help="Show the largest differences from it.")] = None,
    text: Annotated[str | None, typer.Option(help="Show the words of this text, each with its score there.")] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="C", help="The positive class, for VADER and --compare.")
    ] = None,
    negative: Annotated[str | None, typer.Option(metavar="C", help="The negative class.")] = None,
) -> None:
    """Show, compare or export a lexicon."""
    from hierdoc.files import check_output
    from hierdoc.inference.selection import class_named
    from hierdoc.lexicon import writing
    from hierdoc.lexicon.model import as_lexicon
    from hierdoc.loading import load
    from hierdoc.outputs import lexicon_views as views
    from hierdoc.outputs.tables import check_format

    loaded = load(model)
    if text is not None:
        typer.echo("\n".join(views.in_context(loaded.explain(text))))
        if not (outputs or words or compare):
            return
    table = as_lexicon(loaded, model)

    def poles() -> tuple[str, str]:
        try:
            return class_named(positive or "positive", table.classes), class_named(
                negative or "negative", table.classes
            )
        except HierdocError as error:
            raise HierdocError(f"name the two classes with --positive and --negative: {error}") from error

    for output in outputs or []:
        check_format(output, (".csv", ".json", ".txt"))
        check_output(output, table.source)
        if output.suffix.lower() == ".txt":
            left_out = writing.write_vader(table, output, *poles())
            remark = f", without its {left_out:,} phrases: VADER looks up single words" if left_out else ""
        else:
            (writing.write_csv if output.suffix.lower() == ".csv" else writing.write_json)(table, output)
            remark = f" ({len(table.lexicon):,} entries)"
        typer.echo(printable(f"Wrote {output}{remark}"))
    if words:
        typer.echo("\n".join(views.scores_of(table, words)))
    if compare:
        chosen = poles() if positive or negative else None
        typer.echo("\n".join(views.differences(table, as_lexicon(load(compare), compare), top, chosen)))
    if not (outputs or words or compare):
        typer.echo("\n".join(views.strongest(table, top)))
