"""DGIdb's drug-gene interactions, in its current and two earlier layouts."""

from slgraph.loaders.columns import Columns
from slgraph.loaders.load import Load
from slgraph.loaders.relations import add_drug_targets
from slgraph.loaders.streams import Dialect

COLUMNS: Columns = {
    "gene": "gene_name", "claimed_gene": "gene_claim_name", "drug": "drug_name",
    "claimed_drug": "drug_claim_name", "mechanisms": ("interaction_types", "interaction_type"),
    "id": ("gene_concept_id", "entrez_id"),
}  # fmt: skip


def read(load: Load) -> None:
    optional = {"approved": ("drug_is_approved", "approved")}
    for rows in load.stream(COLUMNS, Dialect(empty="NULL", ragged=True), optional):
        rows = load.genes(rows, "target", "id", "gene", "claimed_gene")
        rows = rows.assign(
            drug=rows["drug"].where(rows["drug"] != "", rows["claimed_drug"]),
            mechanisms=rows["mechanisms"].str.replace(",", "|"),
            approved=rows["approved"].str.lower() == "true",
        )
        add_drug_targets(load, rows, "approved")
