"""One gene's candidate partners: predictions, transfers, panel evidence and known pairs in one list."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.progress import inform, note, some
from slgraph.graph.connection import Graph
from slgraph.graph.entries import Entry
from slgraph.workflows.cancer import driver_genes
from slgraph.workflows.context import Context, pull
from slgraph.workflows.lethality.known import NOVEL, known_pairs

TRANSFER_RUN = "transfer from yeast"
DEFAULT_TOP = 50
Method = Literal["default", "metasl", "transfer"]


@dataclass(frozen=True)
class _Found:
    organism: str
    gene: str
    symbol: str
    rows: pd.DataFrame
    # Why the model has no list for this gene, if it has none.
    remarks: list[str]


def partners(
    graph: Graph, gene: str, *, organism: str | None = None, top: int | None = None, model: Method | None = None,
    novel: bool = False, paralogs: bool | None = None, druggable: bool = False, cancer_type: str | None = None,
    common_essentials: bool = True,
) -> pd.DataFrame:  # fmt: skip
    """The best `top` partners. By default the best 50, and then every further pair that an experiment supports.

    The filters keep only novel pairs, only paralogs or none, only genes with an inhibitor, only drivers of
    a cancer type, or no common essentials.
    """
    if top is not None and top < 1:
        raise InputError("--top must be at least 1.")

    def locate(context: Context) -> tuple[str, str, bool]:
        species, gene_id = context.gene(gene, organism)
        run = prediction_run(context, species, model)
        learnable = model != "transfer" and bool(context.about(species, "sl", "tested"))
        return species, gene_id, learnable and (run is None or (top or 0) > run.settings["top"])

    species, gene_id, score_now = pull(graph, locate)
    fresh = _score_now(graph, species, gene_id, model) if score_now else None
    found, drivers = pull(
        graph,
        lambda c: (
            _collect(c, species, gene_id, model, fresh),
            driver_genes(c, species, cancer_type) if cancer_type else [],
        ),
    )
    rows = found.rows
    for remark in found.remarks:
        note(remark)
    filters = {
        "that are not novel": (novel, rows["known"] == NOVEL),
        "that are not paralogs": (paralogs is True, rows["paralog"]),
        "that are paralogs": (paralogs is False, ~rows["paralog"]),
        "with no known inhibitor": (druggable, rows["inhibitors"] != ""),
        f"that are not drivers of {cancer_type}": (cancer_type, rows["partner_id"].isin(drivers)),
        "that are common essentials": (not common_essentials, ~rows["common_essential"]),
    }
    for what, (active, wanted) in filters.items():
        if active:
            note(f"Removed {(~wanted[rows.index]).sum():,} partners {what}.")
            rows = rows[wanted[rows.index]]
    rows = rows.assign(rank=np.arange(len(rows)) + 1)
    shown = (rows["rank"] <= (top or DEFAULT_TOP)) | ((rows["supported"] == 2) & (top is None))
    if hidden := (~shown & (rows["supported"] == 2)).sum():
        inform(f"{hidden:,} more partners of {found.symbol} have experimental support: leave out --top to see them.")
    if found.rows.empty:
        note(f"No SL pair is known or predicted for {found.symbol}.")
    first = ["partner", "score", "rank", "known", "method", "yeast_pair", "panel", "paralog", "inhibitors"]
    return rows[shown][[*first, "common_essential", "note", "papers", "partner_id"]].reset_index(drop=True)


def prediction_run(context: Context, organism: str, model: str | None = None) -> Entry | None:
    runs = (context.about(organism, f"predictions {name}") for name in ([model] if model else ["default", "metasl"]))
    return next((run[0] for run in runs if run), None)


def _score_now(graph: Graph, organism: str, gene: str, model: Method | None) -> pd.DataFrame | None:
    from slgraph.workflows.lethality.predict import score_gene  # slow to import, and seldom needed

    try:
        return score_gene(graph, organism, gene, "metasl" if model == "metasl" else "default")
    except MissingDataError as error:
        note(f"Nothing is predicted. {error}")
        return None


def _collect(context: Context, organism: str, gene: str, model: Method | None, fresh: pd.DataFrame | None) -> _Found:
    view, run = context.view, prediction_run(context, organism, model)
    transfers = context.about(organism, "transfer")
    runs = [run] if run and fresh is None else []
    properties = {"score": np.nan, "calibrated": False, "method": ""}
    scored = pd.concat(
        [
            fresh,
            *(
                view.edges(kind, runs, properties, around=[gene], outgoing=True)
                for kind in ("PREDICTED_SL", "SCORED_WITH")
            ),
        ]
    )
    transferred = view.edges(
        "PREDICTED_SL",
        transfers,
        {"score": np.nan, "yeast_pair": "", "basis": "", "ortholog": ""},
        around=[gene],
        outgoing=True,
    )
    panel = view.edges(
        "DEPENDS_ON_WHEN_ALTERED",
        context.about(organism, "panel"),
        {"fdr": 1.0, "alteration": "", "relation": ""},
        around=[gene],
        outgoing=True,
    )
    panel = panel[panel["relation"].str.contains("lethal|neighbour")].sort_values("fdr").drop_duplicates("target")
    known = known_pairs(context, organism, [gene])
    listed = [transferred] if model == "transfer" else [scored, transferred, panel, known[known["supported"] > 0]]
    ids = pd.Index(np.unique(pd.concat(listed)["target"]), dtype="str")
    scored, transferred, panel, known = (
        table.set_index("target").reindex(ids) for table in (scored, transferred, panel, known)
    )

    by_model = scored["score"].notna()
    symbols = view.names([gene, *ids])
    rows = pd.DataFrame(
        {
            "partner": ids.map(symbols),
            "score": scored["score"].fillna(transferred["score"] if not by_model.any() else np.nan),
            "known": known["known"].fillna(NOVEL),
            "method": scored["method"].fillna(pd.Series("transfer", ids).where(transferred["score"].notna(), "")),
            "yeast_pair": (
                transferred["yeast_pair"] + " (" + transferred["basis"] + ", " + transferred["ortholog"] + ")"
            ).fillna(""),
            "panel": (panel["alteration"] + ", FDR " + panel["fdr"].map("{:.2g}".format).astype("str")).fillna(""),
            **_annotations(context, organism, gene, ids),
            "note": np.select(
                [ids.isin(run["little_known"] if run else []), scored["calibrated"].eq(True)],
                ["little studied", "score is a probability"],
                "",
            ),
            "papers": known["papers"].fillna(""),
            "supported": known["supported"].fillna(0),
            "partner_id": ids,
        },
        index=ids,
    )
    # A dependency measured in a panel outranks any prediction. Pairs with no score come last.
    order = np.lexsort(
        (-rows["supported"], -transferred["score"].fillna(-1), -scored["score"].fillna(-1), panel["fdr"].isna())
    )
    remarks = [
        f"The run '{e.name}' is stale, as its inputs have changed: run it again."
        for e in (*runs, *transfers)
        if context.catalogue.is_stale(e)
    ]
    if not by_model.any():
        remarks += _why_no_prediction(context, organism, gene, symbols[gene], bool(transferred["score"].notna().any()))
    elif run and gene in run["little_known"]:
        remarks.append(f"{symbols[gene]} is little studied, so its scores rest on little evidence.")
    return _Found(organism, gene, symbols[gene], rows.iloc[order], remarks)


def _annotations(context: Context, organism: str, gene: str, ids: pd.Index) -> dict[str, object]:
    drugs = context.edges("TARGETS", organism, "drugs", list(ids), inhibits=False)
    drugs = drugs[drugs["inhibits"]]
    inhibitors = (
        drugs["target"]
        .str.removeprefix("drug:")
        .groupby(drugs["source"])
        .agg(lambda names: some(sorted(set(names)), 2))
    )
    essential = context.edges("HAS_PHENOTYPE", organism, "phenotype common essential", list(ids), value=False)
    return {
        "paralog": ids.isin(context.edges("PARALOG_OF", organism, "paralogs", [gene])["target"]),
        "inhibitors": inhibitors.reindex(ids).fillna("").astype("str"),
        "common_essential": ids.isin(essential["source"][essential["value"]]),
    }


def _why_no_prediction(context: Context, organism: str, gene: str, symbol: str, transferred: bool) -> list[str]:
    if context.edges("HAS_PHENOTYPE", organism, "phenotype essential", [gene], value=False)["value"].any():
        return [
            f"{symbol} is essential, so nothing is predicted: losing it is lethal alone. Its known pairs come from "
            "conditional alleles."
        ]
    remarks = []
    kind = context.view.genes(organism, symbol)["kind"].iloc[0]
    if kind != "protein-coding":
        remarks.append(f"{symbol} is not a protein-coding gene ({kind}), so nothing is predicted for it.")
    elif not context.about(organism, "sl", "tested"):
        remarks.append(
            f"No {organism} SL pairs are loaded, so there is no model and every pair shows as novel: `slgraph run "
            f"{organism}` adds them."
        )
    if organism == "human" and context.catalogue.about("human-yeast:orthologs"):
        orthologs = context.edges("ORTHOLOG_OF", "human-yeast", "orthologs", [gene])["target"]
        if orthologs.empty:
            instead = "only functional orthologs carry pairs to it" if transferred else "nothing can be transferred"
            remarks.append(f"{symbol} has no yeast ortholog by sequence, so {instead}.")
        elif not context.about("human", "transfer"):
            remarks.append("Yeast pairs have not been transferred yet: run `slgraph sl transfer`.")
        elif not transferred:
            names = some(context.view.names(list(orthologs)).values())
            remarks.append(f"No SL pair of {symbol}'s yeast ortholog {names} maps to a human pair with a cancer gene.")
    return remarks
