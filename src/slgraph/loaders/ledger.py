"""Account for every row of a file: kept, or dropped for a stated reason."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

# All dropped rows are counted. So many per reason are also kept, to be listed.
LISTED_PER_REASON = 20_000


class Ledger:
    def __init__(self) -> None:
        self.rows = 0
        self.dropped: Counter[str] = Counter()
        self.lines: defaultdict[str, list[int]] = defaultdict(list)
        self.values: defaultdict[str, list[str]] = defaultdict(list)

    @property
    def kept(self) -> int:
        return self.rows - self.dropped.total()

    def drop(self, values: pd.Series, reason: str) -> None:
        """Record rows by their line number, which is the index, and by the value to blame."""
        if len(values):
            self.dropped[reason] += len(values)
            listed = values.iloc[: LISTED_PER_REASON - len(self.lines[reason])]
            self.lines[reason] += np.asarray(listed.index, int).tolist()
            self.values[reason] += [str(value)[:200] for value in listed]

    def summary(self) -> str:
        return ", ".join(f"{count:,} {reason}" for reason, count in self.dropped.most_common())
