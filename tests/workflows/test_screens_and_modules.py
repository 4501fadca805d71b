"""The demo's simulated screen, in which modules 2, 5 and 7 matter."""

import numpy as np
import pandas as pd
import pytest

import slgraph
from slgraph.simulate.world import World

YEAST = World("yeast")
SCREEN = "simulated_screen"
CAUSAL = YEAST.genes["symbol"][YEAST.genes["module"].isin([2, 5, 7])].tolist()
COMPLEXES = {"simulated complex 3", "simulated complex 6", "simulated complex 8"}


def test_rescore_has_a_row_per_screened_gene_and_writes_back(demo_graph):
    table = slgraph.screen_rescore(demo_graph, SCREEN)
    assert table["rank"].tolist() == list(range(1, 401))
    assert set(table["gene"][:24]) == set(CAUSAL) != set(table.query("raw_rank <= 24")["gene"])
    assert set(table.query("verdict == 'possibly missed'")["gene"]) >= set(table.query("not hit")["gene"]) & set(CAUSAL)
    assert not set(table.query("verdict == 'unsupported'")["gene"]) & set(CAUSAL)
    stored = demo_graph.fetch(
        "MATCH (g)-[r:RESCORED_IN]->(:Screen {name: $name}) RETURN g.symbol ORDER BY r.rank", name=SCREEN
    )
    assert [row[0] for row in stored] == table["gene"].tolist()


def test_a_hit_list_and_another_screen_leave_the_rank_alone(demo_graph, tmp_path, caplog):
    before = slgraph.screen_rescore(demo_graph, SCREEN)
    (tmp_path / "hits.txt").write_text("\n".join(CAUSAL[1:]))
    slgraph.screen_add(demo_graph, tmp_path / "hits.txt", name="'}) DETACH DELETE n //", organism="yeast")
    assert slgraph.screen_rescore(demo_graph, "'}) DETACH DELETE n //")["gene"][23] == CAUSAL[0]
    assert "lists only hits" in caplog.text
    after = slgraph.screen_rescore(demo_graph, SCREEN)
    assert after["gene"].tolist() == before["gene"].tolist()
    assert "non-specific" in after.set_index("gene")["recurrence"][CAUSAL[1]]
    table = slgraph.screen_test(demo_graph)
    assert (len(table), table["screen"][0], table["best"].sum()) == (39, "grand mean", 3)
    assert table["fn_rank"].min() > 0.7 > 0.3 > table["fp_rank"].max()


def test_the_other_analyses(demo_graph):
    assert slgraph.screen_connectivity(demo_graph, SCREEN, draws=99).query("measure == 'edges'")[
        "p_empirical"
    ].tolist() == [0.01, 0.01]
    assert set(slgraph.screen_nephe(demo_graph, SCREEN)["gene"][:15]) <= set(CAUSAL)
    robust = slgraph.screen_robustness(demo_graph, SCREEN, viability=CAUSAL[:8], repeats=3).query("method == 'DK1'")
    assert robust["spearman"].iloc[0] > robust["spearman"].iloc[2] > 0.5
    assert robust["change"].iloc[-1] == "viability genes removed"
    modules = slgraph.screen_subnetwork(demo_graph, SCREEN, non_hits=3, min_score=0.7).query("module_name != ''")
    assert {name[-1] for name in modules["module_name"]} == {"3", "6", "8"}


def test_comparisons(demo_graph, tmp_path):
    def overall(other, **options):
        return slgraph.screen_compare(demo_graph, SCREEN, other, **options).query(
            "among == 'all' and ranking == 'rescored'"
        )

    assert overall("simulated pathway 3")["rate"].tolist() == [0.1, 0, 0, 0, 0]
    table = YEAST.genes.assign(
        matches=np.where(YEAST.genes["symbol"].isin(CAUSAL), 0, 9), term="t" + YEAST.genes["module"].astype(str)
    )
    table.assign(status=np.where(table["matches"], "nv", "va"))[["symbol", "matches", "term", "status"]].to_csv(
        tmp_path / "t.csv", index=False
    )
    assert overall(tmp_path / "t.csv", matches="matches")["auroc"].iloc[0] == 0
    assert overall(tmp_path / "t.csv", column="status", positive="va")["auroc"].iloc[0] == 1
    assert overall(tmp_path / "t.csv", term="term", pathway="simulated pathway 3")["rate"].tolist() == pytest.approx(
        [0.1, 0, 0, 0, 0], abs=1e-6
    )


def test_screens_that_cannot_be_analysed(demo_graph, tmp_path, caplog):
    (tmp_path / "flat.csv").write_text("gene,z\nYSIM399,-1\nYSIM400,-1\nYSIM2,1\n")
    slgraph.screen_add(demo_graph, tmp_path / "flat.csv", organism="yeast", direction="low", cutoff=-1)
    assert "common essentials" in caplog.text
    slgraph.screen_add(demo_graph, tmp_path / "flat.csv", organism="yeast", direction="low", cutoff=-9)
    with pytest.raises(slgraph.MissingDataError, match="has no hit"):
        slgraph.screen_rescore(demo_graph, "flat")
    slgraph.remove(demo_graph, "flat")


@pytest.mark.parametrize("options", [{}, {"continuous": True}, {"prior": 0.1}])
def test_the_planted_modules_are_called_and_written_back(demo_graph, options):
    table = slgraph.modules(demo_graph, SCREEN, sets="complexes", **options)
    stored = demo_graph.fetch("MATCH (m:Module)-[r:EXPLAINS]->(:Screen) WHERE r.posterior > 0.7 RETURN collect(m.name)")
    assert set(table["name"]) == set(stored[0][0]) == COMPLEXES


def test_equal_modules_are_one_row_and_parents_are_explained_away(demo_graph):
    table = slgraph.modules(demo_graph, CAUSAL, organism="yeast")
    assert len(table) == 3
    assert table["equivalent"].str.contains("simulated pathway").all()
    assert table["explains_away"].str.contains("simulated system").all()


def test_a_users_gmt_and_background(demo_graph, tmp_path, caplog):
    (tmp_path / "mine.gmt").write_text(
        "".join(f"set {m}\t\t" + "\t".join(g["symbol"]) + "\n" for m, g in YEAST.genes.groupby("module"))
    )
    background = YEAST.genes["symbol"][20:].tolist()
    assert (
        len(slgraph.modules(demo_graph, CAUSAL, organism="yeast", sets=tmp_path / "mine.gmt", background=background))
        == 3
    )
    assert "4 hits are outside the background" in caplog.text
    for hits, message in (([], "no yeast genes"), (["YSIM1"], "is in the background")):
        with pytest.raises(slgraph.InputError, match=message):
            slgraph.modules(demo_graph, hits, organism="yeast", background=background)


def test_checks_on_modules(demo_graph):
    scores = slgraph.modules_evaluate(demo_graph, organism="yeast", folds=5).set_index("scorer")
    assert scores["partial_auc"]["network"] > 0.19
    lethal = World("human").at("symbol", np.flatnonzero(YEAST.essential)).tolist()
    classes = slgraph.modules_conservation(demo_graph, organism="yeast", other="human", lethal=lethal)
    pd.testing.assert_series_equal(
        classes["ortholog_lethal_ratio"][:4], pd.Series([1, np.nan, np.nan, 0]), check_names=False
    )
    assert slgraph.modules_agreement(demo_graph, SCREEN, CAUSAL[:16], sets="complexes")["both"].tolist() == [
        True,
        True,
        False,
    ]


def test_modules_on_networks(demo_graph, tmp_path):
    pairs = slgraph.modules_pairs(demo_graph, organism="yeast")
    numbers = {frozenset(int(name.split()[-1]) for name in row) for row in pairs[["name_a", "name_b"]].to_numpy()}
    assert numbers == {frozenset({n, n + 1}) for n in range(1, 40, 2)}
    (tmp_path / "short.gmt").write_text("short of one\t\t" + "\t".join(CAUSAL[1:8]) + "\n")
    assert slgraph.modules_extend(demo_graph, SCREEN, sets=tmp_path / "short.gmt")["gene"].tolist() == CAUSAL[:1]
