from pathlib import Path

import pandas as pd
import pytest

from slgraph.core.names import Match, Resolver
from slgraph.core.organisms import ORGANISMS
from slgraph.loaders.formats import prepare
from slgraph.loaders.load import Known, Load

NAMES = ["id", "symbol", "ids", "previous", "aliases"]
SYMBOLS = ["TP53", "KRAS", "BRCA1", "BRCA2", "PARP1", "DUR1,2", "SEPTIN2", "ATM", "ATR", "WEE1"]


class Anything(Resolver):
    """Takes every name for a gene's id, since the samples of different providers do not join."""

    def match(self, name, *, dates_in_years=False):
        self.symbols[name] = name
        return Match("id", (name,)) if name else Match("empty")


class AnyTerm(dict):
    def __missing__(self, term):
        return term


@pytest.fixture
def known():
    """A few genes, whose ids are their symbols in lower case."""
    rows = [(s.lower() + ":id", s, [str(100 + n)], ["SEPT2"] * (s == "SEPTIN2"), []) for n, s in enumerate(SYMBOLS)]
    resolver = Resolver(ORGANISMS["human"], pd.DataFrame(rows, columns=NAMES))
    return Known(lambda _: resolver, ["human"], AnyTerm)


@pytest.fixture
def parse():
    def run(format, path, organism="human", known=None, **options):
        resolvers = {name: Anything(own, pd.DataFrame(columns=NAMES)) for name, own in ORGANISMS.items()}
        read, layout = prepare(format, options)
        load = Load(Path(path), "sample", ORGANISMS[organism], known or Known(resolvers.get, [], AnyTerm), layout)
        read(load)
        return load.finish(), load.ledger

    return run
