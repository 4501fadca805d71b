"""The one gene-name resolver, for files and arguments alike."""

import difflib
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from slgraph.core import spreadsheet_dates
from slgraph.core.errors import InputError
from slgraph.core.organisms import Organism

ACCESSION = r"[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2}"
PROTEIN = re.compile(rf"({ACCESSION})(?:-\d+|-PRO_\d+)?", re.IGNORECASE)
# Each pattern's group is the id inside a decorated one.
DECORATED_IDS = [
    PROTEIN,
    re.compile(r"(ENS[A-Z]*\d+)\.\d+", re.IGNORECASE),
    re.compile(r"(\d+)\.0"),  # an Entrez id that went through a column of floats
    re.compile(r"(?:9606|4932|559292|7227|6239)\.(.+)"),  # STRING
    re.compile(r"(?:Dmel|CELE)_(.+)", re.IGNORECASE),
    re.compile(r"(?:ncbigene|entrez|geneid|ensembl|uniprot(?:kb)?|sgd|fb|flybase|wb|wormbase):(.+)", re.I),
    re.compile(r"HGNC:(HGNC:\d+)", re.IGNORECASE),
]
SYMBOL_WITH_ID = re.compile(r"(\S+) \((\w+)\)")

# In order of precedence: the status that a match gets, and the column that holds such names.
TIERS = {"id": "ids", "symbol": "symbol", "previous symbol": "previous", "alias": "aliases"}
AMBIGUOUS, UNKNOWN = "ambiguous", "unknown"
Lookup = dict[str, tuple[str, ...]]


class Match(NamedTuple):
    status: str
    candidates: tuple[str, ...] = ()

    @property
    def gene(self) -> str:
        """The gene's id, or an empty string unless exactly one gene fits."""
        return self.candidates[0] if len(self.candidates) == 1 else ""


class Resolver:
    """Resolve names by stable id, current symbol, previous symbol and alias, in that order.

    `genes` has the columns `id`, `symbol` and the lists `ids`, `previous` and `aliases`. A gene may have
    several rows. A name that fits several genes at its best tier is ambiguous, and is never guessed.
    """

    def __init__(self, organism: Organism, genes: pd.DataFrame) -> None:
        self.organism = organism
        ids, symbols = genes["id"].tolist(), genes["symbol"].tolist()
        self.symbols: dict[str, str] = dict(zip(ids, symbols, strict=True))
        names = {column: genes[column].tolist() for column in ("previous", "aliases")}
        names["symbol"] = [[symbol] for symbol in symbols]
        names["ids"] = [[gene, *others] for gene, others in zip(ids, genes["ids"], strict=True)]
        self._exact = {
            status: _lookup((name, gene) for gene, own in zip(ids, names[column], strict=True) for name in own)
            for status, column in TIERS.items()
        }

    @cached_property
    def _folded(self) -> dict[str, Lookup]:
        return {
            status: _lookup((name.upper(), gene) for name, genes in lookup.items() for gene in genes)
            for status, lookup in self._exact.items()
        }

    def match(self, name: str, *, dates_in_years: bool = False) -> Match:
        name = name.strip()
        found = self._by_name(name) or self._by_decorated_id(name) or self._by_date(name, dates_in_years)
        if not found:
            return Match(UNKNOWN if name else "empty")
        return found if found.gene else Match(AMBIGUOUS, found.candidates)

    def match_all(self, names: Iterable[str]) -> dict[str, Match]:
        """Match each distinct name. Seen together, dates show how the spreadsheet wrote them."""
        distinct = list(dict.fromkeys(names))
        in_years = spreadsheet_dates.numbers_became_years(distinct)
        return {name: self.match(name, dates_in_years=in_years) for name in distinct}

    def by_id(self, identifier: str) -> tuple[str, ...]:
        return self._exact["id"].get(identifier, ())

    def gene(self, name: str) -> str:
        """The id of the one gene that `name` stands for, or an error that helps to find it."""
        match = self.match(name)
        if match.gene:
            return match.gene
        if match.candidates:
            raise InputError(
                f"'{name}' fits {len(match.candidates)} {self.organism.name} genes, "
                f"{self.describe(match.candidates)}: give the id."
            )
        nearest = difflib.get_close_matches(name.upper(), self._folded["symbol"], n=4, cutoff=0.6)
        symbols = [self.symbols[self._folded["symbol"][near][0]] for near in nearest]
        cure = f"the nearest names are {', '.join(symbols)}" if symbols else "check the name and --organism"
        raise InputError(f"No {self.organism.name} gene is called '{name}': {cure}.")

    def describe(self, genes: Sequence[str]) -> str:
        return " and ".join(f"{self.symbols[gene]} ({gene})" for gene in genes)

    def _by_name(self, name: str) -> Match | None:
        for status, lookup in self._exact.items():
            if name in lookup:
                return Match(status, lookup[name])
            # A current symbol in another case outranks an alias, unless case tells genes apart.
            if status == "id" or self.organism.case_matters:
                continue
            if status == "symbol" and (genes := self._folded["id"].get(name.upper())):
                return Match("id", genes)
            if genes := self._folded[status].get(name.upper()):
                return Match(status, genes)
        return self._in_any_case(name) if self.organism.case_matters else None

    def _in_any_case(self, name: str) -> Match | None:
        found = {status: genes for status, lookup in self._folded.items() if (genes := lookup.get(name.upper()))}
        candidates = tuple(sorted({gene for genes in found.values() for gene in genes}))
        return Match(next(iter(found)), candidates) if found else None

    def _by_decorated_id(self, name: str) -> Match | None:
        if both := SYMBOL_WITH_ID.fullmatch(name):
            return self._by_name(both[2]) or self._by_name(both[1])
        for pattern in DECORATED_IDS:
            if (inner := pattern.fullmatch(name)) and inner[1] != name and len(name) < 100:
                return self._by_name(inner[1]) or self._by_decorated_id(inner[1])
        return None

    def _by_date(self, name: str, in_years: bool) -> Match | None:
        genes: set[str] = set()
        for symbols in spreadsheet_dates.symbols_behind(name, in_years=in_years):
            official, aliases = (
                {gene for status in statuses for s in symbols for gene in self._folded[status].get(s, ())}
                for statuses in (("symbol", "previous symbol"), ("alias",))
            )
            genes |= official or aliases
        return Match("restored from a date", tuple(sorted(genes))) if genes else None


def _lookup(pairs: Iterable[tuple[str, str]]) -> Lookup:
    lookup: Lookup = {}
    for name, gene in pairs:
        known = lookup.get(name, ())
        if gene not in known:
            lookup[name] = tuple(sorted((*known, gene))) if known else (gene,)
    return lookup
