"""Run a named query, or the user's own Cypher."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.progress import inform, note, some
from slgraph.cypher.library import NamedQuery, named_queries
from slgraph.graph.connection import Graph
from slgraph.graph.cypher_results import Answer, run_cypher
from slgraph.workflows.cancer import driver_genes
from slgraph.workflows.context import Context, pull
from slgraph.workflows.stored_results import modules_run, screen_entry


def queries() -> pd.DataFrame:
    """The named queries with their parameters. A parameter without a value must be given."""
    rows = [
        (
            own.name,
            " ".join(f"{key}={own.defaults[key]}" if key in own.defaults else key for key in own.examples),
            own.description,
        )
        for own in named_queries().values()
    ]
    return pd.DataFrame(rows, columns=["query", "parameters", "description"])


def query_text(name: str) -> str:
    """A named query's Cypher, to read, change or run from any driver."""
    named = find_query(name)
    return named.text if named else name


def query(
    graph: Graph, cypher: str, parameters: Mapping[str, Any] | None = None, /, *, write: bool = False, **more: Any
) -> pd.DataFrame:
    """Run a named query or Cypher, whose parameters come as a mapping or as keywords.

    In a named query, genes may go by any of their names. A node is shown by its name. Cypher that changes the
    graph is refused unless `write` is set.
    """
    answer = ask(graph, cypher, {**(parameters or {}), **more}, write=write)
    if answer.changes:
        inform("Changed the graph: " + ", ".join(f"{n:,} {key.replace('_', ' ')}" for key, n in answer.changes.items()))
    table = pd.DataFrame(answer.rows, columns=answer.columns)
    return table.drop(columns="picture") if find_query(cypher) else table


def ask(graph: Graph, cypher: str, parameters: Mapping[str, Any], *, write: bool = False) -> Answer:
    named = find_query(cypher)
    if _is_file(cypher):
        from slgraph.loaders.tables import read_text

        cypher = read_text(Path(cypher))
    if write and not named:
        pull(graph, lambda context: None)  # waits for other writers, but must not be repeated as a read may be
        return run_cypher(graph, cypher, dict(parameters), write=True)
    answer = pull(
        graph,
        lambda context: run_cypher(
            graph, *((named.text, bind(context, named, parameters)) if named else (cypher, dict(parameters)))
        ),
    )
    if named and not answer.rows:
        note(f"No rows. This query gives: {named.description}")
    return answer


def find_query(text: str) -> NamedQuery | None:
    """None for a user's own file, and for Cypher, which is never a single word."""
    if _is_file(text):
        return None
    name, known = text.strip().lower().removesuffix(".cypher").replace("_", "-"), named_queries()
    if name not in known and re.fullmatch(r"[\w.-]*", name):
        near = get_close_matches(name, known, cutoff=0.4) or known
        raise InputError(f"There is no query '{text}': try {some(near, 20)}, or give Cypher in quotes.")
    return known.get(name)


def _is_file(text: str) -> bool:
    return text.endswith(".cypher") and Path(text).is_file()


def bind(context: Context, named: NamedQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter, of the right type, with names as the graph spells them."""
    if unknown := given.keys() - named.examples.keys():
        raise InputError(f"{named.name} has no parameter {some(unknown)}: it takes {', '.join(named.examples)}.")
    values = named.defaults | dict(given)
    for key, example in named.examples.items():
        if key not in values:
            raise InputError(f"{named.name} needs the parameter {key}: add -p {key}={example}, with your own value.")
        try:
            values[key] = type(example)(values[key])
        except ValueError as error:
            raise InputError(f"The parameter {key} must be a number, such as {example}.") from error
    organism = given.get("organism")
    for key in ("gene", "other"):
        if key in values:
            organism, gene = context.gene(values[key], organism)
            values |= {"organism": organism, key: context.view.names([gene])[gene]}
    if "hits" in values:
        run = modules_run(context, values["hits"], organism)
        values |= {"organism": run["organism"], "hits": run["hits"]}
    if "screen" in values:
        screen_entry(context, values["screen"])
    if "cancer_type" in values:
        driver_genes(context, "human", values["cancer_type"])
    return values
