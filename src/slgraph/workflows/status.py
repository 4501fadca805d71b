"""What the graph holds, and what can be done with it."""

import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.progress import inform, note
from slgraph.graph.connection import Graph
from slgraph.graph.entries import Catalogue
from slgraph.workflows.context import Context, pull

COLUMNS = ["organism", "format", "rows", "rows_kept", "rows_dropped", "dropped", "relationships", "version"]
COLUMNS += ["licence", "written", "checksum", "origin"]

# Each need is the topics of which one must be loaded, and the file that would meet it.
GENES = (["{}:genes"], "a gene table")
NETWORK = (["{}:functional", "{}:physical"], "STRING's protein.links (format string)")
LABELS = (["{}:sl", "{}:tested"], "SL pairs from BioGRID or SynLethDB (formats biogrid, synlethdb)")
ANALYSES = {
    "complex prediction": [GENES, (["{}:physical"], "physical interactions (formats biogrid, mitab)")],
    "sl predict": [GENES, LABELS],
    "sl transfer": [
        (["yeast:sl"], "yeast SL pairs (format biogrid)"),
        (["human-yeast:orthologs"], "yeast-human orthologs (format alliance)"),
        (["human:drivers"], "cancer genes (format intogen)"),
    ],
    "sl panel": [
        (["{}:gene-effect"], "gene effects in cell lines (format depmap)"),
        (
            [
                "{}:damaging-mutations",
                "{}:hotspot-mutations",
                "{}:copy-number",
                "{}:losses",
                "{}:gains",
                "{}:alterations",
            ],
            "the lines' mutations or copy number (format depmap)",
        ),
    ],
    "modules": [GENES, (["{}:complexes", "{}:pathways", "{}:annotations", "{}:sets"], "complexes, GO or a GMT file")],
    "screen rescore": [GENES, NETWORK, (["{}:screens"], "your screen (slgraph screen add)")],
}
HUMAN_ONLY = ("sl transfer", "sl panel")


def status(graph: Graph) -> pd.DataFrame:
    """A row per dataset and run. One is stale when what it was made from has changed since."""
    catalogue = pull(graph, lambda context: context.catalogue)
    if not catalogue.entries:
        note("The graph is empty: fill it with `slgraph run yeast` or `slgraph run human`, or try `slgraph demo`.")
    for organism, analysis, ready, needs in _analyses(catalogue):
        inform(f"{organism}: {analysis} " + ("ready." if ready else f"would need {needs}."))
    rows = [
        [entry.name, entry.kind.lower(), "stale" if catalogue.is_stale(entry) else "current", *map(entry.get, COLUMNS)]
        for entry in sorted(catalogue.entries, key=lambda entry: (entry.kind, entry["organism"]))
    ]
    counts = dict.fromkeys(["rows", "rows_kept", "rows_dropped"], "Int64")
    return pd.DataFrame(rows, columns=["name", "kind", "state", *COLUMNS]).astype(counts)


def analyses(graph: Graph) -> pd.DataFrame:
    """Which analyses each organism supports, and which files would unlock the others."""
    rows = _analyses(pull(graph, lambda context: context.catalogue))
    return pd.DataFrame(rows, columns=["organism", "analysis", "ready", "needs"])


def _analyses(catalogue: Catalogue) -> list[tuple[str, str, bool, str]]:
    return [
        (organism, analysis, not (needs := unmet_needs(catalogue, organism, analysis)), "; ".join(needs))
        for organism in catalogue.organisms()
        for analysis in ANALYSES
        if organism == "human" or analysis not in HUMAN_ONLY
    ]


def unmet_needs(catalogue: Catalogue, organism: str, analysis: str) -> list[str]:
    return [file for topics, file in ANALYSES[analysis] if not catalogue.about(*(t.format(organism) for t in topics))]


def dropped(graph: Graph, dataset: str) -> pd.DataFrame:
    """The rows that a dataset's file lost on loading: `line`, the `value` to blame, and the `reason`."""

    def dropped_rows(context: Context) -> pd.DataFrame:
        entry = context.catalogue.named("Dataset", dataset)
        if entry is None:
            raise InputError(f"No dataset is called '{dataset}': `slgraph status` lists them.")
        return context.view.edges("DROPPED", [entry], {"rows": 0, "lines": [], "values": []})

    reasons = pull(graph, dropped_rows)
    rows = reasons.assign(reason=reasons["target"].str.removeprefix("dropped:")).explode(["lines", "values"])
    if len(rows) < reasons["rows"].sum() or rows.empty:
        note(f"{dataset} lost {reasons['rows'].sum():,} rows, of which {len(rows):,} are listed.")
    rows = rows.rename(columns={"lines": "line", "values": "value"})[["line", "value", "reason"]]
    return rows.astype({"line": int, "value": "str"}).sort_values(["line", "reason"], ignore_index=True)
