"""Everything that is known of an organism's genes, apart from which pairs are lethal."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from slgraph.algorithms.ontology import Ontology
from slgraph.algorithms.similarity.coach import coach
from slgraph.algorithms.similarity.profiles import nearest_neighbours, tf_idf
from slgraph.core.arrays import Flags, Floats, Ints, row_sizes

EMPTY = sparse.csr_array((0, 0), dtype=np.float32)


def _absent() -> sparse.csr_array:
    return EMPTY


@dataclass
class Evidence:
    """Matrices have a row per gene. One that is left empty leaves out the features that need it."""

    # The genes among which partners are sought.
    candidates: Ints
    size: int
    ontology: Ontology | None = None
    annotations: sparse.csr_array = field(default_factory=_absent)
    physical: sparse.csr_array = field(default_factory=_absent)
    purification: sparse.csr_array = field(default_factory=_absent)
    complexes: sparse.csr_array = field(default_factory=_absent)
    pathways: sparse.csr_array = field(default_factory=_absent)
    coessential: sparse.csr_array = field(default_factory=_absent)
    paralogs: sparse.csr_array = field(default_factory=_absent)
    identity: sparse.csr_array = field(default_factory=_absent)
    domains: sparse.csr_array = field(default_factory=_absent)
    # Domains by domains.
    domain_pairs: sparse.csr_array = field(default_factory=_absent)
    # Genes by genes: 1 where their yeast orthologs form a lethal pair.
    conserved: sparse.csr_array = field(default_factory=_absent)
    # Unit rows whose inner products are correlations.
    expression: Floats | None = None
    gene_effect: Floats | None = None
    # One number per gene, NaN where unknown: essential, crispr_mean, expression_min, loeuf and so on.
    values: dict[str, Floats] = field(default_factory=dict)

    def has(self, need: str) -> bool:
        """Whether any of the inputs in `need`, which "|" separates, is present."""
        found = (self.values.get(name, getattr(self, name, None)) for name in need.split("|"))
        return any(value.nnz > 0 if sparse.issparse(value) else value is not None for value in found)  # type: ignore[union-attr]

    @cached_property
    def predicted_complexes(self) -> sparse.csr_array:
        return coach(self.physical) if self.physical.nnz else EMPTY

    @cached_property
    def profiles(self) -> dict[str, sparse.csr_array]:
        """Each kind of grouping as TF-IDF rows."""
        groupings = {
            name: getattr(self, name) for name in ("physical", "pathways", "complexes", "domains", "coessential")
        }
        if self.physical.nnz:
            groupings["physical"] = self.physical + sparse.diags_array(row_sizes(self.physical) > 0, dtype=np.float32)
        if self.ontology and self.annotations.nnz:
            groupings["annotations"] = self.ontology.propagate(self.annotations)
        return {name: tf_idf(sparse.csr_array(matrix)) for name, matrix in groupings.items() if matrix.nnz}

    @cached_property
    def neighbours(self) -> dict[str, sparse.csr_array]:
        """Each gene's most similar candidates: by GO, interactors, domains, expression, and all groupings."""
        profiles: dict[str, sparse.csr_array | Floats] = {
            name: self.profiles[name] for name in ("annotations", "physical", "domains") if name in self.profiles
        }
        if self.expression is not None:
            profiles["expression"] = self.expression
        if self.profiles:
            profiles["profiles"] = sparse.csr_array(sparse.hstack(list(self.profiles.values())))
        return {name: nearest_neighbours(rows, self.candidates) for name, rows in profiles.items()}

    @cached_property
    def little_known(self) -> Flags:
        """Genes with fewer than three GO terms and interactors in all."""
        counts = [row_sizes(matrix) for matrix in (self.annotations, self.physical) if matrix.nnz]
        return np.asarray(np.sum([np.zeros(self.size), *counts], axis=0) < 3)
