"""One file on its way into the graph. Readers describe their format; this does the rest."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from slgraph.core.arrays import Floats
from slgraph.core.errors import InputError
from slgraph.core.facts import Facts, dataset_id
from slgraph.core.names import AMBIGUOUS, PROTEIN, TIERS, Match, Resolver
from slgraph.core.organisms import Organism
from slgraph.core.progress import note, some
from slgraph.core.wrong_organism import refuse_wrong_organism
from slgraph.loaders.columns import Column, Columns
from slgraph.loaders.files import text_lines
from slgraph.loaders.ledger import Ledger
from slgraph.loaders.merging import merge_edges
from slgraph.loaders.streams import Dialect, stream_rows
from slgraph.loaders.tables import Table, read_table
from slgraph.loaders.values import parse_flags, parse_numbers


@dataclass(frozen=True)
class Layout:
    """Options that every format takes."""

    member: str | None = None
    sheet: str | None = None
    header: bool = True
    where: Mapping[str, str | list[str]] = field(default_factory=dict)
    extract: Mapping[str, str] = field(default_factory=dict)
    decimal: Literal[".", ","] | None = None
    min_resolved: float = 0.5


@dataclass(frozen=True)
class Known:
    """What the graph already holds, for a reader to refer to."""

    resolver: Callable[[str], Resolver]
    # The organisms that have genes, apart from those that this load brings.
    organisms: Sequence[str]
    # Current, alternative and obsolete GO ids to the term that stands for them, or to "" for none.
    go_terms: Callable[[], Mapping[str, str]]


class Load:
    """Tables of rows are indexed by line number. A cell that lists several genes counts as several rows."""

    def __init__(self, path: Path, name: str, organism: Organism, known: Known, layout: Layout) -> None:
        self.path, self.name, self.organism, self.known, self.layout = path, name, organism, known, layout
        self.ledger = Ledger()
        self.details: dict[str, Any] = {}
        self._topics: set[str] = set()
        self._nodes: defaultdict[str, list[pd.DataFrame]] = defaultdict(list)
        self._edges: defaultdict[str, list[pd.DataFrame]] = defaultdict(list)
        self._matches: defaultdict[str, dict[str, Match]] = defaultdict(dict)
        self._used_names: defaultdict[str, set[str]] = defaultdict(set)

    @property
    def resolver(self) -> Resolver:
        return self.known.resolver(self.organism.name)

    def lines(self) -> Iterator[str]:
        return text_lines(self.path, self.layout.member)

    def stream(self, columns: Columns, dialect: Dialect, optional: Columns | None = None) -> Iterator[pd.DataFrame]:
        """A provider's file, in chunks."""
        if self.layout.where or self.layout.extract:
            raise InputError(f"The options where and extract do not apply to {self.path.name}: remove them.")
        for rows in stream_rows(self.path, self.lines(), columns, optional or {}, dialect):
            self.ledger.rows += len(rows)
            yield rows

    def grid(self) -> Table:
        return read_table(self.path, member=self.layout.member, sheet=self.layout.sheet)

    def table(self, wanted: Iterable[Column | None] = ()) -> Table:
        """A table that a person may have saved, with the wanted columns in its header."""
        names = [*(column for column in wanted if column is not None), *self.layout.where]
        return self.admit(self.grid().with_header(names) if self.layout.header else self.grid())

    def rows(self, columns: Mapping[str, Column | None], optional: Columns | None = None) -> pd.DataFrame:
        """The given columns of `table`. One that is None, or optional and absent, is empty."""
        given = {key: column for key, column in columns.items() if column is not None}
        rows = self.table(given.values()).select(given, optional)
        return rows.assign(**dict.fromkeys(columns.keys() - given.keys(), ""))

    def admit(self, table: Table) -> Table:
        """Count a table's rows, and apply the options `where` and `extract` to them."""
        self.ledger.rows += len(table.cells)
        for column, allowed in self.layout.where.items():
            cells = table.column(table.position(column))
            values = [allowed] if isinstance(allowed, str) else allowed
            chosen = cells.str.lower().isin([value.lower() for value in values]).to_numpy()
            if not chosen.any():
                has = some(cells.unique(), 15)
                raise InputError(f"No row of {self.path} has {column}={some(values)}: choose from {has}.")
            self.ledger.drop(cells[~chosen], f"with another {column}")
            table = table.take(chosen)
        for column, pattern in self.layout.extract.items():
            position = table.position(column)
            try:
                parts = table.column(position).str.extract(f"({pattern})")
            except re.error as error:
                raise InputError(f"'{pattern}' is not a regular expression ({error}): correct it.") from error
            table.cells[:, position] = parts[0].fillna("").to_numpy(dtype=object)
        return table

    def keep(self, rows: pd.DataFrame, wanted: Any, reason: str, show: str) -> pd.DataFrame:
        """The wanted rows. The others are recorded as dropped, with their value in the column `show`."""
        wanted = np.asarray(wanted, bool)
        self.ledger.drop(rows[show][~wanted], reason)
        return rows[wanted]

    def own_species(self, rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """Rows whose taxon id or species name, in each of the columns, is the organism's."""
        for column in columns:
            species = rows[column].str.lower()
            own = species.isin([*self.organism.taxa, self.organism.name])
            if self.organism.species:
                own |= species.str.replace("_", " ").str.startswith(self.organism.species.lower())
            rows = self.keep(rows, own, "of another species", column)
        return rows

    def split(self, rows: pd.DataFrame, column: str, separator: str) -> pd.DataFrame:
        """A row for each item of a column of lists. `separator` is a regular expression."""
        items = rows.assign(**{column: rows[column].str.split(separator, regex=True)}).explode(column)
        items[column] = items[column].astype("str").str.strip()
        blank = (items[column] == "").to_numpy()
        only_blanks = ~items.index.isin(items.index[~blank]) & ~items.index.duplicated()
        items = items[~blank | only_blanks]
        self.ledger.rows += len(items) - len(rows)
        return items

    def numbers(self, cells: pd.Series) -> Floats:
        return parse_numbers(self.path, cells, self.layout.decimal)

    def flags(self, cells: pd.Series) -> Floats:
        return parse_flags(self.path, cells)

    def genes(
        self, rows: pd.DataFrame, into: str, *columns: str, organism: str | None = None, proteins: bool = False
    ) -> pd.DataFrame:
        """Put gene ids in the column `into`, from the first of `columns` that resolves. Drop other rows.

        With `proteins`, a row about a protein that several genes encode, as with histones, holds for each.
        The column `tier` says how direct each match was, from 0 for an id.
        """
        organism = organism or self.organism.name
        names = rows[columns[0]]
        for column in columns[1:]:
            unsettled = np.flatnonzero(~self._usable(names, organism, proteins))
            spare = rows[column].iloc[unsettled]
            better = self._usable(spare, organism, proteins) | (names.iloc[unsettled] == "").to_numpy()
            names = names.copy()
            names.iloc[unsettled[better]] = spare[better].array
        codes, distinct = pd.factorize(names)
        matches = self._match(distinct, organism)
        self._used_names[organism].update(distinct)
        usable = self._usable(names, organism, proteins)
        reasons = {AMBIGUOUS: "with an ambiguous gene name", "empty": "with no gene name"}
        why = np.array([reasons.get(match.status, "with an unknown gene") for match in matches], object)[codes]
        for reason in pd.unique(why[~usable]):
            self.ledger.drop(names[~usable & (why == reason)], reason)
        sizes = np.array([len(match.candidates) for match in matches], int)
        counts = sizes[codes] * usable
        order = np.repeat(np.arange(len(rows)), counts)
        within = np.arange(len(order)) - np.repeat(np.cumsum(counts) - counts, counts)
        candidates = pd.array([gene for match in matches for gene in match.candidates], dtype="str")
        tiers = np.array([[*TIERS, match.status].index(match.status) for match in matches], np.int8)
        self.ledger.rows += len(order) - int(usable.sum())
        genes = candidates.take((np.cumsum(sizes) - sizes)[codes[order]] + within)
        return rows.iloc[order].assign(**{into: genes}, tier=tiers[codes[order]])

    def pairs(self, rows: pd.DataFrame, a: Sequence[str], b: Sequence[str], proteins: bool = False) -> pd.DataFrame:
        """Put the two genes of each row in `source` and `target`."""
        rows = self.genes(self.genes(rows, "source", *a, proteins=proteins), "target", *b, proteins=proteins)
        return self.keep(rows, rows["source"] != rows["target"], "pairing a gene with itself", a[0])

    def best_named(self, rows: pd.DataFrame, show: str) -> pd.DataFrame:
        """Where one row has a gene's own name and another only an alias, the second is some other gene."""
        weakness = (rows["tier"] >= list(TIERS).index("alias")).astype(int)
        best = weakness.groupby(rows["source"].array).transform("min")
        return self.keep(rows, weakness.to_numpy() == best.to_numpy(), "naming another row's gene by alias", show)

    def one_per_gene(self, rows: pd.DataFrame, show: str) -> pd.DataFrame:
        rows = rows.sort_values("tier", kind="stable")
        return self.keep(rows, ~rows["source"].duplicated(), "repeating a gene", show)

    def add(self, subject: str, kind: str, edges: pd.DataFrame, *properties: str, about: str = "") -> None:
        """Add relationships from `source` to `target`. `subject` is what analyses will ask for."""
        if len(edges):
            self._topics.add(f"{about or self.organism.name}:{subject}")
            self._edges[kind].append(_blanks_as_missing(edges[["source", "target", *properties]]))

    def tag(self, topic: str) -> None:
        """Let a result depend on this dataset alone."""
        self._topics.add(topic)

    def describe(self, subject: str, rows: pd.DataFrame, *properties: str, about: str = "") -> None:
        """Record what this dataset says of the nodes in `source`."""
        self.add(subject, "LISTED_IN", rows.assign(target=dataset_id(self.name)), *properties, about=about)

    def declare(self, label: str, ids: pd.Series, **properties: Any) -> None:
        """Make sure that these nodes exist."""
        columns = {key: getattr(values, "array", values) for key, values in properties.items()}
        if len(ids):
            self._nodes[label].append(_blanks_as_missing(pd.DataFrame({"id": ids.array, **columns})))

    def finish(self) -> Facts:
        for organism, names in self._used_names.items():
            matches = {name: self._matches[organism][name] for name in sorted(names)}
            others = (self.known.resolver(other) for other in self.known.organisms if other != organism)
            own = self.known.resolver(organism)
            refuse_wrong_organism(self.path.name, matches, own, others, least=self.layout.min_resolved)
            if dates := [name for name, match in matches.items() if match.status == "restored from a date"]:
                restored = some(f"{name} as {own.symbols[matches[name].gene]}" for name in dates)
                note(f"{self.name}: gene names that a spreadsheet made dates were read back ({restored}).")
        if not self._edges:
            why = f"all are dropped ({self.ledger.summary()})" if self.ledger.dropped else "it has no rows"
            raise InputError(f"Nothing in {self.path} can be loaded for {self.organism.name}: {why}.")
        nodes = {label: pd.concat(parts).groupby("id", as_index=False).first() for label, parts in self._nodes.items()}
        for label, table in nodes.items():
            if label not in ("Gene", "Protein", "Purification"):
                claimed = pd.DataFrame({"source": table["id"], "target": dataset_id(self.name)})
                self._edges["LISTED_IN"].append(claimed)
        edges = {kind: merge_edges(kind, pd.concat(self._edges.pop(kind))) for kind in list(self._edges)}
        return Facts(nodes, edges, self._topics, self.details)

    def _match(self, names: Iterable[str], organism: str) -> list[Match]:
        names, seen = list(names), self._matches[organism]
        seen |= self.known.resolver(organism).match_all(name for name in names if name not in seen)
        return [seen[name] for name in names]

    def _usable(self, names: pd.Series, organism: str, proteins: bool) -> Any:
        codes, distinct = pd.factorize(names)
        usable = [
            bool(match.gene or (proteins and match.candidates and PROTEIN.fullmatch(name)))
            for name, match in zip(distinct, self._match(distinct, organism), strict=True)
        ]
        return np.array(usable, bool)[codes]


def _blanks_as_missing(table: pd.DataFrame) -> pd.DataFrame:
    texts = [column for column in table if table[column].dtype == "str"]
    return table.assign(**{column: table[column].mask(table[column] == "") for column in texts})
