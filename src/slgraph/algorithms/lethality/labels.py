"""What is known of pairs. Everything in here must be hidden from a model that is tested on those pairs."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.core.arrays import Flags, Ints, adjacency, key_pairs, pair_keys

# A paper may report this many partners of one gene before its pairs start to count for less.
BULK = 30


def _no_pairs(*columns: str) -> Callable[[], pd.DataFrame]:
    return lambda: pd.DataFrame({"key": np.zeros(0, np.int64), **{name: np.zeros(0) for name in columns}})


@dataclass(frozen=True)
class Labels:
    """Tables of pairs by their `key`. `year` is that of the first report, or infinity if unknown."""

    reported: pd.DataFrame
    # Negative genetic interactions short of lethality.
    genetic: pd.DataFrame = field(default_factory=_no_pairs("year"))
    # A row per pair and `study`, with `hit`.
    tested: pd.DataFrame = field(default_factory=_no_pairs("study", "hit", "year"))

    @classmethod
    def of(cls, keys: Ints) -> "Labels":
        return cls(pd.DataFrame({"key": np.unique(keys), "weight": 1.0, "year": np.inf}))

    @property
    def positives(self) -> Ints:
        keys: Ints = self.reported["key"].to_numpy()
        return keys

    def where(self, wanted: Callable[[pd.DataFrame], Flags]) -> "Labels":
        return Labels(*(table[wanted(table)] for table in (self.reported, self.genetic, self.tested)))

    def without_pairs(self, keys: Ints) -> "Labels":
        return self.where(lambda table: ~table["key"].isin(keys).to_numpy())

    def without_genes(self, genes: Ints) -> "Labels":
        return self.where(lambda table: ends_among(table["key"].to_numpy(), genes) == 0)

    def positives_among(self, genes: Ints) -> Ints:
        return np.asarray(self.positives[ends_among(self.positives, genes) == 2])

    def until(self, year: int) -> "Labels":
        return self.where(lambda table: (table["year"] <= year).to_numpy())

    def network(self, size: int) -> sparse.csr_array:
        return adjacency(*key_pairs(self.positives), size, self.reported["weight"].to_numpy(np.float32))

    def genetic_network(self, size: int) -> sparse.csr_array:
        return adjacency(*key_pairs(self.genetic["key"].to_numpy()), size)


def ends_among(keys: Ints, genes: Ints) -> Ints:
    """For each pair, how many of its two genes are among `genes`."""
    counts: Ints = np.isin(key_pairs(keys), genes).sum(axis=0)
    return counts


def weigh_reports(reports: pd.DataFrame) -> pd.DataFrame:
    """One row per pair, from rows of `key`, `paper` and `year`.

    A pair that a paper lists among n partners of one bait or drug target weighs min(1, BULK / n). Its best
    paper counts, and a report without a paper counts in full.
    """
    reports = reports.drop_duplicates(["key", "paper"])
    ends = pd.DataFrame(
        {"gene": np.concatenate(key_pairs(reports["key"].to_numpy())), "paper": np.tile(reports["paper"], 2)}
    )
    bulk = ends.groupby(["gene", "paper"])["gene"].transform("size").to_numpy().reshape(2, -1).max(axis=0)
    weights = np.where(reports["paper"] == "", 1, np.minimum(1, BULK / bulk))
    return reports.assign(weight=weights).groupby("key", as_index=False).agg({"weight": "max", "year": "min"})


def random_pairs(first: Ints, second: Ints, count: int, excluded: Ints, rng: np.random.Generator) -> Ints:
    """Keys of up to `count` distinct pairs with a gene from each group. Fewer only if few exist."""
    if not len(first) or not len(second):
        return np.zeros(0, np.int64)
    draws = count * 3 // 2 + 100
    a, b = rng.choice(first, draws), rng.choice(second, draws)
    keys = pd.Series(pd.unique(pair_keys(a[a != b], b[a != b])))
    chosen: Ints = keys[~keys.isin(excluded)].to_numpy()[:count]
    return chosen
