"""Cancer driver genes: IntOGen's compendium and COSMIC's Cancer Gene Census."""

from slgraph.loaders.load import Load
from slgraph.loaders.relations import add_drivers


def read_intogen(load: Load) -> None:
    rows = load.rows({"gene": "SYMBOL", "cancer_type": "CANCER_TYPE", "role": "ROLE"})
    add_drivers(load, load.genes(rows, "source", "gene"))


def read_census(load: Load) -> None:
    columns = {
        "gene": "Gene Symbol", "role": "Role in Cancer", "somatic": "Tumour Types(Somatic)",
        "germline": "Tumour Types(Germline)",
    }  # fmt: skip
    rows = load.rows(columns, {"entrez": "Entrez GeneId"})
    rows = load.split(rows.assign(cancer_type=rows["somatic"] + "," + rows["germline"]), "cancer_type", "[,;]")
    add_drivers(load, load.genes(rows, "source", "entrez", "gene"))
