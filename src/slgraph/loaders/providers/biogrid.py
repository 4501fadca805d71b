"""BioGRID TAB3, and TAB2."""

from slgraph.loaders.load import Load
from slgraph.loaders.relations import EXPERIMENTAL, add_purifications, years
from slgraph.loaders.streams import Dialect

SIDES = {
    f"{key}_{side.lower()}": tuple(f"{name} Interactor {side}" for name in names)
    for side in "AB"
    for key, names in {
        "entrez": ["Entrez Gene"], "locus": ["Systematic Name"], "symbol": ["Official Symbol"],
        "taxon": ["Organism ID", "Organism"],
    }.items()
}  # fmt: skip
COLUMNS = SIDES | {
    "system": ("Experimental System",),
    "type": ("Experimental System Type",),
    "author": ("Author",),
    "papers": ("Publication Source", "Pubmed ID"),
}


def read(load: Load) -> None:
    """Scores are left out: they are not comparable between papers."""
    for rows in load.stream(COLUMNS, Dialect(empty="-")):
        rows = load.own_species(rows, "taxon_a", "taxon_b")
        rows = load.keep(rows, ~rows["system"].str.contains("RNA"), "between a protein and an RNA", "system")
        rows = load.pairs(rows, ["entrez_a", "locus_a", "symbol_a"], ["entrez_b", "locus_b", "symbol_b"])
        rows = rows.assign(
            papers=rows["papers"].str.replace(r"^(PUBMED:)?(\d+)$", r"PMID:\2", regex=True),
            year=years(rows["author"]),
            systems=rows["system"],
            evidence=EXPERIMENTAL,
        )
        physical, lethal = rows["type"] == "physical", rows["system"] == "Synthetic Lethality"
        load.add("physical", "INTERACTS_WITH", rows[physical.to_numpy()], "systems", "papers")
        load.add("sl", "SYNTHETIC_LETHAL", rows[lethal.to_numpy()], "evidence", "papers", "year")
        load.add("genetic", "GENETIC_INTERACTION", rows[(~physical & ~lethal).to_numpy()], "system", "papers", "year")
        # Interactor A is the bait, and one paper's rows for a bait are one purification.
        pulled = rows[(rows["system"] == "Affinity Capture-MS").to_numpy()]
        add_purifications(load, pulled.assign(purification=pulled["papers"] + ":" + pulled["source"]))
