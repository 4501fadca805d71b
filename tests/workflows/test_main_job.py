"""The demo's simulated world, whose answers are planted."""

import numpy as np
import pandas as pd
import pytest

import slgraph
from slgraph.simulate.world import World

YEAST = World("yeast")


def named(pairs):
    return pd.DataFrame({"gene_a": YEAST.at("symbol", pairs["a"]), "gene_b": YEAST.at("symbol", pairs["b"])})


def test_planted_partners_come_first_and_known_ones_say_so(demo_graph):
    planted = YEAST.lethal.query("a == 0")
    table = slgraph.partners(demo_graph, "ysim1", organism="yeast", top=8).set_index("partner")
    assert set(table.index) == set(named(planted)["gene_b"])
    assert set(table.index[table["known"] == "novel"]) == set(named(planted.query("not reported"))["gene_b"])
    assert set(slgraph.partners(demo_graph, "YSIM1", novel=True)["known"]) == {"novel"}


def test_each_candidate_has_fifty_stored_partners(demo_graph):
    counts = demo_graph.fetch(
        "MATCH (g:Gene {organism: 'yeast'})-[r:PREDICTED_SL]->() WITH g, count(r) AS n RETURN n, count(g)"
    )
    assert [tuple(row) for row in counts] == [(50, (~YEAST.essential).sum())]


@pytest.mark.parametrize("model", ["default", "metasl"])
def test_scores_agree_with_predictions_in_either_order(demo_graph, model):
    slgraph.sl_predict(demo_graph, organism="yeast", model=model)
    stored = slgraph.partners(demo_graph, "YSIM20", model=model, top=50)
    pairs = [("YSIM20", partner) for partner in stored["partner"]]
    for listed in (pairs, [pair[::-1] for pair in pairs]):
        np.testing.assert_allclose(
            slgraph.sl_score(demo_graph, listed, organism="yeast", model=model)["score"], stored["score"], rtol=1e-9
        )
    assert (
        slgraph.partners(demo_graph, "YSIM20", model=model, top=70)["partner"][:50].tolist()
        == stored["partner"].tolist()
    )


def test_every_input_row_gets_a_row(demo_graph):
    pairs = [("YSIM1", "YSIM12"), ("NOPE", "YSIM2"), ("YSIM3", "OLDYSIM3"), ("YSIM400", "YSIM2"), ("YSIM1", "YSIM12")]
    table = slgraph.sl_score(demo_graph, pairs, organism="yeast")
    assert table["score"].notna().tolist() == [True, False, False, True, True]
    assert table["note"].tolist() == ["", "NOPE is unknown", "a gene paired with itself", "YSIM400 is essential", ""]


def test_hidden_pairs_leave_no_trace(demo_graph):
    pairs = named(YEAST.lethal.query("reported and a < 8"))
    seen, hidden = (slgraph.sl_score(demo_graph, pairs, organism="yeast", hide=hide) for hide in (None, pairs))
    assert set(hidden["known"]) == {"novel"} != set(seen["known"])
    assert hidden["score"].mean() < 0.2 < 0.8 < seen["score"].mean()


@pytest.mark.parametrize("split", ["pairs", "one-gene", "both-genes", "year:2010", "paper"])
def test_evaluation_stands_beside_its_baselines(demo_graph, split):
    table = slgraph.sl_evaluate(demo_graph, organism="yeast", split=split, folds=2, repeats=1).set_index("scorer")
    assert list(table.index) == ["default", "degree", "paralog_identity"]
    assert table["auroc_high"]["default"] >= table["auroc"]["default"] >= table["auroc_low"]["default"] > 0.8
    assert table["auroc"]["degree"] < 0.8


def test_evaluation_on_files_and_under_the_papers_protocol(demo_graph):
    labels, unseen = (named(YEAST.lethal.query(which)) for which in ("reported", "not reported"))
    assert slgraph.sl_evaluate(demo_graph, organism="yeast", labels=labels, test=unseen).loc[0, "positives"] == len(
        unseen
    )
    table = slgraph.sl_evaluate(
        demo_graph, organism="yeast", model="metasl", split="paper", repeats=1, features="groups"
    ).set_index("scorer")
    assert len(table) == 3 * 12 + 2
    assert table["accuracy"]["metasl: similarity features"] > 0.8 > table["accuracy"]["metasl: lethality features"]
    assert slgraph.sl_importance(demo_graph)["feature"][0].startswith("go_")


def test_transfer_names_the_yeast_pair(demo_graph):
    table = slgraph.sl_transfer(demo_graph, cancer_genes=["HSIM2"]).query("basis == 'known'")
    expected = named(YEAST.lethal.query("reported and a == 1 and b != 15"))
    assert set(table["yeast_pair"]) == set(expected["gene_a"] + "-" + expected["gene_b"])
    assert set(table["gene_b"]) == set(expected["gene_b"].str.replace("Y", "H"))
    assert slgraph.sl_transfer(demo_graph, cancer_type="sima", table="sets")["pairs"].min() > 0


@pytest.mark.parametrize(("gene", "words"), [("YSIM400", "is essential"), ("HSIM8", "no yeast ortholog")])
def test_an_empty_answer_says_why(demo_graph, caplog, gene, words):
    assert slgraph.partners(demo_graph, gene)["score"].isna().all()
    assert words in caplog.text


def test_explain_gives_the_score_its_causes_and_the_papers(demo_graph):
    table = slgraph.explain(demo_graph, "YSIM12", "YSIM1")
    assert table["value"][0] == slgraph.sl_score(demo_graph, [("YSIM1", "YSIM12")], organism="yeast")["score"][0]
    assert {"feature", "known", "papers"} <= set(table["kind"])


def test_a_changed_input_makes_results_stale(demo_graph, tmp_path, caplog):
    (tmp_path / "new.csv").write_text("YSIM1,YSIM100\n")
    slgraph.add(demo_graph, "pairs", tmp_path / "new.csv", organism="yeast", options={"relation": "sl"})
    assert slgraph.status(demo_graph).set_index("name")["state"]["yeast default predictions"] == "stale"
    assert slgraph.partners(demo_graph, "YSIM1").set_index("partner")["known"]["YSIM100"] == "reported"
    assert "is stale" in caplog.text
    slgraph.remove(demo_graph, "new")
    assert slgraph.status(demo_graph).set_index("name")["state"]["yeast default predictions"] == "current"
