"""Named queries, exports, reports and Browser, on simulated human data with a simulated yeast beside it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import networkx
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import slgraph
from slgraph.cypher.library import named_queries
from slgraph.simulate.demo_data import DEMO, write_demo
from slgraph.simulate.world import World

HUMAN = World("human")
SCREEN = "simulated_screen"
SCRIPT, CYPHER = "<script>alert(1)</script>", "'}) DETACH DELETE n //\"\\u0022"
PAIR = {"gene": "HSIM1", "other": "HSIM2"}
# A query's parameters, one of its columns, and values that the simulated world must put there.
EXPECTED = {
    "partners": ({"gene": "oldhsim1"}, "partner", {"HSIM2"}),
    "druggable-partners": ({"cancer_type": "sima", "rank": 50, "top": 999}, "inhibitors", {"simulinib-1"}),
    "yeast-evidence": ({"gene": "HSIM1", "other": "HSIM12"}, "yeast_partner", {"YSIM12"}),
    "paralog-partners": ({"gene": "HSIM1"}, "partner", {"HSIM2"}),
    "pair-evidence": (PAIR, "through", {"simulated complex 1", "simulated pathway 1"}),
    "shared-pathways": ({"gene": "HSIM1"}, "pathway", {"simulated pathway 1"}),
    "supported-pairs": ({"gene": "HSIM1"}, "methods", {"default", "panel"}),
    "panel-dependencies": ({"gene": "HSIM1"}, "target", {"HSIM2"}),
    "causal-modules": ({"hits": SCREEN}, "module", {f"simulated complex {n}" for n in (3, 6, 8)}),
    "doubtful-hits": ({"screen": SCREEN}, "verdict", {"possibly missed"}),
    "screen-subnetwork": ({"screen": SCREEN}, "gene_a", {"HSIM17", "HSIM41", "HSIM57"}),
    "shared-hits": ({"screen": SCREEN}, "also_in", {SCRIPT}),
    "provenance": (PAIR, "source", {"simulated_biomart", "simulated_pair_screen", "human panel"}),
}


@pytest.fixture(scope="module")
def explored(human_graph, tmp_path_factory):
    """Two human genes and a second screen have hostile names."""
    folder = tmp_path_factory.mktemp("explored")
    table = Path(slgraph.status(human_graph).set_index("name")["origin"]["simulated_hgnc"])
    table.write_text(table.read_text().replace("\tHSIM3\t", f"\t{SCRIPT}\t").replace("\tHSIM4\t", f"\t{CYPHER}\t"))
    slgraph.add(human_graph, "hgnc", table, organism="human")
    yeast = [(f"yeast {name}", own) for name, own in DEMO if name in ("sgd-features", "biogrid", "alliance")]
    slgraph.load(human_graph, write_demo(folder, yeast))
    slgraph.sl_predict(human_graph, organism="human")
    hits = table.with_name(f"{SCREEN}.txt")
    slgraph.screen_add(human_graph, hits, name=SCRIPT, organism="human", direction="low", cutoff=-2)
    slgraph.screen_rescore(human_graph, SCREEN)
    slgraph.modules(human_graph, SCREEN, sets="complexes")
    return human_graph


def operators(plan):
    yield plan["operatorType"]
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.mark.parametrize("name", named_queries())
def test_a_named_query_gives_its_rows_without_a_scan(explored, name):
    parameters, column, values = EXPECTED[name]
    assert set(slgraph.query(explored, name, parameters)[column].explode()) >= values
    own = named_queries()[name]
    plan = explored.driver.execute_query("EXPLAIN " + own.text, own.examples, database_=explored.database).summary.plan
    assert [step for step in operators(plan) if "Scan" in step] == []


def test_the_partner_query_agrees_with_the_command(explored):
    by_query, by_command = (way(explored, *first, gene="HSIM17", top=9) for way, *first in
                            ((slgraph.query, "partners"), (slgraph.partners,)))  # fmt: skip
    pd.testing.assert_frame_equal(by_query[["partner", "score"]], by_command[["partner", "score"]])


def test_own_cypher_reads_unless_told_to_write(explored, cli, monkeypatch):
    create, count = "CREATE (:Note {size: $size})", "MATCH (n:Note {size: 3}) RETURN count(n) AS n"
    refused = cli("query", create, "-p", "size=3")
    assert (refused.returncode, "add --write" in refused.stderr) == (1, True)
    assert slgraph.query(explored, count)["n"].tolist() == [0]
    assert "1 nodes created" in cli("query", create, "-p", "size=3", "--write").stderr
    assert slgraph.query(explored, count)["n"].tolist() == [1]
    monkeypatch.setattr("slgraph.graph.cypher_results.QUERY_ROWS", 10)
    with pytest.raises(slgraph.InputError, match="add a LIMIT"):
        slgraph.query(explored, "UNWIND range(1, 1000000000) AS n RETURN n")


def test_exports_hold_the_same_rows_in_every_format(explored, tmp_path):
    tables = [slgraph.export(explored, "human default predictions", tmp_path / f"all.{kind}") for kind in
              ("tsv", "parquet", "graphml")]  # fmt: skip
    stored = explored.fetch("MATCH ()-[r {run: 'human default predictions'}]->() RETURN count(r)")[0][0]
    network = networkx.read_graphml(tmp_path / "all.graphml")
    assert len(pd.read_csv(tmp_path / "all.tsv", sep="\t")) == network.number_of_edges() == stored
    assert pd.read_parquet(tmp_path / "all.parquet")["score"].tolist() == tables[0]["score"].tolist()
    assert network.nodes[HUMAN.genes["id"][2]]["name"] == SCRIPT
    slgraph.export(explored, "partners", tmp_path / "one.graphml", parameters={"gene": "HSIM1", "top": 4})
    assert networkx.read_graphml(tmp_path / "one.graphml").number_of_nodes() == 5


def test_the_py2neo_example(explored):
    if not explored.server:
        pytest.skip("the example reads the local graph")
    example = Path(__file__).parents[2] / "docs" / "py2neo_example.py"
    printed = subprocess.run([sys.executable, example, "HSIM1"], capture_output=True, text=True, check=True).stdout
    assert re.findall(r"HSIM\d+", printed)[0] == slgraph.partners(explored, "HSIM1")["partner"][0]


@pytest.fixture
def page():
    """A page of headless Chromium that may reach only files and loopback, with the `problems` that it met."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking", "--disable-component-update"]
        opened = playwright.chromium.launch(executable_path=chromium, args=arguments).new_page()
        opened.problems = []

        def refuse(route):
            opened.problems.append(route.request.url)
            route.abort()

        opened.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), refuse)
        opened.on("dialog", lambda dialog: (opened.problems.append("a script ran"), dialog.dismiss()))
        yield opened


@pytest.mark.parametrize(
    ("kind", "name"),
    [("gene", SCRIPT), ("gene", CYPHER), ("screen", SCRIPT), ("panel", "HSIM1"), ("modules", SCRIPT),
     ("evaluation", "human")],
)  # fmt: skip
def test_a_report_opens_offline_and_names_stay_text(explored, page, tmp_path, kind, name):
    slgraph.report(explored, kind, name, tmp_path / "report.html", plots=tmp_path / "plots", plot_format="png")
    page.on("console", lambda message: page.problems.append(message.text) if message.type == "error" else None)
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.goto((tmp_path / "report.html").as_uri())
    assert name.lower() in page.inner_text("h1").lower()
    assert "simulated_" in page.text_content("body")
    assert page.problems == []
    assert {file.read_bytes()[1:4] for file in (tmp_path / "plots").iterdir()} == {b"PNG"}


def test_browser_draws_the_partners_of_a_gene_with_a_hostile_name(explored, page):
    if not explored.server:
        pytest.skip("Browser is tested on the local server")
    before = explored.fetch("MATCH (n) RETURN count(n)")
    about = slgraph.browse(explored, CYPHER, open=False)
    assert explored.server.password not in str(about)
    page.goto(about["browser"])
    page.fill("[data-testid=username]", about["username"])
    page.fill("[data-testid=password]", explored.server.password)
    page.click("[data-testid=connect]")
    page.get_by_text(":config {autoComplete").wait_for()  # the last thing that logging in does
    page.click("[data-testid=editor-Run]")
    page.wait_for_selector("g.node")
    assert page.locator("g.node").count() == 16
    assert (page.problems, explored.fetch("MATCH (n) RETURN count(n)")) == ([], before)
