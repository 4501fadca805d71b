"""A world as each provider would publish it. The functions have the names of slgraph's formats."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from slgraph.simulate.world import ASPECTS, World, go_term

LINES = 120


def _table(columns: dict[Any, Any], separator: str = "\t", header: bool = True) -> str:
    return str(pd.DataFrame(columns).to_csv(sep=separator, index=False, header=header, lineterminator="\n"))


def _numbered(width: int, columns: dict[int, Any]) -> str:
    """A table without a header, from its columns by number."""
    return _table({number: columns.get(number, "") for number in range(1, width + 1)}, header=False)


def _sets(world: World, prefix: str) -> pd.Series:
    return prefix + (world.genes["module"] + 1).astype("str")


def obo(world: World) -> str:
    stanzas = ["format-version: 1.2\ndata-version: simulated"]
    for aspect, namespace in enumerate(ASPECTS):
        terms = [(go_term(aspect, 0), namespace, "")]
        terms += [
            (go_term(aspect, 1, n), f"simulated system {n + 1}", f"is_a: {go_term(aspect, 0)}")
            for n in range((world.modules + 1) // 2)
        ]
        link = "relationship: part_of" if namespace == "cellular_component" else "is_a:"
        terms += [
            (
                go_term(aspect, 2, n),
                f"simulated {namespace[namespace.index('_') + 1 :]} {n + 1}",
                f"{link} {go_term(aspect, 1, n // 2)}",
            )
            for n in range(world.modules)
        ]
        stanzas += [
            f"[Term]\nid: {term}\nname: {name}\nnamespace: {namespace}\n{parent}".strip()
            for term, name, parent in terms
        ]
    return "\n\n".join(stanzas) + "\n"


def gaf(world: World) -> str:
    genes, rng, parts = world.genes, world.rng("annotations"), ["!gaf-version: 2.2\n"]
    for aspect, letter in enumerate("PFC"):
        modules = np.where(rng.random(world.size) < 0.9, genes["module"], rng.integers(world.modules, size=world.size))
        columns = {1: "UniProtKB", 2: genes["protein"], 3: genes["symbol"], 4: "involved_in", 7: "IDA", 9: letter}
        columns |= {5: [go_term(aspect, 2, n) for n in modules], 12: "protein", 13: f"taxon:{world.organism.taxa[0]}"}
        parts.append(_numbered(17, columns))
    return "".join(parts)


def sgd_features(world: World) -> str:
    genes = world.genes
    columns = {1: genes["local"], 2: "ORF", 3: "Verified", 4: genes["locus"], 5: genes["symbol"], 6: genes["alias"]}
    return _numbered(16, columns | {9: 1, 10: genes.index * 2000 + 1, 16: "Simulated gene"})


def sgd_phenotypes(world: World) -> str:
    columns = {1: world.genes["locus"], 2: "ORF", 4: world.genes["local"], 6: "systematic mutation set", 7: "null"}
    return _numbered(14, columns | {9: "S288C", 10: np.where(world.essential, "inviable", "viable")})


def sgd_pathways(world: World) -> str:
    return _numbered(5, {1: _sets(world, "simulated pathway "), 4: world.genes["symbol"]})


def hgnc(world: World) -> str:
    genes = world.genes
    columns = {"hgnc_id": genes["id"], "symbol": genes["symbol"], "name": "simulated gene", "status": "Approved"}
    columns |= {
        "locus_type": "gene with protein product",
        "location": (genes.index % 22 + 1).astype("str") + "q" + (genes.index // 22 + 11).astype("str"),
    }
    return _table(
        columns
        | {
            "prev_symbol": genes["alias"],
            "entrez_id": genes["entrez"],
            "ensembl_gene_id": genes["locus"],
            "uniprot_ids": genes["protein"],
        }
    )


def gene_info(world: World) -> str:
    genes = world.genes
    columns = {
        "#tax_id": world.organism.taxa[0],
        "GeneID": genes["entrez"],
        "Symbol": genes["symbol"],
        "LocusTag": genes["locus"],
    }
    columns |= {
        "Synonyms": genes["alias"],
        "dbXrefs": "AllianceGenome:" + genes["id"],
        "chromosome": 1,
        "map_location": "-",
    }
    return _table(columns | {"description": "simulated gene", "type_of_gene": "protein-coding"})


def flybase_ids(world: World) -> str:
    genes = world.genes
    columns = {"##gene_symbol": genes["symbol"], "organism_abbreviation": "Dmel", "primary_FBgn#": genes["local"]}
    return "## Simulated\n\n" + _table(
        columns | {"secondary_FBgn#(s)": "", "annotation_ID": genes["locus"], "secondary_annotation_ID(s)": ""}
    )


def uniprot(world: World) -> str:
    genes = world.genes
    columns = {
        "Entry": genes["protein"],
        "Gene Names": genes["symbol"] + " " + genes["alias"],
        "Gene Names (primary)": genes["symbol"],
    }
    return _table(
        columns
        | {"Organism (ID)": world.organism.taxa[0], "GeneID": genes["entrez"] + ";", "Pfam": genes["domain"] + ";"}
    )


def three_did(world: World) -> str:
    domains = world.genes["domain"]
    return "".join(
        f"#=ID\tsim\tsim\t ({a}.1@Pfam\t{b}.1@Pfam)\n//\n" for a, b in zip(domains[::8], domains[2::8], strict=True)
    )


def biogrid(world: World) -> str:
    rows = pd.concat(
        [
            world.links("two-hybrid").assign(system="Two-hybrid", type="physical", year=2005),
            world.links("pull-downs", stray=0.5).assign(system="Affinity Capture-MS", type="physical", year=2006),
            world.lethal[world.lethal["reported"]].assign(system="Synthetic Lethality", type="genetic"),
        ],
        ignore_index=True,
    )
    columns: dict[str, Any] = {"#BioGRID Interaction ID": rows.index + 1}
    for title, column in {"Entrez Gene": "entrez", "Systematic Name": "locus", "Official Symbol": "symbol"}.items():
        columns |= {f"{title} Interactor {side.upper()}": world.at(column, rows[side]) for side in "ab"}
    years = rows["year"].astype("str")
    columns |= {"Experimental System": rows["system"], "Experimental System Type": rows["type"]}
    columns |= {"Author": "Simulated (" + years + ")", "Publication Source": "SIMULATED:" + years}
    return _table(columns | {f"Organism ID Interactor {side}": world.organism.taxa[0] for side in "AB"})


def _string_ids(world: World, positions: Any) -> pd.Series:
    return f"{world.organism.taxa[-1]}.SIMP" + world.at("entrez", positions)


def string_info(world: World) -> str:
    columns = {"#string_protein_id": _string_ids(world, world.genes.index), "preferred_name": world.genes["symbol"]}
    return _table(columns | {"protein_size": 300, "annotation": "simulated"})


def string(world: World) -> str:
    links = world.links("associations", within=0.8, stray=3).reset_index(drop=True)
    links["score"] = world.rng("confidence").integers(600, 1000, len(links))
    both = pd.concat([links, links.rename(columns={"a": "b", "b": "a"})], ignore_index=True)
    ends = {"protein1": _string_ids(world, both["a"]), "protein2": _string_ids(world, both["b"])}
    return _table(ends | {"experimental": both["score"] - 100, "textmining": 0, "combined_score": both["score"]}, " ")


def complex_portal(world: World) -> str:
    members = (world.genes["protein"] + "(1)").groupby(world.genes["module"] + 1).agg("|".join)
    numbers = members.index.astype("str")
    columns = {
        "#Complex ac": f"CPX-{world.organism.taxa[0]}9" + numbers,
        "Recommended name": "simulated complex " + numbers,
    }
    return _table(columns | {"Taxonomy identifier": world.organism.taxa[0], "Expanded participant list": members})


def reactome(world: World) -> str:
    columns = {
        1: world.genes["entrez"],
        2: _sets(world, f"R-SIM-{world.organism.taxa[0]}9"),
        4: _sets(world, "simulated pathway "),
    }
    return _numbered(6, columns | {5: "TAS", 6: world.organism.species})


def biomart(world: World) -> str:
    pairs = world.paralogs
    columns = {
        "Gene stable ID": world.at("locus", pairs["a"]),
        "Simulated paralogue gene stable ID": world.at("locus", pairs["b"]),
    }
    return (
        _table(columns | {"Paralogue %id. target gene identical to query gene": (pairs["identity"] * 100).round(2)})
        + "[success]\n"
    )


def alliance(world: World) -> str:
    columns: dict[str, Any] = {}
    for side, own in (("Gene1", world), ("Gene2", World("human", world.size))):
        columns |= {
            f"{side}ID": own.at("id", own.conserved),
            f"{side}SpeciesTaxonID": f"NCBITaxon:{own.organism.taxa[0]}",
        }
    return "# Simulated\n" + _table(columns | {"IsBestScore": "Yes", "IsBestRevScore": "Yes"})


def intogen(world: World) -> str:
    return _table(
        {
            "SYMBOL": world.at("symbol", world.drivers),
            "CANCER_TYPE": np.resize(["SIMA", "SIMB"], len(world.drivers)),
            "ROLE": "LoF",
        }
    )


def dgidb(world: World) -> str:
    genes = world.genes[1::5]
    columns = {
        "gene_claim_name": genes["symbol"],
        "gene_concept_id": genes["id"].str.lower(),
        "gene_name": genes["symbol"],
    }
    columns |= {
        "drug_claim_name": "sim",
        "drug_name": "SIMULINIB-" + genes.index.astype("str"),
        "drug_is_approved": "false",
    }
    return "# Simulated\n" + _table(columns | {"interaction_types": "inhibitor"})


def synlethdb(world: World, non_sl: bool = False) -> str:
    pairs = world.links("misses", within=0) if non_sl else world.lethal[world.lethal["reported"]]
    columns = {"x:START_ID": world.at("entrez", pairs["a"]), "x_name": world.at("symbol", pairs["a"])}
    columns |= {"y:END_ID": world.at("entrez", pairs["b"]), "y_name": world.at("symbol", pairs["b"])}
    return _table(
        {
            **columns,
            "relation": "nonSL" if non_sl else "SL",
            "rel_source": "CRISPR/CRISPRi",
            "cell_line": "SIM1",
            "pubmed_id": "",
        }
    )


def pair_screen(world: World) -> str:
    pairs = world.paralogs
    return _table(
        {"A1_ensembl": world.at("locus", pairs["a"]), "A2_ensembl": world.at("locus", pairs["b"]), "SL": pairs["hit"]},
        ",",
    )


def _line_ids() -> list[str]:
    return [f"ACH-9{number:05}" for number in range(1, LINES + 1)]


def depmap_models(world: World) -> str:
    columns = {"ModelID": _line_ids(), "StrippedCellLineName": [f"SIM{number}" for number in range(1, LINES + 1)]}
    return _table({**columns, "OncotreeLineage": np.resize(["Tissue A", "Tissue B", "Tissue C"], LINES)}, ",")


def cell_lines(world: World) -> str:
    return _table({"": _line_ids(), "MSIScore": world.rng("instability").gamma(1, 2, LINES).round(2)}, ",")


def depmap(world: World, measure: str) -> str:
    lost, effects = world.panel(LINES)
    matrices = {
        "gene-effect": effects,
        "damaging-mutations": lost * 1.0,
        "hotspot-mutations": lost * 0.0,
        "copy-number": lost * 0.0 + 1,
    }
    values = matrices[measure] if measure in matrices else world.expression(LINES)
    genes = world.genes["symbol"] + " (" + world.genes["entrez"] + ")"
    return str(pd.DataFrame(values.T, _line_ids(), genes).round(3).to_csv(lineterminator="\n"))


def phenotype(world: World) -> str:
    return _table({"Essentials": (world.genes["symbol"] + " (" + world.genes["entrez"] + ")")[world.essential]}, ",")


def matrix(world: World) -> str:
    return _table(
        {
            "gene": world.genes["symbol"],
            **{f"sample{i + 1}": row for i, row in enumerate(world.expression(30).T.round(3))},
        }
    )


def screen(world: World) -> str:
    return _table({"gene": world.genes["symbol"], "z": world.screen().round(3)})


WRITERS: dict[str, Callable[..., str]] = {
    writer.__name__.replace("_", "-").replace("three-", "3"): writer
    for writer in (
        obo, gaf, sgd_features, sgd_phenotypes, sgd_pathways, hgnc, gene_info, flybase_ids, uniprot, three_did,
        biogrid, string_info, string, complex_portal, reactome, biomart, alliance, intogen, dgidb, synlethdb,
        pair_screen, depmap_models, cell_lines, depmap, phenotype, matrix, screen,
    )
}  # fmt: skip
