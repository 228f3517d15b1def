"""The `hierdoc` command. Each command imports its libraries when it runs, so that `--help` is quick."""

import io
import os
import sys
import warnings
from typing import NoReturn

import click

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


@click.group(
    commands=[highlight, compare, score, train, lexicon, graph, evaluate, recipes], invoke_without_command=True
)
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def app(context: click.Context) -> None:
    """Document classification that shows its evidence."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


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
    except click.Abort:
        _fail("interrupted", 130)
    except click.ClickException as error:
        _fail(f"{error.format_message()} See --help.", 2)
    sys.exit(status or 0)


def _show_warning(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
    """hierdoc's own warnings are for its users; those of its libraries are for programmers."""
    if issubclass(category, HierdocWarning) or sys.warnoptions:
        click.echo(f"hierdoc: warning: {printable(str(message))}", err=True)


def _fail(message: str, status: int = 1) -> NoReturn:
    click.echo(f"hierdoc: {printable(message)}", err=True)
    sys.exit(status)
