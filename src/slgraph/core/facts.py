"""The shape in which loaders and analyses hand their results to the writer."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa

MODULE_LABELS = ("Complex", "Pathway", "GeneSet", "GOTerm")
NODE_LABELS = (
    *MODULE_LABELS, "Gene", "Protein", "Domain", "Purification", "Phenotype", "CancerType", "Drug",
    "CellLine", "Screen", "DropReason", "Model", "PredictedComplex",
)  # fmt: skip

# Stored once per dataset, from the smaller id to the greater.
UNDIRECTED_TYPES = (
    "INTERACTS_WITH", "ASSOCIATED_WITH", "ORTHOLOG_OF", "PARALOG_OF", "SYNTHETIC_LETHAL",
    "GENETIC_INTERACTION", "TESTED_WITH", "COPURIFIES_WITH", "BINDS",
)  # fmt: skip
LOADED_TYPES = (
    *UNDIRECTED_TYPES, "ENCODES", "HAS_DOMAIN", "MEMBER_OF", "ANNOTATED_TO", "IS_A", "PART_OF", "SCREENED_IN",
    "BAIT", "PREY", "HAS_PHENOTYPE", "DRIVER_OF", "TARGETS", "LISTED_IN", "DROPPED",
)  # fmt: skip
COMPUTED_TYPES = (
    "PREDICTED_SL", "SCORED_WITH", "FITTED", "PREDICTED_MEMBER_OF", "FUNCTIONAL_ORTHOLOG_OF", "EXPLAINS", "SL_WITH",
    "RESCORED_IN", "DEPENDS_ON_WHEN_ALTERED", "DESIGNED_WITH",
)  # fmt: skip


@dataclass
class Facts:
    """Nodes by label, with `id` and `name`; relationships by type, with `source` and `target` ids.

    Every other column becomes a property. `topics` says what the facts are about, such as
    `yeast:physical`, and is how analyses find them.
    """

    nodes: dict[str, pd.DataFrame] = field(default_factory=dict)
    edges: dict[str, pd.DataFrame] = field(default_factory=dict)
    topics: set[str] = field(default_factory=set)
    details: dict[str, Any] = field(default_factory=dict)

    def fingerprint(self) -> str:
        """Equal for equal content, whichever file or run it came from."""
        digest = hashlib.sha256(repr((sorted(self.topics), sorted(self.details.items()))).encode())
        for name, table in sorted((self.nodes | self.edges).items()):
            digest.update(repr((name, list(table.columns))).encode())
            for batch in pa.Table.from_pandas(table, preserve_index=False).combine_chunks().to_batches():
                digest.update(batch.serialize())
        return digest.hexdigest()


def dataset_id(name: str) -> str:
    return f"dataset:{name}"


def run_id(name: str) -> str:
    return f"run:{name}"
