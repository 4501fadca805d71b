"""A group of genes as a user names it: a file, a list, a screen, a phenotype, a dataset or a module."""

import hashlib
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd

from slgraph.core.arrays import Flags
from slgraph.core.errors import InputError
from slgraph.core.progress import some
from slgraph.loaders.files import plain_name
from slgraph.loaders.gene_lists import GeneList, read_gene_ids
from slgraph.workflows.cancer import driver_genes
from slgraph.workflows.context import Context
from slgraph.workflows.module_sets import SUBJECTS

CANCER_GENES = ("cancer", "cancer genes", "cancer-genes", "drivers")


@dataclass(frozen=True)
class GeneGroup:
    name: str
    members: Flags
    # The genes that were examined, where that is known.
    examined: Flags | None = None
    # The Screen or Phenotype that stands for the group, if there is one already.
    node: str | None = None
    topics: list[str] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.members.tobytes()).hexdigest()


def organism_of(context: Context, group: GeneList, organism: str | None) -> str:
    """The named organism or, for a screen or dataset, its own."""
    entry = context.catalogue.named("Dataset", group) if isinstance(group, str) else None
    return context.organism(organism or (entry["organism"] if entry else None)).name


def named_genes(context: Context, genes: GeneList, organism: str | None) -> tuple[str, list[str]]:
    """The organism and ids of genes in a file, in a list, or typed with commas between them."""
    if isinstance(genes, str) and not Path(genes).is_file() and Path(genes).suffix not in (".txt", ".csv", ".tsv"):
        genes = [name.strip() for name in genes.split(",") if name.strip()]
        if len(genes) == 1:
            species, gene = context.gene(genes[0], organism)
            return species, [gene]
    loaded = context.catalogue.organisms()
    species = context.organism(organism or ("human" if "human" in loaded else None)).name
    return species, read_gene_ids(genes, context.known(), species)


def pull_group(context: Context, organism: str, group: GeneList) -> GeneGroup:
    genes = context.genes(organism)
    if not isinstance(group, str | Path):
        return GeneGroup("list", genes.mask(read_gene_ids(group, context.known(), organism)))
    if Path(group).is_file() or isinstance(group, Path):
        return GeneGroup(plain_name(Path(group)), genes.mask(read_gene_ids(group, context.known(), organism)))
    own = [entry for entry in context.catalogue.entries if entry.kind == "Dataset" and entry["organism"] == organism]
    entries = [entry for entry in own if entry.name == group] or context.about(organism, f"phenotype {group.lower()}")
    topics = [topic for entry in entries for topic in entry["topics"] if not topic.endswith(":screens")]
    for kind, call in (("SCREENED_IN", "hit"), ("HAS_PHENOTYPE", "value")):
        if len(calls := context.view.edges(kind, entries, {call: True})):
            examined = None if calls[call].all() else genes.mask(calls["source"])
            members = calls["source"][calls[call]] if calls[call].any() or kind == "SCREENED_IN" else calls["source"]
            return GeneGroup(group, genes.mask(members), examined, calls["target"].iloc[0], topics)
    if len(listed := pd.concat([context.view.edges(kind, entries) for kind in ("DRIVER_OF", "MEMBER_OF")])):
        return GeneGroup(group, genes.mask(listed["source"]), topics=topics)
    if group.lower() in CANCER_GENES:
        return GeneGroup("cancer genes", genes.mask(driver_genes(context, organism)), topics=[f"{organism}:drivers"])
    return _module(context, organism, group, [entry.name for entry in own])


def _module(context: Context, organism: str, name: str, datasets: list[str]) -> GeneGroup:
    entries = context.about(organism, *SUBJECTS)
    modules = context.view.listed(entries, {}, label="Module")
    own_ids = modules["id"].str.replace(r"^[^:]*:", "", regex=True)
    chosen = modules[
        np.any([column.str.lower() == name.lower() for column in (modules["id"], modules["name"], own_ids)], axis=0)
    ]
    if chosen.empty:
        near = get_close_matches(name, [*datasets, *modules["name"]], 4, 0.5)
        cure = f"the nearest names are {some(near)}" if near else "check the path, or see `slgraph status`"
        raise InputError(f"'{name}' is not a file, nor a loaded {organism} screen, phenotype or gene set: {cure}.")
    members = context.view.edges("MEMBER_OF", entries, around=chosen["id"].tolist())["target"]
    return GeneGroup(
        name, context.genes(organism).mask(members), topics=[f"{organism}:{subject}" for subject in SUBJECTS]
    )
