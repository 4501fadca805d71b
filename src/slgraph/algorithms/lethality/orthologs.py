"""Functional orthologs between two species, as MetaSL defines them."""

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.algorithms.blocks import product
from slgraph.algorithms.ontology import Ontology
from slgraph.algorithms.similarity.go import wang_similarity
from slgraph.core.arrays import Ints

# Nearly every pair of genes shares "protein binding" or "cytoplasm", so only processes count.
ASPECT = "biological_process"


def functional_orthologs(
    ontology: Ontology, annotations: sparse.csr_array, domains: sparse.csr_array, first_species: int, threshold: float
) -> pd.DataFrame:
    """Pairs with a common domain, and a common GO term (`type_1`) or a similarity above `threshold` (`type_2`).

    The matrices hold the `first_species` genes of one species, then those of the other. `a` and `b` are
    positions within each. `domain` and `term` are the rarest that the pair shares, or -1.
    """
    a, b = (domains[:first_species] @ domains[first_species:].T).nonzero()
    order = np.lexsort((b, a))
    a, b = a[order], b[order] + first_species
    involved = np.isin(np.arange(domains.shape[0]), np.concatenate([a, b])).astype(np.float32)
    terms = sparse.csr_array(
        sparse.diags_array(involved) @ annotations @ sparse.diags_array((ontology.aspects == ASPECT) * 1.0)
    )
    terms.eliminate_zeros()
    similarity = wang_similarity(ontology, terms, ASPECT)(a, b)
    type_1, type_2 = product(terms)(a, b) > 0, similarity > threshold
    kept = type_1 | type_2
    pairs = pd.DataFrame(
        {"a": a, "b": b - first_species, "type_1": type_1, "type_2": type_2, "similarity": similarity}
    )[kept]
    return pairs.assign(domain=_rarest_shared(domains, a[kept], b[kept]), term=_rarest_shared(terms, a[kept], b[kept]))


def _rarest_shared(memberships: sparse.csr_array, a: Ints, b: Ints) -> Ints:
    rarity = 1 / np.maximum(memberships.sum(axis=0), 1)
    shared = sparse.csr_array(memberships[a].multiply(memberships[b]) @ sparse.diags_array(rarity))
    return np.where(np.diff(shared.indptr) > 0, shared.argmax(axis=1), -1) if len(a) else a
