"""Each provider's own sample parses to the rows that a plain reading of it gives."""

import csv
import re

import pytest


def fields(path, separator="\t", skip=("!", "#")):
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    return [line.split(separator) for line in lines if line.strip() and not line.startswith(skip)]


def records(path, separator="\t"):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter=separator))


def pairs(edges):
    return set(zip(edges["source"], edges["target"], strict=True))


def unordered(rows):
    return {tuple(sorted(row)) for row in rows if row[0] != row[1]}


@pytest.fixture
def samples(data):
    return data / "formats"


@pytest.mark.parametrize(
    ("file", "organism"), [("goa_yeast.gaf21.gaf", "yeast"), ("goa_human.gaf22.gaf", "human"), ("fb.gaf22.gaf", "fly")]
)
def test_gaf(parse, samples, file, organism):
    rows = fields(samples / file)
    facts, ledger = parse("gaf", samples / file, organism)
    assert pairs(facts.edges["ANNOTATED_TO"]) == {(r[1], r[4]) for r in rows if "NOT" not in r[3] and r[6] != "ND"}
    assert ledger.rows == len(rows)


@pytest.mark.parametrize("file", ["go.subgraph.obo", "go-basic.excerpt.obo"])
def test_obo(parse, samples, file):
    stanzas = (samples / file).read_text().split("[Term]")[1:]
    live = {re.search(r"id: (GO:\d+)", s)[1]: s for s in stanzas if "is_obsolete: true" not in s}
    facts, _ = parse("obo", samples / file)
    assert set(facts.nodes["GOTerm"]["id"]) == set(live)
    expected = {
        (term, parent) for term, s in live.items() for parent in re.findall(r"is_a: (GO:\d+)", s) if parent in live
    }
    assert (pairs(facts.edges["IS_A"]) if expected else set()) == expected


@pytest.mark.parametrize("file", ["hgnc_complete_set.txt", "hgnc_complete_set.old.txt"])
def test_hgnc(parse, samples, file):
    rows = records(samples / file)
    facts, _ = parse("hgnc", samples / file)
    assert dict(facts.nodes["Gene"][["id", "symbol"]].to_numpy()) == {r["hgnc_id"]: r["symbol"] for r in rows}
    aliases = facts.edges["LISTED_IN"].set_index("source")["aliases"].dropna()
    assert dict(aliases) == {r["hgnc_id"]: sorted(r["alias_symbol"].split("|")) for r in rows if r["alias_symbol"]}


@pytest.mark.parametrize(
    ("file", "organism", "taxon"), [("fly.gene_info.tsv", "fly", "7227"), ("human.gene_info.tsv", "human", "9606")]
)
def test_gene_info(parse, samples, file, organism, taxon):
    genes = parse("gene-info", samples / file, organism)[0].nodes["Gene"]
    assert sorted(genes["symbol"]) == sorted(
        r[2] for r in fields(samples / file) if r[0] == taxon and r[2] != "NEWENTRY"
    )
    assert genes["id"].str.fullmatch(r"HGNC:\d+|FB:FBgn\d+|NCBIGene:\d+").all()


def test_sgd_and_flybase(parse, samples):
    yeast = parse("sgd-features", samples / "SGD_features.tab", "yeast")[0].nodes["Gene"]
    orfs = {r[4] or r[3] for r in fields(samples / "SGD_features.tab") if r[1] == "ORF"}
    assert set(yeast["symbol"][yeast["kind"].isin(["protein-coding", "dubious ORF"])]) == orfs
    fly = parse("flybase-ids", samples / "fbgn_annotation_ID.tsv", "fly")[0].nodes["Gene"]
    assert (
        set(fly["symbol"])
        == {r[0] for r in fields(samples / "fbgn_annotation_ID.tsv") if r[1] == "Dmel"}
        > {"nan", "dl", "Dl"}
    )
    pathways = parse("sgd-pathways", samples / "biochemical_pathways.tab", "yeast")[0]
    assert pairs(pathways.edges["MEMBER_OF"]) == {
        (r[3], "sample:" + r[0]) for r in fields(samples / "biochemical_pathways.tab") if r[3]
    }
    assert not pathways.nodes["Pathway"]["name"].str.contains("<i>").any()


@pytest.mark.parametrize(
    ("file", "organism"), [("uniprot.idmapping_export.tsv", "worm"), ("uniprot.legacy_export.tsv", "human")]
)
def test_uniprot(parse, samples, file, organism):
    proteins = parse("uniprot", samples / file, organism)[0].nodes["Protein"]
    assert set(proteins["name"]) == {r["Entry"] for r in records(samples / file) if r.get("Gene Names", True)}


@pytest.mark.parametrize(
    ("file", "organism", "taxon"),
    [
        ("biogrid.tab3.txt", "yeast", "559292"),
        ("biogrid.tab3.txt", "human", "9606"),
        ("biogrid.tab2.txt", "human", "9606"),
    ],
)
def test_biogrid(parse, samples, file, organism, taxon):
    rows = [r for r in fields(samples / file) if r[15] == r[16] == taxon]
    edges = parse("biogrid", samples / file, organism)[0].edges
    assert pairs(edges["INTERACTS_WITH"]) == unordered(
        r[1:3] for r in rows if r[12] == "physical" and "RNA" not in r[11]
    )
    if organism == "yeast":
        assert pairs(edges["SYNTHETIC_LETHAL"]) == unordered(r[1:3] for r in rows if r[11] == "Synthetic Lethality")
        assert set(edges["GENETIC_INTERACTION"]["system"]) == {
            "Negative Genetic",
            "Phenotypic Enhancement",
            "Synthetic Growth Defect",
        }
        assert set(edges["BAIT"]["target"]) == {r[1] for r in rows if r[11] == "Affinity Capture-MS"}


@pytest.mark.parametrize(
    ("file", "organism", "kind", "pattern"),
    [
        ("intact.mitab27.txt", "human", "INTERACTS_WITH", r"uniprotkb:([\w-]+)"),
        ("dip.mitab25.txt", "human", "INTERACTS_WITH", r"uniprotkb:([\w-]+)"),
        ("flybase.mitab27.txt", "fly", "INTERACTS_WITH", r"flybase:(\w+)"),
        ("alliance.worm_genetic.mitab27.txt", "worm", "GENETIC_INTERACTION", r"wormbase:(\w+)"),
    ],
)
def test_mitab(parse, samples, file, organism, kind, pattern):
    taxon = {"human": "9606", "fly": "7227", "worm": "6239"}[organism]
    rows = [r for r in fields(samples / file) if len(r) > 10 and taxon in r[9] and taxon in r[10]]
    ids = [[found[1] for cell in r[:2] if (found := re.search(pattern, cell))] for r in rows]
    edges = parse("mitab", samples / file, organism)[0].edges
    assert (next(iter(edges)), pairs(edges[kind])) == (kind, unordered(pair for pair in ids if len(pair) == 2))


@pytest.mark.parametrize(
    ("file", "organism", "kind"),
    [
        ("7227.protein.links.v12.0.txt", "fly", "ASSOCIATED_WITH"),
        ("9606.protein.links.detailed.v12.0.txt", "human", "ASSOCIATED_WITH"),
        ("9606.protein.links.full.v12.0.txt", "human", "ASSOCIATED_WITH"),
        ("4932.protein.physical.links.full.v12.0.txt", "yeast", "INTERACTS_WITH"),
    ],
)
def test_string(parse, samples, file, organism, kind):
    rows = {tuple(sorted(r[side][5:] for side in ("protein1", "protein2"))): r for r in records(samples / file, " ")}
    edges = parse("string", samples / file, organism, min_score=0)[0].edges[kind].set_index(["source", "target"])
    assert dict(edges["score"]) == {pair: int(r["combined_score"]) / 1000 for pair, r in rows.items()}
    channel = {pair: int(value) / 1000 for pair, r in rows.items() if int(value := r.get("textmining", 0))}
    assert (dict(edges["textmining"].dropna()) if channel else {}) == channel


@pytest.mark.parametrize(("file", "organism"), [("complextab.559292.tsv", "yeast"), ("complextab.9606.tsv", "human")])
def test_complex_portal(parse, samples, file, organism):
    rows = fields(samples / file, skip=("#", "Complex ac"))
    expected = {
        (m, "ComplexPortal:" + r[0]) for r in rows for m in re.findall(r"\b[A-Z]\d[A-Z0-9]{4,8}\b(?:-\w+)?", r[18])
    }
    assert pairs(parse("complex-portal", samples / file, organism)[0].edges["MEMBER_OF"]) == expected


def test_sets(parse, samples):
    def members(format, file, organism="human"):
        return pairs(parse(format, samples / file, organism)[0].edges["MEMBER_OF"])

    corum = [r for r in records(samples / "corum.allComplexes.old.txt") if r["Organism"] == "Human"]
    assert members("corum", "corum.allComplexes.old.txt") == {
        (m, "CORUM:" + r["ComplexID"]) for r in corum for m in r["subunits(UniProt IDs)"].split(";")
    }
    assert members("cyc2008", "CYC2008_complex.tab", "yeast") == {
        (r["ORF"], "CYC2008:" + r["Complex"].strip()) for r in records(samples / "CYC2008_complex.tab")
    }
    assert members("gmt", "ReactomePathways.gmt") == {
        (m, "Reactome:" + r[1]) for r in fields(samples / "ReactomePathways.gmt") for m in r[2:]
    }
    assert members("gmt", "msigdb.entrez.gmt") == {
        (m, "sample:" + r[0]) for r in fields(samples / "msigdb.entrez.gmt") for m in r[2:]
    }
    mapping = fields(samples / "UniProt2Reactome_All_Levels.txt")
    assert members("reactome", "UniProt2Reactome_All_Levels.txt") == {
        (r[0], "Reactome:" + r[1]) for r in mapping if r[-1] == "Homo sapiens"
    }


def test_cancer_sources(parse, samples):
    drivers = parse("intogen", samples / "intogen.Compendium_Cancer_Genes.tsv")[0].edges["DRIVER_OF"]
    assert pairs(drivers) == {
        (r["SYMBOL"], "cancer:" + r["CANCER_TYPE"].lower())
        for r in records(samples / "intogen.Compendium_Cancer_Genes.tsv")
    }
    for file, column in (
        ("dgidb.interactions.old.tsv", "interaction_types"),
        ("dgidb.interactions.v5-2023.tsv", "interaction_type"),
    ):
        targets = parse("dgidb", samples / file)[0].edges["TARGETS"]
        inhibitors = {
            "drug:" + (r["drug_name"] or r["drug_claim_name"]).lower()
            for r in records(samples / file)
            if r[column] == "inhibitor"
        }
        assert set(targets["source"][targets["inhibits"]]) >= inhibitors != set()
    rows = records(samples / "synlethdb.Human_SL.v1.csv", ",")
    lethal = parse("synlethdb", samples / "synlethdb.Human_SL.v1.csv")[0].edges["SYNTHETIC_LETHAL"]
    mined = lethal[["text mining" in kinds for kinds in lethal["evidence"]]]
    assert pairs(mined) == unordered(
        (r["gene_a.identifier"], r["gene_b.identifier"]) for r in rows if "Text Mining" in r["SL.source"]
    )
    assert len(lethal) == len(unordered((r["gene_a.identifier"], r["gene_b.identifier"]) for r in rows))


@pytest.mark.parametrize(
    ("file", "options", "gene", "is_hit"),
    [
        ("mageck.rra.gene_summary.txt", {"direction": "low"}, "id", lambda r: float(r["neg|fdr"]) <= 0.05),
        ("drugz.output.tsv", {"direction": "low", "cutoff": -3}, "GENE", lambda r: float(r["normZ"]) <= -3),
        (
            "mageck.mle.gene_summary.txt",
            {"score": "Pmel1", "control": "Pmel1_Ctrl", "direction": "high", "cutoff": 0.2, "gene": "Gene"},
            "Gene",
            lambda r: float(r["Pmel1|beta"]) - float(r["Pmel1_Ctrl|beta"]) >= 0.2,
        ),
    ],
)
def test_screens(parse, samples, file, options, gene, is_hit):
    calls = parse("screen", samples / file, **options)[0].edges["SCREENED_IN"]
    assert dict(calls[["source", "hit"]].to_numpy()) == {r[gene]: is_hit(r) for r in records(samples / file)}
    assert calls["hit"].any()


def test_genomernai(parse, samples):
    calls = parse("genomernai", samples / "genomernai.txt", "fly")[0].edges["SCREENED_IN"]
    assert calls[["score", "hit"]].to_numpy().tolist() == [[-0.81, False], [-2.15, True]]
