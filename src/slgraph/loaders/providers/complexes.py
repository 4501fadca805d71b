"""Curated complexes: Complex Portal, CORUM and CYC2008."""

from slgraph.core.names import PROTEIN
from slgraph.loaders.load import Load
from slgraph.loaders.relations import add_members
from slgraph.loaders.streams import Dialect


def read_complex_portal(load: Load) -> None:
    columns = {
        "set": "Complex ac", "name": "Recommended name", "taxon": "Taxonomy identifier",
        "member": "Expanded participant list",
    }  # fmt: skip
    for rows in load.stream(columns, Dialect(empty="-")):
        rows = load.own_species(rows, "taxon")
        # Either of two paralogs, written [A,B], may fill a place: both count as members.
        rows = load.split(
            rows.assign(member=rows["member"].str.replace(r"\(\d+\)|[\[\]]", "", regex=True)), "member", "[|,]"
        )
        rows = load.keep(rows, rows["member"].str.fullmatch(PROTEIN.pattern), "that are not proteins", "member")
        add_members(load, load.genes(rows, "source", "member", proteins=True), "complexes", "ComplexPortal")


def read_corum(load: Load) -> None:
    rows = load.rows(
        {
            "set": "ComplexID",
            "name": "ComplexName",
            "species": "Organism",
            "member": ("subunits(UniProt IDs)", "subunits_uniprot_id"),
        }
    )
    rows = load.split(load.own_species(rows, "species"), "member", ";")
    add_members(load, load.genes(rows, "source", "member", proteins=True), "complexes", "CORUM")


def read_cyc2008(load: Load) -> None:
    rows = load.rows({"orf": "ORF", "symbol": "Name", "set": "Complex", "name": None})
    add_members(load, load.genes(rows, "source", "orf", "symbol"), "complexes", "CYC2008")
