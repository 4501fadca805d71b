"""UniProt's TSV export and GOA's GPI file, which both tie proteins to genes."""

from slgraph.loaders.columns import Columns
from slgraph.loaders.genes import add_proteins
from slgraph.loaders.load import Load
from slgraph.loaders.relations import add_domains
from slgraph.loaders.streams import Dialect

OPTIONAL: Columns = {
    "entrez": ("GeneID", "Cross-reference (GeneID)"),
    "locus": "Gene Names (ordered locus)",
    "primary": "Gene Names (primary)",
    "names": "Gene Names",
    "taxon": ("Organism (ID)", "Organism"),
    "domain": ("Pfam", "Cross-reference (Pfam)"),
}


def read_tsv(load: Load) -> None:
    for rows in load.stream({"proteins": "Entry"}, Dialect(ragged=True), OPTIONAL):
        if (rows["taxon"] != "").any():
            rows = load.own_species(rows, "taxon")
        # A protein that several genes encode lists them all, with semicolons between.
        first_names = rows["names"].str.replace(r" [^;]*(;|$) ?", ";", regex=True)
        genes = rows["locus"].str.replace(" ", ";")
        for column in (rows["primary"], first_names, rows["entrez"]):
            genes = genes.where(genes != "", column)
        rows = load.split(rows.assign(gene=genes), "gene", ";")
        rows = rows.assign(
            entrez=rows["entrez"].str.removesuffix(";"), last=rows["names"].str.replace(r".* ", "", regex=True)
        )
        rows = load.genes(rows, "source", "gene", "entrez", "last")
        add_proteins(load, rows)
        if (known := rows[(rows["entrez"].str.isdecimal() & ~rows.index.duplicated(keep=False)).to_numpy()]).size:
            unclaimed = [not load.resolver.by_id(entrez) for entrez in known["entrez"]]
            load.describe("names", known[unclaimed].assign(ids=known["entrez"][unclaimed]), "ids")
        domains = rows.assign(domain=rows["domain"].str.split(";")).explode("domain").astype({"domain": "str"})
        add_domains(load, domains[(domains["domain"] != "").to_numpy()])


def read_gpi(load: Load) -> None:
    """GPI 1.2."""
    columns = {"database": 1, "proteins": 2, "symbol": 3, "taxon": 7, "xrefs": 9}
    for rows in load.stream(columns, Dialect(comments=("!",), width=7)):
        rows = load.keep(rows, rows["database"] == "UniProtKB", "that are not proteins", "proteins")
        rows = load.own_species(rows.assign(taxon=rows["taxon"].str.removeprefix("taxon:")), "taxon")
        add_proteins(load, load.genes(load.split(rows, "xrefs", r"\|"), "source", "xrefs", "symbol"))
