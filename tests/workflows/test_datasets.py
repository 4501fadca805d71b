import gzip
import io
import json
import tomllib
import zipfile

import pytest

import slgraph
from slgraph.loaders.recipe import read_recipe
from slgraph.simulate import providers
from slgraph.simulate.world import World

HUMAN = World("human", 80)


@pytest.fixture
def write(tmp_path):
    def run(name, content):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return run


@pytest.fixture
def genes(graph, write):
    file = write("genes.tsv", providers.hgnc(HUMAN))
    slgraph.add(graph, "hgnc", file, organism="human")
    return file


def loads(graph):
    return dict(map(tuple, graph.fetch("MATCH (d:Dataset) RETURN d.name, d.slgraph_load")))


def links(graph):
    return sorted(map(tuple, graph.fetch("MATCH (a)-[r:INTERACTS_WITH]->(b) RETURN r.dataset, a.symbol, b.symbol")))


def test_only_what_changed_is_replaced(graph, genes, write):
    write("one.csv", "HSIM1,HSIM2\nhsim2,OLDHSIM1\n")
    write("two.csv", "HSIM3,HSIM4\n")
    sources = "".join(
        f'[[source]]\nformat = "pairs"\nrelation = "physical"\npath = "{name}.csv"\n' for name in ("one", "two")
    )
    recipe = write("recipe.toml", f'organism = "human"\n{sources}[[source]]\nformat = "hgnc"\npath = "genes.tsv"\n')
    slgraph.load(graph, recipe)
    before = loads(graph)
    assert set(slgraph.load(graph, recipe)["outcome"]) == {"up to date"}
    write("two.csv", "HSIM5,HSIM6\n")
    genes.write_text(genes.read_text().replace("\tHSIM5\t", "\tRENAMED\t").replace("\tOLDHSIM5\t", "\tHSIM5\t"))
    slgraph.load(graph, recipe)
    assert links(graph) == [("one", "HSIM1", "HSIM2"), ("two", "RENAMED", "HSIM6")]
    assert {name for name in before if loads(graph)[name] != before[name]} == {"genes", "two"}
    assert set(slgraph.status(graph)["state"]) == {"current"}


def test_a_gene_that_leaves_the_table_keeps_its_facts(graph, genes, write):
    slgraph.add(graph, "pairs", write("links.csv", "HSIM1,HSIM2\n"), options={"relation": "physical"}, organism="human")
    lines = genes.read_text().splitlines(keepends=True)
    genes.write_text("".join([lines[0], *lines[2:]]))
    slgraph.add(graph, "hgnc", genes, organism="human")
    assert links(graph) == [("links", "HSIM1", "HSIM2")]
    assert slgraph.resolve(graph, ["HSIM1"])["gene_id"][0] == HUMAN.genes["id"][0]


def test_every_dropped_row_is_listed(graph, genes, write):
    file = write("links.csv", "gene_a,gene_b\nHSIM1,HSIM2\nHSIM1,NOPE\n\nHSIM3,OLDHSIM3\nHSIM4,\n")
    added = slgraph.add(graph, "pairs", file, organism="human", options={"relation": "physical"})
    assert added[["rows", "rows_kept", "rows_dropped"]].to_numpy().tolist() == [[4, 1, 3]]
    assert slgraph.dropped(graph, "links").to_numpy().tolist() == [
        [3, "NOPE", "with an unknown gene"],
        [5, "HSIM3", "pairing a gene with itself"],
        [6, "", "with no gene name"],
    ]


def test_a_bad_file_or_a_name_clash_loses_nothing(graph, genes, write):
    options = {"relation": "physical", "score": "s"}
    slgraph.add(graph, "pairs", write("links.csv", "a,b,s\nHSIM1,HSIM2,1\n"), organism="human", options=options)
    with pytest.raises(slgraph.InputError, match=r"links\.csv, line 3"):
        slgraph.add(
            graph,
            "pairs",
            write("links.csv", "a,b,s\nHSIM3,HSIM4,1\nHSIM5,HSIM6,oops\n"),
            organism="human",
            options=options,
        )
    with pytest.raises(slgraph.InputError, match="already holds other data"):
        slgraph.add(graph, "gene-list", write("links.txt", "HSIM1\n"), organism="human")
    assert links(graph) == [("links", "HSIM1", "HSIM2")]


def test_a_second_gene_table_adds_names_not_twins(graph, genes, write):
    table = "id,symbol,entrez\nX:1,EARLIER," + HUMAN.genes["entrez"][0] + "\nX:2,NEWCOMER,5\n"
    slgraph.add(
        graph,
        "genes",
        write("more.csv", table),
        organism="human",
        options={"id": "id", "symbol": "symbol", "ids": "entrez"},
    )
    assert slgraph.resolve(graph, ["EARLIER", "5"])[["gene", "status"]].to_numpy().tolist() == [
        ["HSIM1", "previous symbol"],
        ["NEWCOMER", "id"],
    ]


def test_a_recipe_can_declare_an_organism(graph, write):
    write("fish.csv", "id,symbol\n1,abc\n2,ABC\n")
    recipe = (
        'organism = "fish"\n[organisms.fish]\ntaxa = [7955]\ncase_matters = true\n[[source]]\n'
        'format = "genes"\npath = "fish.csv"\nid = "id"\nsymbol = "symbol"\n'
    )
    assert "skipped" in set(slgraph.run(graph, write("fish.toml", recipe))["outcome"])
    assert slgraph.resolve(graph, ["ABC", "Abc"], organism="fish")["status"].tolist() == ["symbol", "ambiguous"]


def test_bad_downloads_are_not_cached_and_do_not_stop_the_others(graph, genes, write, provider, tmp_path):
    (provider.folder / "good.txt").write_text("HSIM1\n")
    (provider.folder / "page.txt").write_text("<!DOCTYPE html><p>Please log in</p>")
    (provider.folder / "short.txt.gz").write_bytes(gzip.compress(b"HSIM1\n" * 999)[:-9])
    paths = ["gone.txt", "page.txt", "short.txt.gz", "cut/early.txt", "flaky/good.txt"]
    recipe = write(
        "r.toml",
        'organism = "human"\n'
        + "".join(f'[[source]]\nformat = "gene-list"\nurl = "{provider.url}/{path}"\n' for path in paths),
    )
    for _ in range(2):
        with pytest.raises(slgraph.DownloadError) as raised:
            slgraph.load(graph, recipe)
    complaints = ["answered 404", "a web page", "cut-off archive", "broke off"]
    for line, complaint, path in zip(str(raised.value).splitlines(), complaints, paths, strict=False):
        assert complaint in line
        assert str(tmp_path / path.rpartition("/")[2]) in line
    assert (provider.requests.count("/page.txt"), provider.requests.count("/flaky/good.txt")) == (2, 2)
    assert set(loads(graph)) == {"genes", "good"}


def published(source):
    """A simulated file in the provider's layout, packed as the provider packs it."""
    world = World("yeast" if source.organism == "all" else source.organism, 160)
    options = {key: source.options[key] for key in ("measure", "non_sl") if key in source.options}
    return providers.WRITERS[source.format](world, **options).encode()


@pytest.mark.parametrize("name", ["yeast", "human", "fly", "worm"])
def test_a_built_in_recipe_runs_against_a_provider_on_loopback(graph, provider, tmp_path, name):
    archives = {}
    for source in read_recipe(name).sources:
        file, content = provider.folder / source.path.name, published(source)
        if file.suffix == ".zip":
            with zipfile.ZipFile(archives.setdefault(file, io.BytesIO()), "a") as archive:
                archive.writestr(source.options["member"].replace("*", "-5.0"), content)
            content = archives[file].getvalue()
        file.write_bytes(gzip.compress(content) if file.suffix == ".gz" else content)
    text, by_url = (slgraph.recipe(name), {source.url: source.path.name for source in read_recipe(name).sources})
    for url, file in by_url.items():
        text = text.replace(json.dumps(url), json.dumps(f"{provider.url}/{file}"))
    assert all(source["url"].startswith(provider.url) for source in tomllib.loads(text)["source"])
    (tmp_path / "edited.toml").write_text(text)
    steps = slgraph.run(graph, tmp_path / "edited.toml")
    assert set(steps["outcome"]) == {"loaded", "computed"}
    datasets = slgraph.status(graph).query("kind == 'dataset'")
    assert (datasets["rows_kept"] > 0).all()
    assert not datasets["dropped"].str.contains("unknown").any()
    assert datasets["checksum"].str.len().eq(64).all()
    assert len(slgraph.partners(graph, World(name).genes["symbol"][0], organism=name, top=5)) == 5
    assert set(slgraph.run(graph, tmp_path / "edited.toml", data=provider.folder)["outcome"]) == {"up to date"}
    assert len(provider.requests) == len(by_url)
