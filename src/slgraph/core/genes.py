"""An organism's genes in a fixed order, so that algorithms can work on positions."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.core.arrays import Flags, Ints, adjacency, incidence, pair_keys

PROTEIN_CODING = "protein-coding"


class Genes:
    def __init__(self, table: pd.DataFrame) -> None:
        """`table` has the columns `id`, `symbol` and `kind`."""
        table = table.sort_values("id")
        self.ids = table["id"].to_numpy(dtype=object)
        self.symbols = table["symbol"].to_numpy(dtype=object)
        self.coding: Flags = (table["kind"] == PROTEIN_CODING).to_numpy()
        self.fingerprint = hashlib.sha256("".join(self.ids).encode() + self.coding.tobytes()).hexdigest()
        self._index = pd.Index(self.ids, dtype=object)

    def __len__(self) -> int:
        return len(self.ids)

    def positions(self, ids: Iterable[str]) -> Ints:
        """Each gene's position, or -1 for an id that is not among these genes."""
        codes, distinct = pd.factorize(ids if isinstance(ids, pd.Series) else np.array(list(ids), dtype=object))
        positions: Ints = self._index.get_indexer(distinct)[codes]
        return positions

    def mask(self, ids: Iterable[str]) -> Flags:
        positions = self.positions(ids)
        mask = np.zeros(len(self), bool)
        mask[positions[positions >= 0]] = True
        return mask

    def ends(self, edges: pd.DataFrame) -> tuple[Ints, Ints]:
        return self.positions(edges["source"]), self.positions(edges["target"])

    def keys(self, edges: pd.DataFrame) -> Ints:
        return pair_keys(*self.ends(edges))

    def network(self, edges: pd.DataFrame, weight: str | None = None) -> sparse.csr_array:
        return adjacency(*self.ends(edges), len(self), edges[weight].to_numpy(float) if weight else None)

    def memberships(self, edges: pd.DataFrame) -> tuple[sparse.csr_array, pd.Index]:
        """The genes-by-sets matrix of gene-to-set edges, and the sets' ids."""
        sets, ids = pd.factorize(edges["target"], sort=True)
        return incidence(self.positions(edges["source"]), sets, (len(self), len(ids))), ids

    def columns(self, name: str, positions: Ints) -> dict[str, object]:
        """Output columns that show genes as symbols, with their ids beside them."""
        return {name: self.symbols[positions], f"{name}_id": self.ids[positions]}
