"""The three kinds of ortholog between human and yeast, each link with its reason in words."""

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.algorithms.lethality.orthologs import functional_orthologs
from slgraph.core.arrays import incidence
from slgraph.core.progress import note
from slgraph.workflows.context import ONTOLOGY, Context
from slgraph.workflows.lethality.inputs import pull_orthologs
from slgraph.workflows.ontology import FROM_GENETIC_INTERACTIONS, pull_annotations, pull_ontology

SPECIES = ("human", "yeast")
SEQUENCE, TYPE_1, TYPE_2 = "sequence", "functional type 1", "functional type 2"


def ortholog_kinds(context: Context, threshold: float) -> dict[str, pd.DataFrame]:
    """Tables of `human` and `yeast` positions and `reason`, the most trusted kind first."""
    human, yeast = pull_orthologs(context, *SPECIES).nonzero()
    kinds = {SEQUENCE: pd.DataFrame({"human": human, "yeast": yeast, "reason": "sequence ortholog"})}
    needed = [f"{species}:{subject}" for species in SPECIES for subject in ("annotations", "domains")]
    if missing := [topic for topic in (*needed, ONTOLOGY) if not context.catalogue.about(topic)]:
        note(f"Functional orthologs are left out: they need {', '.join(missing).replace(':', ' ')}.")
        return kinds
    ontology, terms = pull_ontology(context)
    annotations = [pull_annotations(context, species, terms, FROM_GENETIC_INTERACTIONS) for species in SPECIES]
    edges = [context.edges("HAS_DOMAIN", species, "domains") for species in SPECIES]
    domain_ids = pd.Index(np.unique(pd.concat(edges)["target"]))
    domains = [
        incidence(genes.positions(own["source"]), domain_ids.get_indexer(own["target"]), (len(genes), len(domain_ids)))
        for genes, own in zip(map(context.genes, SPECIES), edges, strict=True)
    ]
    stacked = (sparse.csr_array(sparse.vstack(parts)) for parts in (annotations, domains))
    pairs = functional_orthologs(ontology, next(stacked), next(stacked), domains[0].shape[0], threshold)
    pairs = pairs.rename(columns={"a": "human", "b": "yeast"}).reset_index(drop=True)
    domain = pd.Series(domain_ids[pairs["domain"]], dtype="str").str.removeprefix("Pfam:")
    kinds[TYPE_2] = pairs.assign(reason=domain + ", GO similarity " + pairs["similarity"].round(2).astype("str"))[
        pairs["type_2"]
    ]
    kinds[TYPE_1] = pairs.assign(reason=domain + ", " + terms["id"].array[pairs["term"]])[pairs["type_1"]]
    return kinds
