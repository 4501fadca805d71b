"""What a workflow pulls from one consistent state of the graph."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.names import Resolver
from slgraph.core.organisms import ANY_ORGANISM, ORGANISMS, Organism
from slgraph.core.progress import note
from slgraph.graph import view as views
from slgraph.graph.connection import Graph
from slgraph.graph.entries import Entry

if TYPE_CHECKING:
    from slgraph.core.arrays import Floats
    from slgraph.core.genes import Genes
    from slgraph.loaders.load import Known

T = TypeVar("T")
ONTOLOGY = f"{ANY_ORGANISM}:ontology"
NAME_LISTS: dict[str, list[str]] = {"ids": [], "previous": [], "aliases": []}
# Building a resolver takes a second, and a recipe needs it for every file. Keyed by content.
_resolvers: dict[Organism, tuple[object, Resolver]] = {}


def pull(graph: Graph, work: Callable[["Context"], T]) -> T:
    return views.read(graph, lambda view: work(Context(view)))


class Context:
    def __init__(self, view: views.View) -> None:
        self.view, self.catalogue = view, view.catalogue
        self.genes = cache(self._genes)

    def organism(self, name: str | None) -> Organism:
        """The organism, which must have genes. It may go unnamed where the graph has only one."""
        loaded = self.catalogue.organisms()
        name = name.lower() if name and name not in loaded else name
        if name is None and len(loaded) > 1:
            raise InputError(f"The graph holds {' and '.join(loaded)}: choose one with --organism.")
        if name is None and not loaded:
            raise MissingDataError(
                "The graph has no genes yet: fill it with `slgraph run yeast` or `slgraph run human`."
            )
        if name is not None and name not in loaded:
            if name not in ORGANISMS:
                raise InputError(
                    f"There is no organism '{name}': choose from {', '.join({**ORGANISMS, **dict.fromkeys(loaded)})}."
                )
            raise MissingDataError(
                f"The graph has no {name} genes: load them with `slgraph load {name}`, or add a gene table."
            )
        stored = json.loads(self.about(name or loaded[0], "genes")[0]["organism_details"])
        return ORGANISMS.get(stored["name"]) or Organism(**stored | {"taxa": tuple(stored["taxa"])})

    def about(self, organism: str, *subjects: str) -> list[Entry]:
        return self.catalogue.about(*(f"{organism}:{subject}" for subject in subjects))

    def everywhere(self, subject: str) -> list[Entry]:
        """The entries about a subject in any organism, the latest first."""
        entries = self.catalogue.about(*(f"{organism}:{subject}" for organism in self.catalogue.organisms()))
        return sorted(entries, key=lambda entry: -entry["slgraph_load"])

    def edges(
        self, kind: str, organism: str, subject: str, around: Sequence[str] | None = None, **defaults: Any
    ) -> pd.DataFrame:
        return self.view.edges(kind, self.about(organism, subject), defaults, around=around)

    def resolver(self, organism: str, subjects: Sequence[str] = ("genes", "names")) -> Resolver:
        species, tables = self.organism(organism), self.about(organism, *subjects)
        content = (self.view.graph.uri, [(table["fingerprint"], table["slgraph_load"]) for table in tables])
        if species not in _resolvers or _resolvers[species][0] != content:
            _resolvers[species] = (content, Resolver(species, self._names(organism, tables, "names" in subjects)))
        return _resolvers[species][1]

    def gene(self, name: str, organism: str | None) -> tuple[str, str]:
        """The organism and id of a gene given as an argument. Unnamed, the organism is the one that has it."""
        organisms = (
            [self.organism(organism).name]
            if organism or len(self.catalogue.organisms()) < 2
            else self.catalogue.organisms()
        )
        # A current symbol needs only its own genes' names, which an index finds at once.
        exact = {species: self.view.genes(species, name) for species in organisms}
        found = {species: genes["id"].iloc[0] for species, genes in exact.items() if len(genes) == 1}
        if not found and len(organisms) > 1:
            found = {species: gene for species in organisms if (gene := self.resolver(species).match(name).gene)}
        if len(found) > 1 and "human" not in found:
            raise InputError(f"'{name}' is a gene in {' and '.join(found)}: choose one with --organism.")
        if len(found) > 1:
            note(f"'{name}' is a gene in {' and '.join(found)}. This is the human one; --organism chooses.")
        species = "human" if "human" in (found or organisms) else next(iter(found or organisms))
        return species, found.get(species) or self.resolver(species).gene(name)

    def known(self, subjects: Sequence[str] = ("genes", "names"), without: str | None = None) -> "Known":
        """What readers may refer to, apart from the genes of the dataset `without`."""
        from slgraph.loaders.load import Known

        organisms = [o for o in self.catalogue.organisms() if self.about(o, "genes")[0].name != without]
        return Known(cache(lambda organism: self.resolver(organism, subjects)), organisms, cache(self._go_terms))

    def matrix(self, entry: Entry, genes: "Genes") -> "Floats":
        """A dataset's matrix with a row per gene, NaN where it has none, and a column per `entry["samples"]`."""
        rows = self.view.listed([entry], {"values": b""})
        matrix = np.full((len(genes), len(entry["samples"])), np.nan, np.float32)
        matrix[genes.positions(rows["id"])] = np.frombuffer(b"".join(rows["values"]), "<f4").reshape(len(rows), -1)
        return matrix

    def _genes(self, organism: str) -> "Genes":
        from slgraph.core.genes import Genes

        return Genes(self.view.genes(self.organism(organism).name))

    def _names(self, organism: str, tables: list[Entry], with_unlisted: bool) -> pd.DataFrame:
        names = self.view.listed(tables, NAME_LISTS).rename(columns={"name": "symbol"})
        if not with_unlisted:
            return names
        # A gene that a newer table no longer lists keeps its facts, and its symbol unless that is taken.
        genes = self.view.genes(organism)
        unlisted = genes[~genes["id"].isin(names["id"])]
        symbols = unlisted["symbol"].mask(unlisted["symbol"].isin(names["symbol"]), unlisted["id"])
        empty: dict[str, list[list[str]]] = {column: [[]] * len(unlisted) for column in NAME_LISTS}
        return pd.concat([names, unlisted.assign(symbol=symbols, **empty)])

    def _go_terms(self) -> Mapping[str, str]:
        ontologies = self.catalogue.about(ONTOLOGY)
        if not ontologies:
            raise MissingDataError("GO annotations need the ontology: first run `slgraph add obo go-basic.obo`.")
        terms = self.view.listed(ontologies, {"ids": []}, label="GOTerm")
        ids = terms["id"].tolist()
        obsolete = {term: "" for entry in ontologies for term in entry["obsolete_terms"].split("|")}
        retired = {old: term for term, olds in zip(ids, terms["ids"], strict=True) for old in olds}
        return obsolete | retired | dict(zip(ids, ids, strict=True))
