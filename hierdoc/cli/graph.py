from pathlib import Path
from typing import Annotated

import typer

from hierdoc.errors import printable, require_train_extra


def graph(
    terms: Annotated[Path, typer.Argument(help="A table of terms, or a .txt file with one on each line.")],
    corpus: Annotated[list[Path], typer.Argument(help="Documents, folders of them, or tables of texts.")],
    outputs: Annotated[
        list[Path] | None, typer.Option("--output", "-o", help="A .tsv of the triples, or a .png or .svg picture.")
    ] = None,
    vectors: Annotated[Path | None, typer.Option(help="Train RotatE, and draw a PCA of its vectors here.")] = None,
) -> None:
    """Build the graph of terms that occur in the same document."""
    from hierdoc.files import check_output, read_text
    from hierdoc.outputs.tables import check_format
    from hierdoc.readers.corpus import named_texts
    from hierdoc.readers.tables import is_table, read_table
    from hierdoc.terms.graph import Graph, scanned

    for output in [*(outputs or []), *filter(None, [vectors])]:
        check_format(output, (".png", ".svg", ".pdf") if output is vectors else (".tsv", ".png", ".svg", ".pdf"))
        check_output(output, [terms, *corpus])
        if output.suffix.lower() != ".tsv":
            require_train_extra("Drawing a picture")
    table = read_table(terms, ["text", "term", "label"]) if is_table(terms) else None
    names = [" ".join(name.split()) for name in (table.texts("text") if table else read_text(terms).splitlines())]
    texts = (named for source in corpus for named in named_texts(source, whole=True))
    built = Graph.build(names, scanned(texts), ", ".join(map(str, corpus)))
    typer.echo(
        f"{len(built.documents):,} documents link {built.covered.sum():,} of {len(built.terms):,} terms"
        f" ({built.covered.mean():.0%}) in {built.pairs.sum():,} triples"
    )
    for output in outputs or []:
        if output.suffix.lower() == ".tsv":
            built.write_triples(output)
        else:
            from hierdoc.evaluation.term_plots import draw_graph

            draw_graph(built, output)
        typer.echo(printable(f"Wrote {output}"))
    if vectors:
        from hierdoc.evaluation.term_plots import draw_vectors
        from hierdoc.nn.encoders.graph import embed_graph
        from hierdoc.training.loop import run_training

        labels = dict(zip(names, table.texts("label"), strict=True)) if table and table.has("label") else {}
        linked = [term for term, inside in zip(built.terms, built.covered, strict=True) if inside]
        points = embed_graph(built, run_training).entities.detach().cpu().numpy()[built.covered]
        draw_vectors(linked, [labels.get(term, "") for term in linked], points, vectors)
        typer.echo(printable(f"Wrote {vectors}"))
