"""Layouts with no real sample, written from their documentation, and rows that must not become facts."""

import pyarrow as pa
import pytest

from slgraph import InputError


@pytest.fixture
def read(tmp_path, parse, known):
    def run(format, content, **options):
        (tmp_path / "file.txt").write_text(content.replace("~", "\t"), encoding="utf-8")
        return parse(format, tmp_path / "file.txt", **{"known": known, **options})

    return run


def rows(facts, kind, *columns):
    table = pa.Table.from_pandas(facts.edges[kind][["source", "target", *columns]], preserve_index=False)
    return [list(row.values()) for row in table.to_pylist()]


def gaf(gene, qualifier, taxon="taxon:9606"):
    return f"DB~{gene}~{gene}~{qualifier}~GO:1~ref~IDA~~P~~~protein~{taxon}~20200101~DB\n"


def test_denials_and_other_species_are_counted_not_loaded(read):
    facts, ledger = read(
        "gaf",
        "!c\n"
        + gaf("TP53", "")
        + gaf("KRAS", "NOT|enables")
        + gaf("ATM", "contributes_to|NOT")
        + gaf("ATR", "", "taxon:10090"),
    )
    assert rows(facts, "ANNOTATED_TO") == [["tp53:id", "GO:1"]]
    assert dict(ledger.lines) == {"denying the annotation (NOT)": [3, 4], "of another species": [5]}


def test_a_negative_interaction_is_not_loaded(read):
    def line(a, b, negative):
        cells = [
            f"entrez gene/locuslink:{a}",
            f"entrez gene/locuslink:{b}",
            *["-"] * 7,
            "taxid:9606",
            "taxid:9606",
            *["-"] * 24,
            negative,
        ]
        return "~".join(cells) + "\n"

    facts, ledger = read("mitab", line(100, 101, "false") + line(101, 100, "false") + line(100, 102, "true"))
    assert (rows(facts, "INTERACTS_WITH"), ledger.kept) == ([["kras:id", "tp53:id"]], 2)


def test_a_short_row_is_reported_with_file_and_line(read):
    with pytest.raises(InputError, match=r"file\.txt, line 2: 3 fields"):
        read("gaf", gaf("TP53", "") + "DB~KRAS~KRAS\n")


def test_retired_go_ids_lead_to_the_live_term(read):
    terms = [
        "id: GO:1\nname: a\nnamespace: n\nalt_id: GO:2",
        "id: GO:3\nis_obsolete: true\nreplaced_by: GO:4",
        "id: GO:4\nis_obsolete: true\nreplaced_by: GO:1",
        "id: GO:5\nis_obsolete: true\nconsider: GO:1",
    ]
    facts, _ = read("obo", "".join(f"[Term]\n{term}\n\n" for term in terms) + "[Typedef]\nid: part_of\n")
    assert (rows(facts, "LISTED_IN", "ids"), facts.details["obsolete_terms"]) == (
        [["GO:1", "dataset:sample", ["GO:2", "GO:3", "GO:4"]]],
        "GO:5",
    )


def test_sga_keeps_alleles_and_the_strongest_score(read):
    header = (
        "Query Strain ID~Query allele name~Array Strain ID~Array allele name~"
        "Arraytype/Temp~Genetic interaction score (ε)~P-value\n"
    )
    lines = (
        "ATM_tsq1~atm-1~ATR_dma2~atr~DMA30~-0.2~0.01\nATM_tsq2~atm-2~ATR_dma2~atr~DMA30~-0.5~0.02\n"
        "ATM_tsq1~atm-1~KRAS_dma3~kras~DMA30~-0.5~0.4\n"
    )
    facts, _ = read("sga", header + lines)
    assert rows(facts, "GENETIC_INTERACTION", "system", "score", "alleles") == [
        ["atm:id", "atr:id", "Negative Genetic", -0.5, ["atm-1 x atr", "atm-2 x atr"]]
    ]


def test_a_pair_screen_keeps_lines_scores_and_misses(read):
    facts, _ = read("pair-screen", ",A375_D14,A375_D28,HAP1\nATM_ATR,-1,-4,0.5\nKRAS_TP53,1,2,\n", pair=1, cutoff=-3)
    assert rows(facts, "TESTED_WITH", "hit", "cell_lines", "line_scores", "hit_lines") == [
        ["atm:id", "atr:id", True, ["A375", "HAP1"], [-4, 0.5], ["A375"]],
        ["kras:id", "tp53:id", False, ["A375"], [1], []],
    ]


def test_compara_is_read_in_either_orientation(read):
    header = "gene_stable_id~species~identity~homology_gene_stable_id~homology_species~homology_identity\n"
    lines = "Y1~saccharomyces_cerevisiae~40~H1~homo_sapiens~30\nH1~homo_sapiens~70~H2~homo_sapiens~NULL\n"
    assert rows(read("compara", header + lines, known=None, other="yeast")[0], "ORTHOLOG_OF", "identity") == [
        ["H1", "Y1", 0.3]
    ]
    assert rows(read("compara", header + lines, known=None)[0], "PARALOG_OF", "identity") == [["H1", "H2", 0.7]]


@pytest.mark.parametrize(
    "content",
    [
        (
            "Gene Symbol,Entrez GeneId,Tumour Types(Somatic),Tumour Types(Germline),Role in Cancer\n"
            'TP53,100,"breast, lung",,"oncogene, TSG"\n'
        ),
        "GENE_SYMBOL~TUMOUR_TYPES_SOMATIC~TUMOUR_TYPES_GERMLINE~ROLE_IN_CANCER\nTP53~breast~lung~oncogene, TSG\n",
    ],
)
def test_the_census_in_both_layouts(read, content):
    roles = ["oncogene", "tumour suppressor"]
    assert rows(read("cosmic", content)[0], "DRIVER_OF", "roles") == [
        ["tp53:id", "cancer:breast", roles],
        ["tp53:id", "cancer:lung", roles],
    ]


def test_corum_5_has_line_breaks_in_comments(read):
    content = (
        'complex_id~complex_name~organism~subunits_uniprot_id~comment\n7~A pair~Human~ATM;ATR~"two\nlines"\n'
        "8~Other~Mouse~KRAS~\n"
    )
    assert rows(read("corum", content)[0], "MEMBER_OF") == [["atm:id", "CORUM:7"], ["atr:id", "CORUM:7"]]


def test_bagel_and_orcs(read):
    assert rows(read("bagel", "GENE~BF\nATM~12\nATR~-20\n")[0], "SCREENED_IN", "hit", "rank") == [
        ["atm:id", "screen:sample", True, 1],
        ["atr:id", "screen:sample", False, 2],
    ]
    header = "#SCREEN_ID~IDENTIFIER_ID~IDENTIFIER_TYPE~OFFICIAL_SYMBOL~ORGANISM_ID~SCORE.1~HIT\n"
    facts, _ = read("orcs", header + "1~100~ENTREZ_GENE~x~9606~-5~YES\n1~100~UNKNOWN~KRAS~9606~-~NO\n")
    assert rows(facts, "SCREENED_IN", "hit") == [
        ["kras:id", "screen:sample", False],
        ["tp53:id", "screen:sample", True],
    ]


def test_replicates_reagents_controls_and_both_tails(read):
    content = "gene,a,b,dmso,batch\nATM,-5,-3,0,1\nATM,-3,-1,0,1\nATR,4,6,1,1\nKRAS,-4,-4,-4,1\nTP53,9,9,0,2\n"
    facts, _ = read(
        "screen", content, score=["a", "b"], control="dmso", direction="both", cutoff=3, where={"batch": "1"}
    )
    assert [row[2:] for row in rows(facts, "SCREENED_IN", "score", "hit")] == [[-3, True], [4, True], [0, False]]


@pytest.mark.parametrize(
    ("format", "content", "options", "message"),
    [
        ("screen", "gene,a,b\nATM,1,2\nATR,3,4\n", {}, "--score"),
        ("screen", "gene,z\nATM,1\nATR,3\n", {}, "--direction"),
        ("screen", "gene,z\nATM,\u22121.5\nATR,\u20133\n", {}, "--direction"),
        ("screen", "gene,z\nATM,(1.5)\nATR,3-\n", {}, "line 2"),
        ("screen", "Gene~sgRNA~x|beta~y|beta\nATM~3~1~2\n", {}, "conditions x, y"),
        ("screen", "gene,z\nATM,1\nATR,3\n", {"score": "lfc"}, "no column 'lfc'"),
        ("pairs", "ATM,ATR\n", {}, "needs the option relation"),
        ("pairs", "ATM,ATR\n", {"relation": "sl", "colour": 1}, "no option 'colour'"),
        ("biogrid", "<html>Not found</html>\n", {}, "has no column"),
    ],
)
def test_what_is_unclear_names_the_option(read, format, content, options, message):
    with pytest.raises(InputError, match=message):
        read(format, content, **options)
