"""Panels and designs, on simulated human data in which losing a driver makes its paralog needed."""

import numpy as np
import pandas as pd
import pytest

import slgraph
from slgraph.simulate.providers import LINES
from slgraph.simulate.world import World

HUMAN = World("human")
PLANTED = set(zip(HUMAN.at("symbol", HUMAN.drivers), HUMAN.at("symbol", HUMAN.drivers + 1), strict=True))


def pairs_of(table, a="gene_a", b="gene_b"):
    return set(zip(table[a], table[b], strict=True))


def test_the_panel_finds_what_was_planted_and_partners_and_explain_show_it(human_graph):
    found = slgraph.sl_panel(human_graph).query("relation == 'synthetic lethal'")
    assert pairs_of(found, "altered", "target") >= PLANTED
    assert len(found) <= len(PLANTED) + 2
    assert slgraph.partners(human_graph, "HSIM1").set_index("partner")["panel"]["HSIM2"].startswith("loss, FDR")
    words = " ".join(slgraph.explain(human_graph, "HSIM1", "HSIM2").astype(str).fillna("").to_numpy().ravel())
    lost = np.flatnonzero(HUMAN.panel(LINES)[0][0]) + 1
    assert sum(f" SIM{line}," in words for line in lost) >= 3


def test_the_users_own_group_equals_the_alteration_that_it_lists(human_graph, tmp_path):
    lost = np.flatnonzero(HUMAN.panel(LINES)[0][0]) + 1
    (tmp_path / "mine.txt").write_text("".join(f"sim-{line}\n" for line in lost))
    own, by_gene = (
        slgraph.sl_panel(human_graph, **options) for options in ({"groups": tmp_path / "mine.txt"}, {"gene": "HSIM1"})
    )
    pd.testing.assert_frame_equal(own[["target", "effect", "t"]], by_gene[["target", "effect", "t"]])
    within = slgraph.sl_panel(human_graph, feature="msi", cutoff=1.5, lineage="tissue a")
    assert set(within["n_altered"] + within["n_unaltered"]) == {LINES // 3}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"gene": "HSIM3"}, "Too few lines"),
        ({"lineage": "tisue a"}, "try tissue a"),
        ({"feature": "colour"}, "no feature 'colour'"),
        ({"gene": "HSIM1", "feature": "msi"}, "one kind of biomarker"),
    ],
)
def test_a_question_that_cannot_be_tested_gets_a_message(human_graph, options, words):
    with pytest.raises(slgraph.SlgraphError, match=words):
        slgraph.sl_panel(human_graph, **options)


def test_a_design_is_frozen_validated_and_then_learnt_from(human_graph, tmp_path):
    genes = [f"HSIM{number}" for number in (1, 17, 33, 49, 400)]
    design = slgraph.sl_design(human_graph, genes, pairs=40, cap=10, cell_line="sim-3")
    chosen = design.query("role == 'candidate'")
    assert design["role"].value_counts().to_dict() == {"candidate": 40, "positive control": 5, "negative control": 5}
    assert chosen["gene_a"].value_counts().to_dict() == dict.fromkeys(genes[:4], 10)
    assert not set(design[["gene_a", "gene_b"]].stack()) & set(HUMAN.genes["symbol"][HUMAN.essential])
    scored = slgraph.sl_score(human_graph, chosen[["gene_a", "gene_b"]])
    np.testing.assert_allclose(scored["score"], chosen["score"])
    assert set(scored["known"]) == {"novel"}

    with pytest.raises(slgraph.MissingDataError, match="No screen"):
        slgraph.sl_validate(human_graph)
    hit = (design["role"] == "positive control") | (design["rank"].fillna(99) <= chosen["rank"].iloc[7])
    design.assign(z=np.where(hit, -5, 0))[["gene_b", "gene_a", "z"]].to_csv(tmp_path / "outcome.csv", index=False)
    slgraph.add(human_graph, "pair-screen", tmp_path / "outcome.csv", organism="human", options={"cutoff": -3})
    summary = slgraph.sl_validate(human_graph).set_index("role")
    assert summary["hits"].to_dict() == {"candidate": 8, "negative control": 0, "positive control": 5, "all": 13}
    assert summary["auroc"]["candidate"] == 1
    again = slgraph.sl_design(human_graph, genes, pairs=40, cap=10)
    assert not pairs_of(again.query("role == 'candidate'")) & pairs_of(chosen)
    assert not np.allclose(slgraph.sl_score(human_graph, chosen[["gene_a", "gene_b"]])["score"], chosen["score"])
    frozen = slgraph.sl_validate(human_graph, design.attrs["name"], table="pairs")
    assert sorted(frozen["score"]) == sorted(design["score"])


def test_an_unknown_line_and_too_many_pairs(human_graph, caplog):
    with pytest.raises(slgraph.InputError, match="nearest names are SIM3"):
        slgraph.sl_design(human_graph, "HSIM1", pairs=5, cell_line="SIM3x")
    candidates = [("HSIM1", "HSIM100"), ("HSIM1", "HSIM400"), ("HSIM1", "HSIM2"), ("HSIM5", "HSIM100")]
    design = slgraph.sl_design(human_graph, "HSIM1", pairs=5, candidates=candidates, controls=0)
    assert pairs_of(design) == {("HSIM1", "HSIM100")}
    assert "Only 1 of the 5 pairs" in caplog.text
    design = slgraph.sl_design(human_graph, "HSIM1", pairs=5, candidates=candidates, controls=0, keep_lethal=True)
    assert pairs_of(design) == {("HSIM1", "HSIM100"), ("HSIM1", "HSIM400")}
