"""Every format by name: its reader, and what the graph must hold before it can be read."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple

import pydantic

from slgraph.core.errors import InputError
from slgraph.loaders.load import Layout, Load
from slgraph.loaders.mapped import cell_lines, genes, matrix, pair_screens, pairs, sets
from slgraph.loaders.providers import (
    biogrid,
    cancer_genes,
    complexes,
    depmap,
    dgidb,
    flybase,
    gene_ontology,
    gmt,
    hgnc,
    homology,
    mitab,
    ncbi,
    reactome,
    sga,
    sgd,
    string_db,
    synlethdb,
    three_did,
    uniprot,
)
from slgraph.loaders.screens import databases, table

# In the order of loading. The first stage needs no organism, and only the last sees every name.
STAGES = ("shared", "genes", "names", "facts")
CHECKS = pydantic.ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True, extra="forbid")


class Format(NamedTuple):
    read: Callable[..., None]
    stage: Literal["shared", "genes", "names", "facts"] = "facts"
    needs_ontology: bool = False


FORMATS = {
    "hgnc": Format(hgnc.read, "genes"),
    "gene-info": Format(ncbi.read_gene_info, "genes"),
    "sgd-features": Format(sgd.read_features, "genes"),
    "flybase-ids": Format(flybase.read_ids, "genes"),
    "uniprot": Format(uniprot.read_tsv, "names"),
    "gpi": Format(uniprot.read_gpi, "names"),
    "string-info": Format(string_db.read_info, "names"),
    "string-aliases": Format(string_db.read_aliases, "names"),
    "obo": Format(gene_ontology.read_obo, "shared"),
    "gaf": Format(gene_ontology.read_gaf, needs_ontology=True),
    "gmt": Format(gmt.read),
    "reactome": Format(reactome.read),
    "sgd-pathways": Format(sgd.read_pathways),
    "sgd-phenotypes": Format(sgd.read_phenotypes),
    "complex-portal": Format(complexes.read_complex_portal),
    "corum": Format(complexes.read_corum),
    "cyc2008": Format(complexes.read_cyc2008),
    "3did": Format(three_did.read, "shared"),
    "biogrid": Format(biogrid.read),
    "mitab": Format(mitab.read),
    "string": Format(string_db.read_links),
    "synlethdb": Format(synlethdb.read),
    "sga": Format(sga.read),
    "alliance": Format(homology.read_alliance),
    "biomart": Format(homology.read_biomart),
    "compara": Format(homology.read_compara),
    "intogen": Format(cancer_genes.read_intogen),
    "cosmic": Format(cancer_genes.read_census),
    "dgidb": Format(dgidb.read),
    "depmap": Format(depmap.read_matrix),
    "depmap-models": Format(depmap.read_models),
    "screen": Format(table.read),
    "orcs": Format(databases.read_orcs),
    "genomernai": Format(databases.read_genomernai),
    "genes": Format(genes.read_genes, "genes"),
    "gene-list": Format(genes.read_list),
    "phenotype": Format(genes.read_phenotype),
    "gene-values": Format(genes.read_values),
    "pairs": Format(pairs.read_pairs),
    "pair-screen": Format(pair_screens.read),
    "orthologs": Format(pairs.read_orthologs),
    "purifications": Format(pairs.read_purifications),
    "sets": Format(sets.read_sets),
    "domains": Format(sets.read_domains),
    "domain-pairs": Format(sets.read_domain_pairs, "shared"),
    "go-annotations": Format(sets.read_annotations, needs_ontology=True),
    "drivers": Format(sets.read_drivers),
    "drug-targets": Format(sets.read_drug_targets),
    "matrix": Format(matrix.read),
    "cell-lines": Format(cell_lines.read),
}
# The screen reader knows each pipeline's output by its header.
FORMATS |= dict.fromkeys(("mageck", "bagel", "drugz"), FORMATS["screen"])


def find_format(name: str) -> Format:
    if name not in FORMATS:
        near = get_close_matches(name.lower(), FORMATS, cutoff=0.5)
        cure = f"try {' or '.join(near)}" if near else f"choose from {', '.join(FORMATS)}"
        raise InputError(f"There is no format '{name}': {cure}.")
    return FORMATS[name]


def own_options(name: str) -> dict[str, inspect.Parameter]:
    return dict(list(inspect.signature(find_format(name).read).parameters.items())[1:])


def prepare(name: str, options: Mapping[str, Any]) -> tuple[Callable[[Load], None], Layout]:
    """Check a source's options against its reader's signature, and bind them to it."""
    parameters = own_options(name)
    general = {field.name for field in fields(Layout)}
    declared: dict[str, Any] = {
        key: (p.annotation, ... if p.default is p.empty else p.default) for key, p in parameters.items()
    }
    try:
        model = pydantic.create_model("Options", __config__=CHECKS, **declared)
        own = model(**{key: value for key, value in options.items() if key not in general})
        layout = pydantic.TypeAdapter(Layout).validate_python({k: options[k] for k in general & options.keys()})
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        option = problem["loc"][0]
        if problem["type"] == "extra_forbidden":
            known = ", ".join([*parameters, *sorted(general)])
            raise InputError(f"The format {name} has no option '{option}': it takes {known}.") from error
        if problem["type"] == "missing":
            raise InputError(f"The format {name} needs the option {option}: add {option}=VALUE.") from error
        raise InputError(f"The option {option} of the format {name} is wrong: {problem['msg']}.") from error
    return lambda load: FORMATS[name].read(load, **dict(own)), layout
