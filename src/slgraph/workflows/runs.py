"""How a step that writes to the graph reports what it did."""

import pandas as pd

from slgraph.core.facts import Facts


def outcome(name: str, facts: Facts | None) -> pd.DataFrame:
    """`facts` is None if the stored run was up to date."""
    written = ", ".join(f"{len(edges):,} {kind}" for kind, edges in facts.edges.items()) if facts else ""
    return pd.DataFrame({"step": [name], "outcome": "computed" if facts else "up to date", "details": written})
