"""Ways to hold pairs out. A held-out pair leaves every table of labels that the model sees."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from slgraph.algorithms.lethality.labels import Labels, ends_among, random_pairs
from slgraph.core.arrays import Flags, Ints

LEAST_HITS = 5


@dataclass(frozen=True)
class Fold:
    """Train on `train` among `genes`, and test on the pairs in `keys`."""

    name: str
    train: Labels
    genes: Ints
    keys: Ints
    is_lethal: Flags

    @classmethod
    def of(cls, name: str, train: Labels, genes: Ints, positives: Ints, negatives: Ints) -> "Fold":
        keys = np.concatenate([positives, negatives])
        return cls(name, train, genes, keys, np.arange(len(keys)) < len(positives))

    def is_testable(self) -> bool:
        return bool(min(self.is_lethal.sum(), (~self.is_lethal).sum()) >= LEAST_HITS)

    def subset(self, wanted: Flags) -> "Fold":
        return replace(self, keys=self.keys[wanted], is_lethal=self.is_lethal[wanted])


def held_out(name: str, labels: Labels, genes: Ints, positives: Ints, negatives: Ints) -> Fold:
    return Fold.of(name, labels.without_pairs(np.concatenate([positives, negatives])), genes, positives, negatives)


def pair_folds(
    labels: Labels, genes: Ints, count: int, ratio: int, rng: np.random.Generator, negatives: Ints | None = None
) -> Iterator[Fold]:
    """Without `negatives`, each positive is tested against `ratio` random pairs."""
    positives = labels.positives_among(genes)
    if negatives is None:
        negatives = random_pairs(genes, genes, ratio * len(positives), positives, rng)
    parts = (np.array_split(rng.permutation(keys), count) for keys in (positives, negatives))
    for number, (lethal, others) in enumerate(zip(*parts, strict=True), 1):
        yield held_out(f"fold {number}", labels, genes, lethal, others)


def gene_folds(
    labels: Labels, genes: Ints, count: int, ratio: int, rng: np.random.Generator, negatives: Ints | None = None,
    *, hidden_ends: tuple[int, ...],
) -> Iterator[Fold]:  # fmt: skip
    """Hide genes with all their pairs, and test on the pairs that have so many hidden ends."""
    positives = labels.positives_among(genes)
    for number, hidden in enumerate(np.array_split(rng.permutation(genes), count), 1):
        seen = np.setdiff1d(genes, hidden)
        lethal, others = [], []
        for ends in hidden_ends:
            lethal.append(positives[ends_among(positives, hidden) == ends])
            if negatives is None:
                partners = seen if ends == 1 else hidden
                others.append(random_pairs(hidden, partners, ratio * len(lethal[-1]), labels.positives, rng))
            else:
                others.append(negatives[ends_among(negatives, hidden) == ends])
        train = labels.without_genes(hidden)
        yield Fold.of(f"fold {number}", train, seen, np.concatenate(lethal), np.concatenate(others))


def year_fold(labels: Labels, genes: Ints, year: int, ratio: int, rng: np.random.Generator) -> Fold:
    """Train on what was reported up to `year`, and test on pairs first reported later."""
    years = labels.reported["year"].to_numpy()
    later = labels.positives[(years > year) & np.isfinite(years) & (ends_among(labels.positives, genes) == 2)]
    negatives = random_pairs(genes, genes, ratio * len(later), labels.positives, rng)
    return held_out(f"after {year}", labels.until(year), genes, later, negatives)


def screen_folds(labels: Labels, genes: Ints) -> Iterator[Fold]:
    """Leave one study out, and its pairs out of the other studies too."""
    for study, pairs in labels.tested.groupby("study"):
        keys, hits = pairs["key"].to_numpy(), pairs["hit"].to_numpy(bool)
        # Libraries pair genes with control loci too. Those are hidden, but are no test.
        fold = held_out(str(study), labels, genes, keys[hits], keys[~hits])
        if (fold := fold.subset(ends_among(fold.keys, genes) == 2)).is_testable():
            yield fold
