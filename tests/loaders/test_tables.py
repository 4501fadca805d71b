"""Files as people save them give the same result as clean ones."""

import csv
import gzip
import io
import shutil
import zipfile
from itertools import pairwise

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slgraph import InputError
from slgraph.loaders import files, tables
from slgraph.loaders.gene_lists import read_gene_ids, read_names, read_pairs
from slgraph.loaders.values import parse_numbers

GENES = ["TP53", "KRAS", "DUR1,2", "BRCA1", "PARP1"]
SCORES = [-3.25, 0.5, 1.125, -0.002, 12.0]
IDS = [gene.lower() + ":id" for gene in GENES]


def text(rows, separator=",", decimal=".", quoting=csv.QUOTE_MINIMAL):
    out = io.StringIO()
    cells = [[str(cell).replace(".", decimal) for cell in row] for row in rows]
    csv.writer(out, delimiter=separator, lineterminator="\n", quoting=quoting).writerows(cells)
    return out.getvalue()


def workbook(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in [["My results"], [], *rows]:
        book.active.append([None, *row])
    book.save(out)
    return out.getvalue()


def zipped(rows):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("folder/table.csv", text(rows))
    return out.getvalue()


SAVED = {
    "plain.csv": lambda rows: text(rows).encode(),
    "tabs.txt": lambda rows: text(rows, "\t").encode(),
    "semicolons.csv": lambda rows: text(rows, ";", ",").encode(),
    "tabs_and_commas.tsv": lambda rows: text(rows, "\t", ",").encode(),
    "quoted.csv": lambda rows: text(rows, decimal=",", quoting=csv.QUOTE_ALL).encode(),
    "spaces.txt": lambda rows: text(rows, " ").replace(" ", "   ").encode(),
    "bom.csv": lambda rows: text(rows).replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode.txt": lambda rows: text(rows, "\t").encode("utf-16"),
    "title.csv": lambda rows: ("Résultats du crible\n\n" + text(rows, ";", ",")).encode("cp1252"),
    "comments.tsv": lambda rows: ("# made by a pipeline, v1\n# more\n" + text(rows, "\t")).encode(),
    "blank_lines.csv": lambda rows: ("\n" + text(rows).replace("\n", "\n\n")).encode(),
    "lower.csv": lambda rows: text(rows).lower().encode(),
    "packed.csv.gz": lambda rows: gzip.compress(text(rows).encode()),
    "packed.zip": zipped,
    "book.xlsx": workbook,
}


@pytest.fixture(params=SAVED)
def save(request, tmp_path):
    def write(rows):
        (tmp_path / request.param).write_bytes(SAVED[request.param](rows))
        return tmp_path / request.param

    return write


@pytest.mark.parametrize("header", [[], [["Gene symbol"]]])
def test_gene_lists(save, known, header):
    header = [[header[0][0].replace(" ", "_")]] if header else []
    assert read_names(save([*header, *([gene] for gene in GENES)]), known, "human")["gene_id"].tolist() == IDS


@pytest.mark.parametrize("header", [[], [["gene_a", "gene_b"]]])
def test_pair_lists(save, known, header):
    rows = read_pairs(save([*header, *pairwise(GENES)]), known, "human")
    assert (rows["gene_id_a"].tolist(), rows["gene_id_b"].tolist()) == (IDS[:-1], IDS[1:])


def test_screens(save, known, parse):
    facts, _ = parse(
        "screen", save([["gene", "z"], *zip(GENES, SCORES, strict=True)]), known=known, direction="low", cutoff=-3
    )
    rows = facts.edges["SCREENED_IN"].set_index("source").loc[IDS]
    assert (rows["score"].tolist(), rows["hit"].tolist()) == (SCORES, [True, False, False, False, False])


@pytest.mark.parametrize(
    "content",
    [
        "TP53, KRAS, BRCA1\n",
        "TP53 KRAS BRCA1",
        "My hits from May\nTP53\nKRAS\nBRCA1",
        "TP53,\nKRAS,\nBRCA1\n",
        '"x"\n"1" "TP53"\n"2" "KRAS"\n"3" "BRCA1"\n',
    ],
)
def test_typed_lists(tmp_path, known, content):
    (tmp_path / "list.txt").write_text(content)
    assert read_gene_ids(tmp_path / "list.txt", known, "human") == ["tp53:id", "kras:id", "brca1:id"]


def test_a_misspelt_first_gene_is_reported_not_taken_for_a_header(tmp_path, known):
    (tmp_path / "list.txt").write_text("TP533\nKRAS\n2-Sep\n")
    assert read_names(tmp_path / "list.txt", known, "human")["status"].tolist() == [
        "unknown",
        "symbol",
        "restored from a date",
    ]


def numbers(*cells, decimal=None):
    return parse_numbers("f", pd.Series(cells, index=range(2, len(cells) + 2), dtype="str"), decimal).tolist()


def test_numbers():
    assert numbers("1,234.5", "\u22122", "50%") == [1234.5, -2, 0.5]
    assert numbers("1.234,5", "1,5E-03") == [1234.5, 0.0015]
    assert numbers("1,234", decimal=",") == [1.234]
    assert np.isnan(numbers("NA", "", "n.d.")).all()
    with pytest.raises(InputError, match="line 3: '1,234' may hold a decimal or a thousands comma"):
        numbers("12", "1,234")
    with pytest.raises(InputError, match="line 2: 'high' is not a number"):
        numbers("high", "1")


@given(st.lists(st.floats(-1e6, 1e6), min_size=1))
def test_decimal_commas_round_trip(values):
    assert numbers("0,5", *(repr(value).replace(".", ",") for value in values))[1:] == values


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\x00\x01\xff\xfe\x00" * 51, "neither text nor a workbook"),
        (gzip.compress(b"TP53\n" * 999)[:-9], "cut off"),
        (b'TP53\n"KRAS\nATM\n', "line 2: a quote opens"),
    ],
)
def test_unreadable_files(tmp_path, content, message):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        tables.read_table(tmp_path / "bad.txt")


@pytest.mark.parametrize(
    ("limit", "message"),
    [("UNPACKED_BYTES", "unpacks to over"), ("LINE_CHARACTERS", "a line of over"), ("FILE_BYTES", "larger than")],
)
def test_limits(tmp_path, monkeypatch, limit, message):
    (tmp_path / "big.gz").write_bytes(gzip.compress(b"x" * 100_000))
    monkeypatch.setattr(files, limit, 50)
    with pytest.raises(InputError, match=message):
        list(files.text_lines(tmp_path / "big.gz"))


@pytest.mark.parametrize("name", ["bomb.gz", "bomb.zip", "bomb.tar.gz"])
def test_a_compression_bomb_is_refused_before_it_is_parsed(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "TABLE_BYTES", 1 << 20)
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain" / "rows").write_bytes(b"TP53\n" * 1_000_000)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b"TP53\n" * 1_000_000))
    for kind in ("zip", "gztar"):
        shutil.make_archive(tmp_path / "bomb", kind, tmp_path / "plain")
    with pytest.raises(InputError, match="times its size"):
        next(files.text_lines(tmp_path / name))
    assert next(files.text_lines(tmp_path / "plain" / "rows")) == "TP53\n"


def test_a_stray_value_far_out_in_a_sheet_is_refused_and_stray_formatting_is_not(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1000000"].number_format = "TP53", "0.0"
    workbook.save(tmp_path / "formatted.xlsx")
    workbook.active["XFD1000000"] = 1
    workbook.save(tmp_path / "stray.xlsx")
    assert tables.read_table(tmp_path / "formatted.xlsx").cells.tolist() == [["TP53"]]
    with pytest.raises(InputError, match="stray cell"):
        tables.read_table(tmp_path / "stray.xlsx")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@given(st.text("éü", min_size=1, max_size=3))
def test_few_odd_characters_never_change_the_encoding(tmp_path_factory, encoding, odd):
    file = tmp_path_factory.getbasetemp() / "odd.csv"
    file.write_bytes(f"gene,z\nATM,{odd}1.5\n".encode(encoding))
    assert tables.read_table(file).cells[1].tolist() == ["ATM", f"{odd}1.5"]
