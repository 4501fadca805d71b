"""Pull a network of genes as a sparse matrix."""

from scipy import sparse

from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.progress import some
from slgraph.graph.entries import Entry
from slgraph.workflows.cache import cached
from slgraph.workflows.context import Context

KINDS = {"functional": "ASSOCIATED_WITH", "physical": "INTERACTS_WITH"}


def network_datasets(context: Context, organism: str, network: str | None = None) -> tuple[str, list[Entry]]:
    """The kind and datasets of a network: functional, physical, one dataset, or by default the first loaded."""
    for subject in KINDS:
        entries = context.about(organism, subject)
        chosen = entries if network in (None, subject) else [entry for entry in entries if entry.name == network]
        if chosen:
            return subject, chosen
    loaded = [entry.name for entry in context.about(organism, *KINDS)]
    if loaded:
        raise InputError(f"There is no {organism} network '{network}': choose from {some(loaded, 10)}.")
    raise MissingDataError(
        f"No {organism} network is loaded: add STRING's links (format string), or any table of pairs."
    )


def pull_network(context: Context, organism: str, network: str | None = None) -> sparse.csr_array:
    """Weighted by score where the links have one, and 1 otherwise."""
    (subject, entries), genes = network_datasets(context, organism, network), context.genes(organism)

    def pull() -> sparse.csr_array:
        edges = context.view.edges(KINDS[subject], entries, {"score": 1.0})
        return genes.network(edges[edges["score"] > 0], "score")

    return cached("network", (genes.fingerprint, subject, [entry["fingerprint"] for entry in entries]), pull)
