"""Load files into the graph, and remove them."""

import json
import time
from dataclasses import asdict
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from slgraph.core.download import sha256
from slgraph.core.errors import DownloadError, InputError, MissingDataError
from slgraph.core.facts import Facts, dataset_id
from slgraph.core.organisms import ANY_ORGANISM, ORGANISMS, Organism
from slgraph.core.progress import inform, note, step, track
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.loaders import fetch
from slgraph.loaders.files import require_file
from slgraph.loaders.formats import FORMATS, find_format, own_options, prepare
from slgraph.loaders.ledger import Ledger
from slgraph.loaders.load import Load
from slgraph.loaders.recipe import Recipe, Source, make_source, read_recipe, recipe_path
from slgraph.loaders.tables import read_text
from slgraph.workflows.context import ONTOLOGY, Context, pull


def load(graph: Graph, recipe: str | Path, *, data: str | Path | None = None, refresh: bool = False) -> pd.DataFrame:
    """Load every source of a recipe: yeast, human, fly, worm, or a TOML file.

    Files are looked for in `data` before they are downloaded. Downloads are reused for a month, unless
    `refresh` is set. A source that fails does not stop the others: the error is raised at the end.
    """
    table, failures = load_sources(graph, read_recipe(recipe, Path(data) if data else None), refresh)
    raise_failures(failures)
    return table


def add(
    graph: Graph, format: str, file: str | Path, *, organism: str | None = None, name: str | None = None,
    options: dict[str, Any] | None = None,
) -> pd.DataFrame:  # fmt: skip
    """Load one file as a dataset, named after the file unless `name` is given."""
    source = make_source(format, Path(file), organism and organism.lower(), name, options or {})
    require_file(source.path)
    return pd.DataFrame([_load_source(graph, source, source.path, {})])


def remove(graph: Graph, name: str) -> None:
    """Remove a dataset or a run, with every relationship that it wrote."""
    entries = pull(graph, lambda context: context.catalogue.entries)
    named = [entry for entry in entries if entry.name == name]
    if not named:
        near = get_close_matches(name, [entry.name for entry in entries])
        cure = f"the nearest names are {', '.join(near)}" if near else "`slgraph status` lists them"
        raise InputError(f"No dataset or run is called '{name}': {cure}.")
    writer.remove(graph, min(named, key=lambda entry: entry.kind)["id"])
    inform(f"Removed {name}.")


def recipe(name: str | Path) -> str:
    """A recipe's text, to save and edit."""
    return read_text(recipe_path(name))


def formats() -> pd.DataFrame:
    """The formats, each with its own options. A star marks those that must be given."""
    options = [
        " ".join(key + "*" * (option.default is option.empty) for key, option in own_options(name).items())
        for name in FORMATS
    ]
    return pd.DataFrame({"format": list(FORMATS), "options": options})


def load_sources(graph: Graph, recipe: Recipe, refresh: bool) -> tuple[pd.DataFrame, list[Exception]]:
    for source in recipe.sources:
        if not source.url:
            require_file(source.path)
    refreshed_since = time.time() if refresh else None
    outcomes, failures = [], list[Exception]()
    for source in track(recipe.sources, "Loading datasets"):
        try:
            file = fetch.obtain(source, refreshed_since=refreshed_since)
            outcomes.append(_load_source(graph, source, file, recipe.declared))
        except MissingDataError as error:
            if not failures:
                failures.append(error)
            note(f"Skipped {source.name}. {error}")
        except DownloadError as error:
            failures.append(DownloadError(f"{error}."))
        except InputError as error:
            fetch.forget(source)
            failures.append(error)
    return pd.DataFrame(outcomes), failures


def raise_failures(failures: list[Exception]) -> None:
    if failures:
        raise type(failures[0])("\n".join(dict.fromkeys(map(str, failures))))


def _load_source(graph: Graph, source: Source, file: Path, declared: dict[str, Organism]) -> dict[str, Any]:
    checksum = sha256(file)
    with step(f"Reading {source.name}"):
        facts, properties = pull(graph, lambda context: _parse(context, source, file, checksum, declared))
    if facts:
        writer.write(graph, "Dataset", source.name, facts, properties)
    counts = {key: properties[key] for key in ("rows", "rows_kept", "rows_dropped", "dropped")}
    return {"dataset": source.name, "outcome": "loaded" if facts else "up to date", **counts}


def _parse(
    context: Context, source: Source, file: Path, checksum: str, declared: dict[str, Organism]
) -> tuple[Facts | None, dict[str, Any]]:
    """The file's facts, or None if the stored dataset is up to date, and the dataset's properties."""
    format = find_format(source.format)
    subjects = {"shared": [], "facts": ["genes", "names"]}.get(format.stage, ["genes"])
    organisms = [source.organism, *filter(None, [source.options.get("other")])]
    reads = [f"{name}:{subject}" for name in organisms for subject in subjects] + [ONTOLOGY] * format.needs_ontology
    settings = {"format": source.format, "organism": source.organism, "options": _recorded(source.options)}
    settings |= {"checksum": checksum, "licence": source.licence, "slgraph": version("slgraph")}
    provenance = context.catalogue.provenance(source.name, reads, settings)
    if stored := context.catalogue.current("Dataset", source.name, provenance):
        return None, dict(stored.properties)
    _check_replacement(context, source, file)

    organism = _organism(context, source, declared)
    read, layout = prepare(source.format, source.options)
    loading = Load(file, source.name, organism, context.known(subjects, without=source.name), layout)
    read(loading)
    facts, ledger = loading.finish(), loading.ledger
    _record_dropped(facts, source.name, ledger)
    if ledger.dropped:
        note(f"{source.name}: of {ledger.rows:,} rows, dropped {ledger.summary()}.")
    return facts, provenance | {
        "format": source.format,
        "organism": source.organism,
        "organism_details": json.dumps(asdict(organism)),
        "origin": source.url if file != source.path else str(file.resolve()),
        "version": source.version or facts.details.get("version") or f"file of {_modified(file)}",
        "checksum": checksum,
        "licence": source.licence or "not stated",
        "rows": ledger.rows,
        "rows_kept": ledger.kept,
        "rows_dropped": ledger.dropped.total(),
        "dropped": ledger.summary(),
    }


def _organism(context: Context, source: Source, declared: dict[str, Organism]) -> Organism:
    if source.organism == ANY_ORGANISM:
        return Organism(ANY_ORGANISM)
    if find_format(source.format).stage == "genes" and source.organism in declared | ORGANISMS:
        return (declared | ORGANISMS)[source.organism]
    return context.organism(source.organism)


def _check_replacement(context: Context, source: Source, file: Path) -> None:
    """Two unrelated files may share a name. The second must not silently take the first one's place."""
    stored = context.catalogue.named("Dataset", source.name)
    if stored is None:
        return
    relation = stored.settings["options"].get("relation") == source.options.get("relation")
    if not relation or (find_format(stored["format"]), stored["organism"]) != (
        find_format(source.format),
        source.organism,
    ):
        raise InputError(
            f"A dataset called {source.name} already holds other data ({', '.join(stored['topics'])}): "
            f"give this one another name, or first run `slgraph remove {source.name}`."
        )
    if not source.url and stored["origin"] != str(file.resolve()):
        note(f"{source.name} replaces the dataset of that name from {stored['origin']}.")


def _record_dropped(facts: Facts, name: str, ledger: Ledger) -> None:
    if reasons := sorted(ledger.dropped):
        ids = [f"dropped:{reason}" for reason in reasons]
        facts.nodes["DropReason"] = pd.DataFrame({"id": ids, "name": reasons})
        facts.edges["DROPPED"] = pd.DataFrame(
            {
                "source": dataset_id(name),
                "target": ids,
                "rows": [ledger.dropped[reason] for reason in reasons],
                "lines": [ledger.lines[reason] for reason in reasons],
                "values": [ledger.values[reason] for reason in reasons],
            }
        )


def _recorded(options: dict[str, Any]) -> dict[str, Any]:
    """An option that names a second file stands for that file's content."""
    if background := options.get("background"):
        require_file(Path(background))
        return options | {"background": sha256(Path(background))}
    return options


def _modified(file: Path) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(file.stat().st_mtime))
