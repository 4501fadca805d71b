"""Pull what SL models learn from. Only the loaded facts named here are read, never a prediction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.algorithms.lethality.evidence import EMPTY, Evidence
from slgraph.algorithms.lethality.labels import Labels, weigh_reports
from slgraph.algorithms.similarity.profiles import correlation_profiles
from slgraph.algorithms.similarity.socio_affinity import socio_affinity
from slgraph.core.arrays import Floats, adjacency, incidence
from slgraph.core.genes import Genes
from slgraph.core.organisms import ANY_ORGANISM
from slgraph.core.progress import step
from slgraph.workflows.cache import cached
from slgraph.workflows.context import ONTOLOGY, Context
from slgraph.workflows.ontology import FROM_GENETIC_INTERACTIONS, pull_annotations, pull_ontology

# STRING's functional network is not among them: its scores include genetic and text-mined evidence.
SUBJECTS = (
    "genes", "names", "annotations", "physical", "purifications", "purification-scores", "complexes",
    "pathways", "coessential", "paralogs", "domains", "expression", "line-expression", "gene-effect", "values",
    "phenotype essential", "phenotype common essential",
)  # fmt: skip
LABEL_SUBJECTS = ("sl", "genetic", "tested")
GENE_VALUES = ("crispr_mean", "crispr_sd", "rnai_mean", "rnai_sd", "loeuf")
AGGRAVATING = "(?i)negative|synthetic (?:growth|sick|haplo)|enhancement"
EXPERIMENTAL = "experimental"


@dataclass(frozen=True)
class Inputs:
    organism: str
    genes: Genes
    evidence: Evidence
    labels: Labels


def evidence_topics(organism: str) -> list[str]:
    from_yeast = [ortholog_topic(organism, "yeast"), "yeast:sl"] if organism != "yeast" else []
    return [*(f"{organism}:{subject}" for subject in SUBJECTS), ONTOLOGY, f"{ANY_ORGANISM}:domain-pairs", *from_yeast]


def model_topics(organism: str) -> list[str]:
    return [*evidence_topics(organism), *(f"{organism}:{subject}" for subject in LABEL_SUBJECTS)]


def ortholog_topic(one: str, other: str) -> str:
    return f"{'-'.join(sorted((one, other)))}:orthologs"


def pull_inputs(context: Context, organism: str, *, all_evidence: bool = False) -> Inputs:
    """With `all_evidence`, text-mined and predicted pairs count as reported too."""
    genes = context.genes(organism)

    def content(topics: list[str]) -> object:
        return genes.fingerprint, context.catalogue.provenance("", topics, {})["inputs_fingerprint"]

    with step(f"Reading the {organism} graph"):
        evidence = cached("evidence", content(evidence_topics(organism)), lambda: _evidence(context, organism))
        label_content = content([f"{organism}:{subject}" for subject in LABEL_SUBJECTS]), all_evidence
        labels = cached("labels", label_content, lambda: _labels(context, organism, all_evidence))
    return Inputs(organism, genes, evidence, labels)


def reported_pairs(context: Context, organism: str, all_evidence: bool = False) -> pd.DataFrame:
    """`key`, `weight` and `year` of each reported lethal pair."""
    edges = context.edges("SYNTHETIC_LETHAL", organism, "sl", evidence=[EXPERIMENTAL], papers=[""], year=np.inf)
    edges = edges[np.array([all_evidence or EXPERIMENTAL in kinds for kinds in edges["evidence"]], bool)]
    reports = edges.assign(key=context.genes(organism).keys(edges)).explode("papers")
    reports = reports.rename(columns={"papers": "paper"}).sort_values(["key", "year"])
    return weigh_reports(reports[["key", "paper", "year"]])


def pull_orthologs(context: Context, organism: str, other: str) -> sparse.csr_array:
    """The organism's genes by the other's."""
    edges = context.view.edges("ORTHOLOG_OF", context.catalogue.about(ortholog_topic(organism, other)))
    own, theirs = context.genes(organism), context.genes(other)
    rows, columns = np.maximum(*own.ends(edges)), np.maximum(*theirs.ends(edges))
    return incidence(rows, columns, (len(own), len(theirs)))


def pull_phenotype(context: Context, organism: str, phenotype: str) -> Floats:
    """1 where any dataset says that a gene has it, 0 where it was only found lacking, NaN if untested."""
    genes, calls = (
        context.genes(organism),
        context.edges("HAS_PHENOTYPE", organism, f"phenotype {phenotype}", value=True),
    )
    return np.select([genes.mask(calls["source"][calls["value"]]), genes.mask(calls["source"])], [1.0, 0.0], np.nan)


def _labels(context: Context, organism: str, all_evidence: bool) -> Labels:
    genes = context.genes(organism)
    genetic = context.edges("GENETIC_INTERACTION", organism, "genetic", system="", year=np.inf)
    genetic = genetic[genetic["system"].str.contains(AGGRAVATING)]
    tested = context.edges("TESTED_WITH", organism, "tested", hit=False)
    studies = {entry.name: entry.get("study", entry.name) for entry in context.about(organism, "tested")}
    tested = tested.assign(key=genes.keys(tested), study=tested["origin"].map(studies))
    return Labels(
        reported_pairs(context, organism, all_evidence),
        genetic.assign(key=genes.keys(genetic)).groupby("key", as_index=False)["year"].min(),
        tested.groupby(["study", "key"], as_index=False)["hit"].max().assign(year=np.inf),
    )


def _evidence(context: Context, organism: str) -> Evidence:
    genes = context.genes(organism)
    # A pair is synthetic lethal only if neither loss kills alone. Cell lines' common essentials stay in:
    # several, such as PRMT5 and ATR, are drug targets.
    lethal_alone = pull_phenotype(context, organism, "essential")
    evidence = Evidence(np.flatnonzero(genes.coding & (lethal_alone != 1)), len(genes))
    if context.about(organism, "annotations") and context.catalogue.about(ONTOLOGY):
        evidence.ontology, terms = pull_ontology(context)
        evidence.annotations = pull_annotations(context, organism, terms, FROM_GENETIC_INTERACTIONS)
    evidence.physical = genes.network(context.edges("INTERACTS_WITH", organism, "physical"))
    evidence.purification = _purification_scores(context, organism)
    for subject in ("complexes", "pathways", "coessential"):
        setattr(evidence, subject, genes.memberships(context.edges("MEMBER_OF", organism, subject))[0])
    paralogs = context.edges("PARALOG_OF", organism, "paralogs", identity=np.nan)
    evidence.paralogs, evidence.identity = (genes.network(paralogs), genes.network(paralogs.dropna(), "identity"))
    evidence.domains, domains = genes.memberships(context.edges("HAS_DOMAIN", organism, "domains"))
    bound = context.edges("BINDS", ANY_ORGANISM, "domain-pairs")
    ends = np.array([domains.get_indexer(bound[end]) for end in ("source", "target")])
    one, other = ends[:, (ends >= 0).all(axis=0)]
    evidence.domain_pairs = adjacency(one, other, len(domains))
    if (
        organism != "yeast"
        and context.about("yeast", "sl")
        and context.catalogue.about(ortholog_topic(organism, "yeast"))
    ):
        orthologs = pull_orthologs(context, organism, "yeast")
        in_yeast = Labels(reported_pairs(context, "yeast")).network(orthologs.shape[1]).astype(bool)
        evidence.conserved = sparse.csr_array(orthologs @ in_yeast @ orthologs.T).sign()
    _add_measurements(context, organism, evidence)
    essential = np.fmax(lethal_alone, pull_phenotype(context, organism, "common essential"))
    if (essential == 1).any():
        # A bare list of essential genes implies that the others are not.
        evidence.values["essential"] = (
            essential if (essential == 0).any() else np.where(genes.coding, essential == 1, np.nan)
        )
    _ = evidence.predicted_complexes, evidence.neighbours  # slow to derive, so they go into the cache too
    return evidence


def _purification_scores(context: Context, organism: str) -> sparse.csr_array:
    """The user's own scores, such as C2S, or else socio-affinity."""
    genes = context.genes(organism)
    if context.about(organism, "purification-scores"):
        return genes.network(context.edges("COPURIFIES_WITH", organism, "purification-scores", score=0.0), "score")
    baits, preys = (context.edges(kind, organism, "purifications") for kind in ("BAIT", "PREY"))
    runs = pd.Index(np.unique(baits["source"]))
    matrices = (
        incidence(runs.get_indexer(edges["source"]), genes.positions(edges["target"]), (len(runs), len(genes)))
        for edges in (baits, preys)
    )
    return socio_affinity(*matrices) if len(runs) else EMPTY


def _add_measurements(context: Context, organism: str, evidence: Evidence) -> None:
    genes = context.genes(organism)
    tissues, lines, effects = (
        [context.matrix(entry, genes) for entry in context.about(organism, subject)]
        for subject in ("expression", "line-expression", "gene-effect")
    )
    evidence.expression = correlation_profiles(tissues or lines) if tissues or lines else None
    evidence.gene_effect = correlation_profiles(effects) if effects else None
    summaries: dict[str, pd.Series] = {}
    if lines:
        levels = pd.DataFrame(np.hstack(lines))
        summaries |= {"expression_mean": levels.mean(axis=1), "expression_min": levels.quantile(0.05, axis=1)}
    if effects:
        widest = pd.DataFrame(max(effects, key=lambda matrix: np.isfinite(matrix).sum()))
        summaries |= {"crispr_mean": widest.mean(axis=1), "crispr_sd": widest.std(axis=1)}
    given = context.view.listed(context.about(organism, "values"), dict.fromkeys(GENE_VALUES, np.nan))
    given = given.groupby("id")[list(GENE_VALUES)].mean().reindex(genes.ids).astype(float)
    summaries |= dict(given.dropna(axis="columns", how="all").items())
    evidence.values = {name: values.to_numpy(float) for name, values in summaries.items()}
