from collections.abc import Sequence
from pathlib import Path

import click

from hierdoc.cli import options
from hierdoc.errors import HierdocError, printable


@click.command()
@click.argument("model")
@click.argument("words", nargs=-1)
@options.outputs("A .csv or .json file; or .txt for VADER's format.")
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, metavar="N", help="Entries to show.")
@click.option("--compare", metavar="OTHER", help="Show the largest differences from it.")
@click.option("--text", help="Show the words of this text, each with its score there.")
@click.option("--positive", metavar="C", help="The positive class, for VADER and --compare.")
@click.option("--negative", metavar="C", help="The negative class.")
def lexicon(
    model: str,
    words: Sequence[str],
    outputs: Sequence[Path],
    top: int,
    compare: str | None,
    text: str | None,
    positive: str | None,
    negative: str | None,
) -> None:
    """Show, compare or export a lexicon.

    MODEL is a model of words, or a lexicon file. With WORDS or phrases, their scores are shown.
    """
    from hierdoc.files import check_output
    from hierdoc.inference.selection import class_named
    from hierdoc.lexicon import writing
    from hierdoc.lexicon.model import as_lexicon
    from hierdoc.loading import load
    from hierdoc.outputs import lexicon_views as views
    from hierdoc.outputs.tables import check_format

    loaded = load(model)
    if text is not None:
        click.echo("\n".join(views.in_context(loaded.explain(text))))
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

    for output in outputs:
        check_format(output, (".csv", ".json", ".txt"))
        check_output(output, table.source)
        if output.suffix.lower() == ".txt":
            left_out = writing.write_vader(table, output, *poles())
            remark = f", without its {left_out:,} phrases: VADER looks up single words" if left_out else ""
        else:
            (writing.write_csv if output.suffix.lower() == ".csv" else writing.write_json)(table, output)
            remark = f" ({len(table.lexicon):,} entries)"
        click.echo(printable(f"Wrote {output}{remark}"))
    if words:
        click.echo("\n".join(views.scores_of(table, words)))
    if compare:
        chosen = poles() if positive or negative else None
        click.echo("\n".join(views.differences(table, as_lexicon(load(compare), compare), top, chosen)))
    if not (outputs or words or compare):
        click.echo("\n".join(views.strongest(table, top)))
