"""The `hierdoc` command. Each command imports its libraries when it runs, so that `--help` is quick."""

import io
import os
import sys
import warnings
from typing import Annotated, NoReturn

import typer

from hierdoc import __version__
from hierdoc.cli.compare import compare
from hierdoc.cli.evaluate import evaluate
from hierdoc.cli.graph import graph
from hierdoc.cli.highlight import highlight
from hierdoc.cli.lexicon import lexicon
from hierdoc.cli.recipes import recipes
from hierdoc.cli.score import score
from hierdoc.cli.train import train
from hierdoc.errors import HierdocError, HierdocWarning, printable

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (highlight, compare, score, train, lexicon, graph, evaluate, recipes):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Document classification that shows its evidence."""
    if version or context.invoked_subcommand is None:
        typer.echo(f"hierdoc {__version__}" if version else context.get_help())
        raise typer.Exit


def main(arguments: list[str] | None = None) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = app(arguments, prog_name="hierdoc", standalone_mode=False)
    except HierdocError as error:
        _fail(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except typer.Abort:
        _fail("interrupted", 130)
    except typer.TyperException as error:
        _fail(f"{error.format_message()} See --help.", 2)
    sys.exit(status or 0)


def _show_warning(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
    """hierdoc's own warnings are for its users; those of its libraries are for programmers."""
    if issubclass(category, HierdocWarning) or sys.warnoptions:
        typer.echo(f"hierdoc: warning: {printable(str(message))}", err=True)


def _fail(message: str, status: int = 1) -> NoReturn:
    typer.echo(f"hierdoc: {printable(message)}", err=True)
    sys.exit(status)
