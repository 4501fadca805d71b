"""What the commands share: options, the connection and the printing of tables."""

import functools
import inspect
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

import typer
from typer.core import TyperGroup

import slgraph
from slgraph.core.progress import inform

if TYPE_CHECKING:
    import pandas as pd

    from slgraph.graph.connection import Graph as Graph

    Table: TypeAlias = pd.DataFrame
else:  # Typer evaluates annotations, and --help must not wait for pandas and the driver
    Graph = Table = Any

Organism = Annotated[str | None, typer.Option(help="yeast, human, fly, worm, or one that a recipe declared.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed and data give the same answer.")]
Format = Annotated[Literal["table", "tsv", "csv", "json"] | None, typer.Option("--format", help="How to print.")]
Out = Annotated[Path | None, typer.Option(help="Save as .tsv, .csv, .json or .parquet instead of printing.")]
Network = Annotated[str | None, typer.Option(help="functional, physical or a dataset; by default the first loaded.")]
FormatOptions = Annotated[
    list[str] | None, typer.Option("--option", "-o", help="KEY=VALUE for the reader. Repeat a key for a list.")
]
ROWS_ON_SCREEN = 100


@dataclass
class Target:
    """Where the graph is, as the options before the command say."""

    home: Path | None = None
    uri: str | None = None


target = Target()


def group(help: str, cls: type[TyperGroup] | None = None) -> typer.Typer:
    return typer.Typer(
        cls=cls,
        help=help,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def connect() -> Graph:
    return slgraph.connect(target.uri, home=target.home)


def table_command(function: Callable[..., Table]) -> Callable[..., None]:
    """Make a command of a function from the graph to a table, with the options --format and --out."""

    @functools.wraps(function)
    def command(*, output_format: str | None, out: Path | None, **arguments: Any) -> None:
        def run() -> Table:
            with connect() as graph:
                return function(graph, **arguments)

        deliver(run, output_format, out)

    keyword = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY, default=None)
    parameters = list(inspect.signature(function).parameters.values())[1:]
    parameters += [keyword("output_format", annotation=Format), keyword("out", annotation=Out)]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def deliver(run: Callable[[], Table], output_format: str | None, out: Path | None) -> None:
    from slgraph.reports import tables

    saved_as = tables.file_format(out, output_format) if out else ""
    table = run()
    if out:
        tables.save_table(table, out, saved_as)
        inform(f"Wrote {len(table):,} rows to {out}.")
    else:
        show(table, output_format or "table")


def describe(facts: dict[str, str]) -> None:
    for key, value in facts.items():
        typer.echo(f"{key + ':':15}{value}")


def show(table: Table, format: str = "table") -> None:
    from slgraph.reports import tables

    on_screen = format == "table" and sys.stdout.isatty()
    shown = table.head(ROWS_ON_SCREEN) if on_screen else table
    sys.stdout.write(tables.as_text(shown, format, width=shutil.get_terminal_size().columns if on_screen else None))
    if len(shown) < len(table):
        inform(f"These are the first {len(shown)} of {len(table):,} rows: --out FILE saves them all.")


def key_values(pairs: list[str] | None, option: str) -> dict[str, list[str]]:
    """The values given for each key, from options written KEY=VALUE."""
    found: dict[str, list[str]] = {}
    for pair in pairs or []:
        key, equals, value = pair.partition("=")
        if not key or not equals:
            raise slgraph.InputError(f"'{pair}' does not suit {option}: write KEY=VALUE.")
        found.setdefault(key, []).append(value)
    return found


def format_options(pairs: list[str] | None) -> dict[str, Any]:
    """A reader's options. A dot nests a key, as in where.Source=Ensembl."""
    options: dict[str, Any] = {}
    for key, values in key_values(pairs, "--option").items():
        outer, dot, inner = key.partition(".")
        value = values if len(values) > 1 or key in ("yes", "no") else values[0]
        options[outer] = options.get(outer, {}) | {inner: value} if dot else value
    return options
