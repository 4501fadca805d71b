"""GO semantic similarity of genes (Wang et al. 2007), with the pooled best-match average."""

import numpy as np
from scipy import sparse

from slgraph.algorithms.blocks import Block, compact
from slgraph.algorithms.compiled import kernel
from slgraph.algorithms.ontology import Ontology
from slgraph.core.arrays import Floats, Ints, batches, row_sizes

IS_A, PART_OF = 0.8, 0.6


def wang_similarity(ontology: Ontology, annotations: sparse.csr_array, aspect: str) -> Block:
    """Score gene pairs by their direct terms in one sub-ontology. `annotations` is genes by terms.

    A term passes to each ancestor the best product of edge weights, S. Two terms score the sum of both
    S over their shared ancestors, divided by the sum of both over all. Two genes with m and n terms score
    the sum of each term's best match in the other gene, divided by m + n, and 0 if either has no term.
    """
    used = np.unique(annotations.indices)
    used = used[ontology.aspects[used] == aspect]
    terms = compact(annotations[:, used])
    counts = row_sizes(terms).astype(np.float32)
    # Unannotated genes share one row of zeros.
    annotated = np.flatnonzero(counts)
    rows = np.full(len(counts), len(annotated))
    rows[annotated] = np.arange(len(annotated))
    best = _best_matches(_contributions(ontology.parents(IS_A, PART_OF), used), compact(terms[annotated]))

    def block(a: Ints, b: Ints) -> Floats:
        if a.ndim == 1:
            total = _listed_sums(terms.indptr, terms.indices, best, rows, a.astype(np.int64), b.astype(np.int64))
        else:
            few, many = a.ravel(), b.ravel()
            own = terms[few]
            own_terms = np.unique(own.indices)
            total = terms[many] @ best[:, rows[few]]
            total += (own[:, own_terms] @ best[own_terms])[:, rows[many]].T
        similarity: Floats = total / np.maximum(counts[a] + counts[b], 1)
        return similarity

    return block


def _contributions(parents: sparse.csr_array, used: Ints) -> sparse.csr_array:
    """S of each used term, over the ancestors that any of them has."""
    starts, targets, weights = parents.indptr.tolist(), parents.indices.tolist(), parents.data.tolist()
    known: dict[int, dict[int, float]] = {}

    def passed_up(term: int) -> dict[int, float]:
        if term not in known:
            values = known[term] = {term: 1.0}
            for link in range(starts[term], starts[term + 1]):
                for ancestor, value in list(passed_up(targets[link]).items()):
                    if value * weights[link] > values.get(ancestor, 0):
                        values[ancestor] = value * weights[link]
        return known[term]

    rows = [passed_up(term) for term in used.tolist()]
    ancestors, columns = np.unique(np.array([key for row in rows for key in row], int), return_inverse=True)
    values = [value for row in rows for value in row.values()]
    return compact(sparse.csr_array((values, columns, np.cumsum([0, *map(len, rows)])), (len(rows), len(ancestors))))


def _best_matches(contributions: sparse.csr_array, terms: sparse.csr_array) -> Floats:
    """Terms by genes: the similarity of each term to the gene's closest term."""
    totals = contributions.sum(axis=1, dtype=float).astype(np.float32)
    best = np.zeros((terms.shape[1], terms.shape[0] + 1), np.float32)
    for chunk in batches(len(best), 128):
        spread = np.ascontiguousarray(contributions[chunk].toarray().T)
        parts = (contributions.indptr, contributions.indices, contributions.data)
        best[chunk, :-1] = _closest(*parts, totals, spread, totals[chunk], terms.indptr, terms.indices).T
    return best


@kernel
def _closest(
    starts: Ints, ancestors: Ints, values: Floats, totals: Floats, spread: Floats, chunk_totals: Floats,
    gene_starts: Ints, gene_terms: Ints,
) -> Floats:  # fmt: skip
    width = len(chunk_totals)
    similar = np.zeros((len(totals), width), np.float32)
    for term in range(len(totals)):
        row = similar[term]
        for p in range(starts[term], starts[term + 1]):
            theirs, own = spread[ancestors[p]], values[p]
            for i in range(width):
                row[i] += theirs[i] + own if theirs[i] > 0 else np.float32(0)
        for i in range(width):
            row[i] /= totals[term] + chunk_totals[i]
    best = np.zeros((len(gene_starts) - 1, width), np.float32)
    for gene in range(len(best)):
        row = best[gene]
        for p in range(gene_starts[gene], gene_starts[gene + 1]):
            other = similar[gene_terms[p]]
            for i in range(width):
                row[i] = other[i] if other[i] > row[i] else row[i]
    return best


@kernel
def _listed_sums(starts: Ints, terms: Ints, best: Floats, rows: Ints, a: Ints, b: Ints) -> Floats:
    out = np.zeros(len(a), np.float32)
    for pair in range(len(a)):
        for one, other in ((b[pair], a[pair]), (a[pair], b[pair])):
            half = np.float32(0)
            for p in range(starts[one], starts[one + 1]):
                half += best[terms[p], rows[other]]
            out[pair] += half
    return out
