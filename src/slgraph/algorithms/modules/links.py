"""Modules on a network: pairs of modules that are lethal together, and likely new members."""

import numpy as np
import pandas as pd
from scipy import sparse, stats

from slgraph.algorithms.modules.enrichment import false_discovery_rates, upper_tail
from slgraph.core.arrays import row_sizes

LEAST_LINKS = 3
MOST_OVERLAP = 0.2


def linked_modules(modules: sparse.csr_array, network: sparse.csr_array) -> pd.DataFrame:
    """Pairs of modules, or a module with itself, with more links than their genes' degrees lead one to expect.

    Two genes are expected to be linked d_a d_b / 2m times. Two modules that share over a fifth of the smaller
    one's genes are not compared, and at least two genes on each side must carry the links.
    """
    degrees, sizes = row_sizes(network).astype(float), row_sizes(modules)
    volumes, reach = modules @ degrees, modules @ network.astype(bool).astype(np.float32)
    counts = sparse.coo_array(sparse.triu(reach @ modules.T))
    observed = counts.data / np.where(counts.row == counts.col, 2, 1)
    a, b, observed = (values[observed >= LEAST_LINKS] for values in (counts.row, counts.col, observed))
    if not len(a):
        return pd.DataFrame(dict.fromkeys(["a", "b", "links", "expected", "p_value", "fdr"], a))
    carriers, shared = reach.astype(bool).astype(np.float32) @ modules.T, modules @ modules.T
    with_itself = (modules @ sparse.diags_array(degrees**2) @ modules.T)[a, b]
    expected = (volumes[a] * volumes[b] - with_itself) / degrees.sum() / np.where(a == b, 2, 1)
    apart = (a == b) | (shared[a, b] <= MOST_OVERLAP * np.minimum(sizes[a], sizes[b]))
    pairs = pd.DataFrame({"a": a, "b": b, "links": observed.astype(int), "expected": expected})
    pairs = pairs[apart & (np.minimum(carriers[a, b], carriers[b, a]) > 1)]
    p_values, linked = stats.poisson.sf(pairs["links"] - 1, pairs["expected"]), int((volumes > 0).sum())
    return pairs.assign(p_value=p_values, fdr=false_discovery_rates(p_values, linked * (linked + 1) // 2))


def likely_members(modules: sparse.csr_array, network: sparse.csr_array) -> pd.DataFrame:
    """Genes outside each module with at least two neighbours in it, tested against their degree."""
    degrees = row_sizes(network)
    inside = modules @ network.astype(bool).astype(np.float32)
    cells = sparse.coo_array(inside - inside.multiply(modules))
    module, gene, links = (values[cells.data >= 2] for values in (cells.row, cells.col, cells.data))
    connected = int((degrees > 0).sum())
    p_values = upper_tail(links, degrees[gene], (modules @ (degrees > 0).astype(int))[module], connected - 1)
    found = pd.DataFrame(
        {"module": module, "gene": gene, "neighbours_inside": links.astype(int), "degree": degrees[gene]}
    )
    return found.assign(p_value=p_values, fdr=false_discovery_rates(p_values, connected * modules.shape[0]))
