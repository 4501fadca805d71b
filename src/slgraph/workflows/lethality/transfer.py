"""Transfer known and predicted yeast pairs to human pairs that hold a cancer gene."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Literal

import numpy as np
import pandas as pd

from slgraph.algorithms.blocks import Block, product
from slgraph.algorithms.lethality import transfer
from slgraph.algorithms.lethality.labels import Labels, ends_among
from slgraph.algorithms.similarity.go import wang_similarity
from slgraph.core.arrays import Ints, key_pairs
from slgraph.core.errors import MissingDataError
from slgraph.core.facts import Facts
from slgraph.core.genes import Genes
from slgraph.core.progress import inform, note, step
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.loaders.gene_lists import GeneList, read_gene_ids
from slgraph.workflows.cancer import driver_genes
from slgraph.workflows.context import ONTOLOGY, Context, pull
from slgraph.workflows.lethality.inputs import ortholog_topic, pull_phenotype, reported_pairs
from slgraph.workflows.lethality.known import NOVEL, known_pairs
from slgraph.workflows.lethality.orthologs import SEQUENCE, SPECIES, TYPE_1, TYPE_2, ortholog_kinds
from slgraph.workflows.lethality.partners import TRANSFER_RUN, prediction_run
from slgraph.workflows.ontology import pull_annotations, pull_ontology
from slgraph.workflows.runs import outcome

TOPICS = [
    *(f"{species}:{subject}" for species in SPECIES for subject in ("genes", "annotations", "domains", "sl")),
    ONTOLOGY, ortholog_topic(*SPECIES), "human:drivers", "yeast:phenotype essential",
    "yeast:predictions default", "yeast:predictions metasl",
]  # fmt: skip
THRESHOLD, TOP = 0.6, 50


@dataclass(frozen=True)
class _Transferred:
    facts: Facts
    provenance: dict[str, Any]
    table: pd.DataFrame


def sl_transfer(
    graph: Graph, *, cancer_genes: GeneList | None = None, cancer_type: str | None = None,
    threshold: float = THRESHOLD, top: int = TOP, table: Literal["pairs", "sets", "orthologs"] = "pairs",
) -> pd.DataFrame:  # fmt: skip
    """Write the transferred pairs back, and return them or a summary of the six sets or the orthologs.

    Cancer genes are the loaded drivers, of `cancer_type` if given, or the list `cancer_genes`. `threshold`
    is the GO similarity of type 2 orthologs. Every pair through sequence orthologs is kept, and of the
    others the best `top` per gene.
    """

    def compute(context: Context) -> _Transferred:
        listed = None if cancer_genes is None else read_gene_ids(cancer_genes, context.known(), "human")
        return _transfer(context, listed, cancer_type, threshold, top, table)

    result = pull(graph, compute)
    writer.write(graph, "Run", TRANSFER_RUN, result.facts, result.provenance | {"organism": "human"})
    return result.table


def update_transfer(graph: Graph) -> pd.DataFrame:
    """Transfer again, with the stored run's settings, unless it is up to date."""

    def compute(context: Context) -> _Transferred | None:
        earlier = context.catalogue.named("Run", TRANSFER_RUN)
        if earlier and not context.catalogue.is_stale(earlier):
            return None
        before = earlier.settings if earlier else {}
        choice = (before.get("cancer_genes"), before.get("cancer_type"), before.get("threshold", THRESHOLD))
        return _transfer(context, *choice, before.get("top", TOP), "orthologs")

    if result := pull(graph, compute):
        writer.write(graph, "Run", TRANSFER_RUN, result.facts, result.provenance | {"organism": "human"})
    return outcome(TRANSFER_RUN, result.facts if result else None)


def _transfer(
    context: Context, listed: list[str] | None, cancer_type: str | None, threshold: float, top: int, table: str
) -> _Transferred:
    human, yeast = map(context.genes, SPECIES)
    if not context.about("yeast", "sl") or not context.catalogue.about(ortholog_topic(*SPECIES)):
        raise MissingDataError("Transfer needs yeast SL pairs and yeast-human orthologs: run `slgraph load yeast`.")
    cancer = np.flatnonzero(human.mask(listed or driver_genes(context, "human", cancer_type)))
    with step("Transferring yeast pairs"):
        kinds, bases = ortholog_kinds(context, threshold), _yeast_pairs(context)
        sets = {
            (kind, basis): transfer.transfer(kinds[kind], bases[basis], cancer) for kind in kinds for basis in bases
        }
    summary = pd.DataFrame(
        [(*name, len(pairs)) for name, pairs in sets.items()], columns=["ortholog", "basis", "pairs"]
    )
    if context.about("human", "sl"):
        reported = Labels(reported_pairs(context, "human")).network(len(human)).astype(bool).astype(float)
        tests = [
            transfer.enrichment(pairs, reported, np.unique(kinds[kind]["human"])) for (kind, _), pairs in sets.items()
        ]
        summary = pd.concat([summary, pd.DataFrame(tests)], axis=1).sort_values(
            "enrichment", ascending=False, kind="stable"
        )
    order = list(zip(summary["ortholog"], summary["basis"], strict=True))
    edges = _edges(_merged(sets, order), kinds, human, yeast, top)
    facts = Facts(edges={"PREDICTED_SL": edges}, topics={"human:transfer"})
    if TYPE_1 in kinds:
        facts.edges["FUNCTIONAL_ORTHOLOG_OF"] = _ortholog_edges(kinds, human, yeast, top)
    settings = {
        "cancer_genes": listed,
        "cancer_type": cancer_type,
        "threshold": threshold,
        "top": top,
        "slgraph": version("slgraph"),
    }
    if edges.empty:
        note("No pair was transferred: no cancer gene has a yeast ortholog whose SL partners have human orthologs.")
    if table == "sets":
        shown = _describe_sets(context, summary, sets)
    elif table == "orthologs":
        counts = [
            (kind, links["yeast"].nunique(), links["human"].nunique(), len(links)) for kind, links in kinds.items()
        ]
        shown = pd.DataFrame(counts, columns=["ortholog", "yeast_genes", "human_genes", "pairs"])
    else:
        shown = _pair_table(context, edges, cancer)
        inform(
            f"{len(shown):,} pairs are kept, of {pd.concat(sets.values())['key'].nunique():,}. --table sets sums up "
            "the sets."
        )
    return _Transferred(facts, context.catalogue.provenance(TRANSFER_RUN, TOPICS, settings), shown)


def _yeast_pairs(context: Context) -> dict[str, pd.DataFrame]:
    """Reported pairs of non-essential genes, and as many of the best predicted ones."""
    genes, reported = context.genes("yeast"), reported_pairs(context, "yeast")
    essential = np.flatnonzero(pull_phenotype(context, "yeast", "essential") == 1)
    known = reported[ends_among(reported["key"].to_numpy(), essential) == 0]
    run = prediction_run(context, "yeast")
    if run is None:
        note("Only known yeast pairs are transferred: `slgraph sl predict --organism yeast` adds predicted ones.")
        return {"known": known}
    edges = pd.concat([context.view.edges(kind, [run], {"score": 0.0}) for kind in ("PREDICTED_SL", "SCORED_WITH")])
    scored = pd.DataFrame({"key": genes.keys(edges), "weight": edges["score"].to_numpy()}).drop_duplicates("key")
    novel = scored[~scored["key"].isin(reported["key"])].sort_values(["weight", "key"], ascending=False)
    return {"known": known, "predicted": novel.head(len(known))}


def _merged(sets: dict[tuple[str, str], pd.DataFrame], order: list[tuple[str, str]]) -> pd.DataFrame:
    """Each pair once, from the best set that has it. The score orders by set, then by specificity."""
    rows = pd.concat(
        sets[kind, basis].assign(
            ortholog=kind, basis=basis, score=(len(order) - place - 1 + sets[kind, basis]["specificity"]) / len(order)
        )
        for place, (kind, basis) in enumerate(order)
    )
    by_pair = rows.assign(by_sequence=rows["ortholog"] == SEQUENCE).groupby("key")
    rows = rows.assign(
        both=by_pair["basis"].transform("nunique").to_numpy() > 1,
        by_sequence=by_pair["by_sequence"].transform("max").to_numpy(),
    )
    return rows.drop_duplicates("key")


def _edges(pairs: pd.DataFrame, kinds: dict[str, pd.DataFrame], human: Genes, yeast: Genes, top: int) -> pd.DataFrame:
    turned = {"gene": "partner", "partner": "gene", "yeast_gene": "yeast_partner", "yeast_partner": "yeast_gene"}
    rows = pd.concat([pairs, pairs.rename(columns=turned)]).sort_values(
        ["gene", "score", "partner"], ascending=[True, False, True]
    )
    rows = rows[(rows.groupby("gene").cumcount() < top).to_numpy() | rows["by_sequence"].to_numpy()].reset_index(
        drop=True
    )
    reasons = pd.concat(links.assign(ortholog=kind) for kind, links in kinds.items()).set_index(
        ["ortholog", "human", "yeast"]
    )["reason"]
    near, far = (
        reasons.reindex(pd.MultiIndex.from_frame(rows[["ortholog", end, f"yeast_{end}"]])).array
        for end in ("gene", "partner")
    )
    gene, partner, yeast_gene, yeast_partner = (
        pd.Series((yeast if "yeast" in end else human).symbols[rows[end]], dtype="str") for end in turned
    )
    return pd.DataFrame(
        {
            "source": human.ids[rows["gene"]],
            "target": human.ids[rows["partner"]],
            "score": rows["score"],
            "rank": rows.groupby("gene").cumcount() + 1,
            "method": "transfer",
            "yeast_pair": yeast_gene + "-" + yeast_partner,
            "basis": rows["basis"],
            "ortholog": rows["ortholog"],
            "known_and_predicted": rows["both"],
            "path": gene
            + " ~ "
            + yeast_gene
            + " ("
            + near
            + "); "
            + yeast_gene
            + "-"
            + yeast_partner
            + " is "
            + rows["basis"]
            + " SL; "
            + yeast_partner
            + " ~ "
            + partner
            + " ("
            + far
            + ")",
        }
    )


def _ortholog_edges(kinds: dict[str, pd.DataFrame], human: Genes, yeast: Genes, top: int) -> pd.DataFrame:
    links = pd.concat([kinds[TYPE_1], kinds[TYPE_2]]).drop_duplicates(["human", "yeast"])
    links = (
        links.sort_values(["human", "similarity", "yeast"], ascending=[True, False, True]).groupby("human").head(top)
    )
    ends = {"source": human.ids[links["human"]], "target": yeast.ids[links["yeast"]]}
    return links[["type_1", "type_2", "similarity", "reason"]].assign(**ends).reset_index(drop=True)


def _pair_table(context: Context, edges: pd.DataFrame, cancer: Ints) -> pd.DataFrame:
    human = context.genes("human")
    a, b = human.ends(edges)
    rows = edges.assign(**human.columns("gene_a", a), **human.columns("gene_b", b), key=human.keys(edges))
    rows = (
        rows[np.isin(a, cancer)]
        .drop_duplicates("key")
        .sort_values(["score", "key"], ascending=[False, True], ignore_index=True)
    )
    known = known_pairs(context, "human")
    rows["known"] = known["known"].set_axis(human.keys(known)).reindex(rows["key"], fill_value=NOVEL).array
    shown = ["gene_a", "gene_b", "score", "known", "yeast_pair", "basis", "ortholog", "known_and_predicted", "path"]
    return rows[[*shown, "gene_a_id", "gene_b_id"]]


def _describe_sets(context: Context, summary: pd.DataFrame, sets: dict[tuple[str, str], pd.DataFrame]) -> pd.DataFrame:
    """The paper's Table 6."""
    measures: dict[str, Block] = {}
    if context.about("human", "pathways"):
        shared = product(context.genes("human").memberships(context.edges("MEMBER_OF", "human", "pathways"))[0])
        measures["share_in_one_pathway"] = lambda a, b: (shared(a, b) > 0).astype(np.float32)
    if context.about("human", "annotations"):
        ontology, terms = pull_ontology(context)
        measures["go_similarity"] = wang_similarity(
            ontology, pull_annotations(context, "human", terms), "biological_process"
        )
    rows = []
    for kind, basis in zip(summary["ortholog"], summary["basis"], strict=True):
        keys = sets[kind, basis]["key"].to_numpy()
        in_both = np.isin(
            keys, sets.get((kind, "known" if basis == "predicted" else "predicted"), {"key": []})["key"]
        ).sum()
        rows.append(
            {"known_and_predicted": in_both}
            | {name: pd.Series(block(*key_pairs(keys))).mean() for name, block in measures.items()}
        )
    return pd.concat([summary.reset_index(drop=True), pd.DataFrame(rows)], axis=1)
