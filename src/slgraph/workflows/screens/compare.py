"""Hold a screen's rankings against a validation screen, a pathway, off-target flags or mutant phenotypes."""

from pathlib import Path

import numpy as np
import pandas as pd

from slgraph.algorithms.screens import comparison
from slgraph.core.arrays import Floats
from slgraph.core.errors import InputError
from slgraph.core.progress import inform
from slgraph.graph.connection import Graph
from slgraph.loaders.gene_lists import GeneList, read_gene_table
from slgraph.loaders.values import parse_flags, parse_numbers
from slgraph.workflows.context import Context, pull
from slgraph.workflows.gene_groups import pull_group
from slgraph.workflows.screens.rescore import Pulled, pull_networks, rescored_table


def screen_compare(
    graph: Graph, name: str, other: GeneList, *, column: str | None = None, positive: str | None = None,
    matches: str | None = None, repeats: str | None = None, term: str | None = None,
    pathway: GeneList | None = None, network: str | None = None,
) -> pd.DataFrame:  # fmt: skip
    """Rates by fifth of each ranking, among all genes, hits and non-hits, with Wilcoxon and Fisher tests.

    `other` is a screen, a gene set or a list. Or it is a table: of validation results, in `column`, where
    `positive` is the value that means validated; of reagents, with their 19-mer `matches` and CAN `repeats`;
    or of mutant phenotypes, a `term` per row, to compare with those of the genes in `pathway`.
    """
    if (term is None) != (pathway is None):
        raise InputError("Phenotype profiles need both --term and --pathway.")

    def read(context: Context) -> tuple[Pulled, Floats]:
        pulled = pull_networks(context, name, network)
        organism, genes = pulled.placed.screen.organism, pulled.placed.screen.genes
        wanted = [title for title in (column, matches, repeats, term) if title]
        if not wanted:
            group = pull_group(context, organism, other)
            return pulled, np.where(True if group.examined is None else group.examined, group.members, np.nan)
        file = Path(str(other))
        rows = read_gene_table(file, wanted, context.known(), organism)
        if term and pathway:
            profiles = genes.memberships(rows.assign(target=rows[term])[rows[term] != ""])[0]
            return pulled, comparison.phenotype_similarity(profiles, pull_group(context, organism, pathway).members)
        if column:
            flags = (
                (rows[column].str.lower() == positive.lower()).astype(float)
                if positive
                else parse_flags(file, rows[column])
            )
        else:
            unknown = np.zeros(len(rows))
            counts = parse_numbers(file, rows[matches]) if matches else unknown
            has_repeats = ~rows[repeats].str.lower().isin(["", "0", "no", "false", "-"]) if repeats else unknown
            flags = comparison.likely_off_target(counts, np.asarray(has_repeats, float)).astype(float)
        return pulled, rows.assign(flag=flags).groupby("source")["flag"].max().reindex(genes.ids).to_numpy()

    pulled, outcome = pull(graph, read)
    table = rescored_table(pulled)
    table = table.assign(outcome=outcome[table.index]).dropna(subset=["rank", "outcome"])
    if table["outcome"].nunique() < 2:
        raise InputError(
            f"{len(table):,} genes of {name} can be compared, all with one outcome: check what --with names."
        )
    inform(f"{len(table):,} genes can be compared. NePhe covers those in the network.")
    rankings = {"rescored": -table["rank"], "raw": -table["raw_rank"], "nephe": table["nephe"]}
    parts = []
    for among, chosen in (("all", table["hit"] | True), ("hits", table["hit"]), ("non-hits", ~table["hit"])):
        for ranking, scores in rankings.items():
            if (usable := chosen & scores.notna()).any():
                rates = comparison.by_interval(scores[usable].to_numpy(), table["outcome"][usable].to_numpy())
                parts.append(
                    pd.concat([pd.DataFrame({"among": among, "ranking": ranking}, rates.index), rates], axis=1)
                )
    return pd.concat(parts, ignore_index=True)
