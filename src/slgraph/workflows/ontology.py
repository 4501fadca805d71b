"""Pull the Gene Ontology and its annotations."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.algorithms.ontology import Ontology
from slgraph.core.arrays import incidence
from slgraph.workflows.cache import cached
from slgraph.workflows.context import ONTOLOGY, Context

# These evidence codes record genetic interactions, so they would hand SL features their own labels.
FROM_GENETIC_INTERACTIONS = ("IGI", "HGI")


def pull_ontology(context: Context) -> tuple[Ontology, pd.DataFrame]:
    """The ontology, and its terms' `id` and `name` in the same order."""
    entries = context.catalogue.about(ONTOLOGY)

    def pull() -> tuple[Ontology, pd.DataFrame]:
        terms = context.view.listed(entries, {"aspect": ""}, label="GOTerm").drop_duplicates("id")
        index, shape = pd.Index(terms["id"]), (len(terms), len(terms))
        links = (context.view.edges(kind, entries) for kind in ("IS_A", "PART_OF"))
        is_a, part_of = (
            incidence(index.get_indexer(e["source"]), index.get_indexer(e["target"]), shape) for e in links
        )
        return Ontology(terms["aspect"].to_numpy(dtype=str), is_a, part_of), terms[["id", "name"]].reset_index(
            drop=True
        )

    return cached("ontology", [entry["fingerprint"] for entry in entries], pull)


def pull_annotations(
    context: Context, organism: str, terms: pd.DataFrame, without: Collection[str] = ()
) -> sparse.csr_array:
    """Genes by terms, less the annotations that rest only on the evidence codes in `without`."""
    genes, entries = context.genes(organism), context.about(organism, "annotations", "genes", "names")

    def pull() -> sparse.csr_array:
        edges = context.edges("ANNOTATED_TO", organism, "annotations", evidence=[""])
        columns = pd.Index(terms["id"]).get_indexer(edges["target"])
        excluded = set(without)
        usable = (columns >= 0) & np.array([not excluded.issuperset(codes) for codes in edges["evidence"]], bool)
        return incidence(genes.positions(edges["source"])[usable], columns[usable], (len(genes), len(terms)))

    sources = [entry["fingerprint"] for entry in (*entries, *context.catalogue.about(ONTOLOGY))]
    return cached("annotations", (sources, genes.fingerprint, sorted(without)), pull)
