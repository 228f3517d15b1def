from collections.abc import Sequence
from pathlib import Path

import click

from hierdoc.cli import options
from hierdoc.errors import printable, require_train_extra


@click.command()
@click.argument("terms", type=options.PATH)
@click.argument("corpus", type=options.PATH, nargs=-1, required=True)
@options.outputs("A .tsv of the triples, or a .png or .svg picture.")
@click.option("--vectors", type=options.PATH, help="Train RotatE, and draw a PCA of its vectors here.")
def graph(terms: Path, corpus: Sequence[Path], outputs: Sequence[Path], vectors: Path | None) -> None:
    """Build the graph of terms that occur in the same document.

    TERMS is a table, or a .txt file with a term on each line. CORPUS is documents, folders, or tables of texts.
    """
    from hierdoc.files import check_output, read_text
    from hierdoc.outputs.tables import check_format
    from hierdoc.readers.corpus import named_texts
    from hierdoc.readers.tables import is_table, read_table
    from hierdoc.terms.graph import Graph, scanned

    for output in [*outputs, *filter(None, [vectors])]:
        check_format(output, (".png", ".svg", ".pdf") if output is vectors else (".tsv", ".png", ".svg", ".pdf"))
        check_output(output, [terms, *corpus])
        if output.suffix.lower() != ".tsv":
            require_train_extra("Drawing a picture")
    table = read_table(terms, ["text", "term", "label"]) if is_table(terms) else None
    names = [" ".join(name.split()) for name in (table.texts("text") if table else read_text(terms).splitlines())]
    texts = (named for source in corpus for named in named_texts(source, whole=True))
    built = Graph.build(names, scanned(texts), ", ".join(map(str, corpus)))
    click.echo(
        f"{len(built.documents):,} documents link {built.covered.sum():,} of {len(built.terms):,} terms"
        f" ({built.covered.mean():.0%}) in {built.pairs.sum():,} triples"
    )
    for output in outputs:
        if output.suffix.lower() == ".tsv":
            built.write_triples(output)
        else:
            from hierdoc.evaluation.term_plots import draw_graph

            draw_graph(built, output)
        click.echo(printable(f"Wrote {output}"))
    if vectors:
        from hierdoc.evaluation.term_plots import draw_vectors
        from hierdoc.nn.encoders.graph import embed_graph
        from hierdoc.training.loop import run_training

        labels = dict(zip(names, table.texts("label"), strict=True)) if table and table.has("label") else {}
        linked = [term for term, inside in zip(built.terms, built.covered, strict=True) if inside]
        points = embed_graph(built, run_training).entities.detach().cpu().numpy()[built.covered]
        draw_vectors(linked, [labels.get(term, "") for term in linked], points, vectors)
        click.echo(printable(f"Wrote {vectors}"))
