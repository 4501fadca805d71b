"""The Gene Ontology as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

ASPECTS = ("biological_process", "molecular_function", "cellular_component")


@dataclass(frozen=True)
class Ontology:
    """`is_a` and `part_of` are terms-by-terms, with a row per child. `aspects` is each term's sub-ontology."""

    aspects: NDArray[Any]
    is_a: sparse.csr_array
    part_of: sparse.csr_array

    def parents(self, is_a: float = 1, part_of: float = 1) -> sparse.csr_array:
        """Weighted links to parents. Those that leave a sub-ontology are ignored."""
        links = sparse.coo_array((self.is_a.astype(float) * is_a).maximum(self.part_of.astype(float) * part_of))
        within = self.aspects[links.row] == self.aspects[links.col]
        return sparse.csr_array((links.data[within], (links.row[within], links.col[within])), shape=links.shape)

    @cached_property
    def ancestors(self) -> sparse.csr_array:
        """Each term's ancestors and the term itself, as 0/1."""
        reach = (self.parents() + sparse.eye_array(len(self.aspects))).astype(bool)
        while (further := reach @ reach).nnz > reach.nnz:
            reach = further
        return sparse.csr_array(reach, dtype=np.float32)

    def propagate(self, annotations: sparse.csr_array) -> sparse.csr_array:
        """Genes by terms, with every ancestor of an annotated term annotated too."""
        return sparse.csr_array((annotations @ self.ancestors).astype(bool), dtype=np.float32)
