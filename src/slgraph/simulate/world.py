"""A made-up organism whose answers are known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from slgraph.core.arrays import Flags, Floats, Ints
from slgraph.core.organisms import ORGANISMS, Organism

MODULE_SIZE = 8
SYMBOLS = {"yeast": "YSIM{}", "human": "HSIM{}", "fly": "fsim{}", "worm": "wsim-{}"}
LOCAL_IDS = {"yeast": "S9{:08}", "human": "9{:06}", "fly": "FBgn9{:06}", "worm": "WBGene9{:07}"}
LOCI = {"yeast": "YZZ{:03}W", "human": "ENSG9{:010}", "fly": "CG9{:05}", "worm": "ZZ9.{}"}
ASPECTS = ("biological_process", "molecular_function", "cellular_component")


@dataclass(frozen=True)
class World:
    """Genes come in modules of eight, which share terms, a complex and an expression pattern.

    Modules 2k and 2k + 1 back each other up: every pair between them is lethal, and most are reported.
    The last tenth of the modules is essential, and the tenth before that is dispensable. Gene i of each
    organism is the ortholog of gene i of the others, apart from the last gene of each module.
    """

    name: str
    size: int = 400
    seed: int = 0

    @property
    def organism(self) -> Organism:
        return ORGANISMS[self.name]

    def rng(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, *f"{self.name} {purpose}".encode()])

    @cached_property
    def genes(self) -> pd.DataFrame:
        numbers, code = range(1, self.size + 1), list(SYMBOLS).index(self.name)
        local = [LOCAL_IDS[self.name].format(n) for n in numbers]
        return pd.DataFrame(
            {
                "id": [f"{self.organism.id_prefix}:{own}" for own in local],
                "local": local,
                "symbol": [SYMBOLS[self.name].format(n) for n in numbers],
                "alias": ["OLD" + SYMBOLS[self.name].format(n) for n in numbers],
                "locus": [LOCI[self.name].format(n) for n in numbers],
                "entrez": [str(900_000_000 + code * 1_000_000 + n) for n in numbers],
                "protein": [f"Q{code}{np.base_repr(n // 10, 36):0>3}{n % 10}" for n in numbers],
                "domain": [f"PF9{(n - 1) // 2:04}" for n in numbers],
                "module": np.arange(self.size) // MODULE_SIZE,
            }
        )

    @property
    def modules(self) -> int:
        return self.size // MODULE_SIZE

    @property
    def essential(self) -> Flags:
        return np.asarray(self.genes["module"] >= self.modules * 0.9)

    @property
    def conserved(self) -> Ints:
        return np.flatnonzero(np.arange(self.size) % MODULE_SIZE < MODULE_SIZE - 1)

    @property
    def drivers(self) -> Ints:
        return np.arange(0, int(self.size * 0.8), 2 * MODULE_SIZE)

    @cached_property
    def lethal(self) -> pd.DataFrame:
        """Every planted pair, as positions `a` and `b`, and whether it is `reported`."""
        within = np.arange(MODULE_SIZE)
        starts = np.arange(int(self.modules * 0.4)) * 2 * MODULE_SIZE
        a, b = (side.ravel() for side in np.broadcast_arrays(
            starts[:, None, None] + within[:, None], starts[:, None, None] + MODULE_SIZE + within
        ))  # fmt: skip
        rng = self.rng("lethal")
        return pd.DataFrame(
            {"a": a, "b": b, "reported": rng.random(len(a)) < 0.6, "year": rng.integers(2001, 2016, len(a))}
        )

    @cached_property
    def paralogs(self) -> pd.DataFrame:
        """Neighbouring genes. In a screen, the more alike are the more likely to be a `hit`."""
        rng, a = self.rng("paralogs"), np.arange(0, self.size, 2)
        identity = rng.uniform(0.2, 0.95, len(a))
        return pd.DataFrame({"a": a, "b": a + 1, "identity": identity, "hit": rng.random(len(a)) < identity**4})

    def links(self, purpose: str, within: float = 0.6, stray: float = 1.5) -> pd.DataFrame:
        """A network with the share `within` of each module's pairs, and `stray` random links per gene."""
        rng = self.rng(purpose)
        starts = np.arange(self.modules)[:, None] * MODULE_SIZE
        inner = np.array([(starts + side).ravel() for side in np.triu_indices(MODULE_SIZE, 1)])
        ends = np.hstack(
            [inner[:, rng.random(inner.shape[1]) < within], rng.integers(self.size, size=(2, int(stray * self.size)))]
        )
        return pd.DataFrame({"a": ends.min(axis=0), "b": ends.max(axis=0)}).query("a != b").drop_duplicates()

    def expression(self, samples: int) -> Floats:
        rng = self.rng("expression")
        patterns = rng.normal(size=(self.modules + 1, samples))
        return np.asarray(5 + patterns[self.genes["module"]] + rng.normal(size=(self.size, samples)) * 0.7)

    def panel(self, lines: int) -> tuple[Flags, Floats]:
        """Which lines have lost each gene, and gene effects. Losing a driver makes its paralog needed."""
        rng = self.rng("panel")
        lost = np.zeros((self.size, lines), bool)
        lost[self.drivers] = rng.random((len(self.drivers), lines)) < 0.2
        effects = rng.standard_t(6, (self.size, lines)) * 0.12 - self.essential[:, None]
        effects[self.drivers + 1] -= 0.6 * lost[self.drivers]
        return lost, effects

    def screen(self, modules: tuple[int, ...] = (2, 5, 7)) -> Floats:
        """Z-scores. The genes of these modules matter, though noise hides some of them."""
        return np.asarray(self.rng("screen").normal(size=self.size) - 3.5 * self.genes["module"].isin(modules))

    def at(self, column: str, positions: Ints | pd.Series) -> pd.Series:
        return pd.Series(self.genes[column].to_numpy()[positions], dtype="str")


def go_term(aspect: int, level: int, number: int = 0) -> str:
    """Each sub-ontology has a root (level 0), a term per two modules (1) and a term per module (2)."""
    return f"GO:9{aspect}{level}{number:04}"
