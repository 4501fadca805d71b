import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slgraph import InputError
from slgraph.core.names import Resolver
from slgraph.core.organisms import ORGANISMS
from slgraph.core.wrong_organism import refuse_wrong_organism


def resolver(organism, *genes):
    rows = [(i, symbol, *(names.split() for names in lists)) for i, symbol, *lists in genes]
    return Resolver(ORGANISMS[organism], pd.DataFrame(rows, columns=["id", "symbol", "ids", "previous", "aliases"]))


HUMAN = resolver(
    "human",
    ("HGNC:1", "KRAS", "3845 ENSG00000133703 P01116", "KRAS2", "RASK Aip"),
    ("HGNC:2", "AIP", "9049", "", "KRAS2 SHARED"),
    ("HGNC:3", "SEPTIN2", "", "SEPT2", "SHARED"),
    ("HGNC:4", "MARCHF1", "", "MARCH1", ""),
    ("HGNC:5", "MTARC1", "", "MARC1", ""),
    ("HGNC:6", "MARCHF5", "", "MARCH5", "NA"),
)
FLY = resolver(
    "fly",
    ("FB:FBgn1", "dl", "FBgn1", "", "Dl"),
    ("FB:FBgn2", "Delta", "CG3619", "", "Dl"),
    ("FB:FBgn3", "nan", "", "", ""),
)


@pytest.mark.parametrize(
    ("name", "gene", "status"),
    [
        ("HGNC:1", "HGNC:1", "id"), ("hgnc:1", "HGNC:1", "id"), ("3845", "HGNC:1", "id"), ("3845.0", "HGNC:1", "id"),
        ("ENSG00000133703.14", "HGNC:1", "id"), ("P01116-2", "HGNC:1", "id"), ("OLD (3845)", "HGNC:1", "id"),
        (" kras ", "HGNC:1", "symbol"), ("Aip", "HGNC:2", "symbol"), ("KRAS2", "HGNC:1", "previous symbol"),
        ("RASK", "HGNC:1", "alias"), ("NA", "HGNC:6", "alias"), ("SHARED", "", "ambiguous"), ("NOPE", "", "unknown"),
        ("2-Sep", "HGNC:3", "restored from a date"), ("Sep-02", "HGNC:3", "restored from a date"),
        ("2024-03-05 00:00:00", "HGNC:6", "restored from a date"), ("1-Mar", "", "ambiguous"),
    ],
)  # fmt: skip
def test_precedence_and_spellings(name, gene, status):
    assert (HUMAN.match(name).gene, HUMAN.match(name).status) == (gene, status)


def test_dates_together_show_that_the_number_is_in_the_year():
    assert HUMAN.match("2005-03-01").status == "ambiguous"
    matches = HUMAN.match_all(["2005-03-01", "2002-09-01", "2001-03-01"])
    assert [match.gene for match in matches.values()] == ["HGNC:6", "HGNC:3", ""]


def test_case_tells_fly_genes_apart():
    names = ["dl", "Dl", "DL", "DELTA", "nan", "Dmel_CG3619"]
    assert [FLY.match(name).gene for name in names] == ["FB:FBgn1", "", "", "FB:FBgn2", "FB:FBgn3", "FB:FBgn2"]
    with pytest.raises(InputError, match=r"dl \(FB:FBgn1\) and Delta"):
        FLY.gene("Dl")


def test_an_unknown_gene_gets_the_nearest_names():
    with pytest.raises(InputError, match="nearest names are KRAS"):
        HUMAN.gene("KRSA")


@given(st.text(max_size=30))
def test_a_gene_is_given_only_when_one_fits(text):
    match = HUMAN.match(text)
    assert bool(match.gene) == (match.status not in ("unknown", "empty", "ambiguous"))


@pytest.mark.parametrize(
    ("names", "looks_like"),
    [(["Kras", "Aip", "Trp53"], "mouse"), (["YAL001C", "YBR160W"], "yeast"), (["dl", "Delta", "nan"], "fly")],
)
def test_another_organisms_list_is_refused_by_name(names, looks_like):
    with pytest.raises(InputError, match=f"holds {looks_like} genes"):
        refuse_wrong_organism("list", HUMAN.match_all(names), HUMAN, [FLY])
