"""The list of pair features. Predicting, scoring, evaluating and explaining all compute them from here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from slgraph.algorithms.blocks import Block, dense_product, greater, lesser, lookup, product
from slgraph.algorithms.lethality import fitness, known_pairs
from slgraph.algorithms.lethality.evidence import Evidence
from slgraph.algorithms.lethality.labels import Labels
from slgraph.algorithms.ontology import ASPECTS
from slgraph.algorithms.similarity.fs_weight import fs_weight
from slgraph.algorithms.similarity.go import wang_similarity
from slgraph.core.arrays import Floats, Ints, row_sizes

# MetaSL's 17 are the first two groups. Only the last reads labels.
Group = Literal["similarity", "lethality", "further", "labels"]
METASL_GROUPS = ("similarity", "lethality")


@dataclass(frozen=True)
class Inputs:
    evidence: Evidence
    # The only genes that will be asked about, which spares preparing the rest.
    genes: Ints
    known: known_pairs.KnownPairs | None = None

    @property
    def pairs(self) -> known_pairs.KnownPairs:
        if self.known is None:
            raise ValueError("this feature reads labels, and none were given")
        return self.known


@dataclass(frozen=True)
class Feature:
    name: str
    words: str
    group: Group
    needs: tuple[str, ...]
    prepare: Callable[[Inputs], Block]


def _go(aspect: str) -> Callable[[Inputs], Block]:
    def prepare(inputs: Inputs) -> Block:
        evidence, asked = inputs.evidence, np.zeros(inputs.evidence.size, np.float32)
        asked[inputs.genes] = 1
        annotations = sparse.csr_array(sparse.diags_array(asked) @ evidence.annotations)
        annotations.eliminate_zeros()
        return wang_similarity(evidence.ontology, annotations, aspect)  # type: ignore[arg-type]

    return prepare


def _together(source: str) -> Callable[[Inputs], Block]:
    def prepare(inputs: Inputs) -> Block:
        shared = product(getattr(inputs.evidence, source))
        return lambda a, b: np.minimum(shared(a, b), 1)

    return prepare


def _linked_domains(inputs: Inputs) -> Block:
    domains, bound = inputs.evidence.domains, inputs.evidence.domain_pairs
    same = sparse.eye_array(domains.shape[1], dtype=bool)
    return product(domains @ (same + bound.astype(bool) if bound.nnz else same).astype(np.float32), domains)


def _per_gene(
    name: str, words: str, group: Group, need: str, values: Callable[[Inputs], Floats | Ints]
) -> list[Feature]:
    """A gene's own number enters as the greater and the lesser of the pair, so order cannot matter."""
    return [
        Feature(f"{name}_max", f"{words}, the greater", group, (need,), lambda i: greater(values(i))),
        Feature(f"{name}_min", f"{words}, the lesser", group, (need,), lambda i: lesser(values(i))),
    ]


def _count(name: str, words: str, group: Group, source: str) -> list[Feature]:
    return _per_gene(name, words, group, source, lambda i: row_sizes(getattr(i.evidence, source)))


def _percentile(name: str, words: str) -> list[Feature]:
    return _per_gene(name, words, "further", name, lambda i: fitness.percentiles(i.evidence, name))


def _cosine(source: str, words: str) -> Feature:
    return Feature(f"{source}_cosine", words, "further", (source,), lambda i: product(i.evidence.profiles[source]))


def _looked_up(name: str, words: str, group: Group, source: str) -> Feature:
    return Feature(name, words, group, (source,), lambda i: lookup(getattr(i.evidence, source)))


def _correlation(name: str, words: str, group: Group, source: str) -> Feature:
    return Feature(name, words, group, (source,), lambda i: dense_product(getattr(i.evidence, source)))


def _through(source: str, words: str) -> list[Feature]:
    """Known pairs seen through one kind of similarity between genes."""
    need = (source.replace("profiles", "annotations|physical|pathways|complexes|domains|coessential"),)
    features: dict[str, tuple[str, Callable[[Inputs], Block]]] = {
        "sl_like_newer": (
            "the less known gene's {} are SL with the other gene",
            lambda i: i.pairs.of_similar(source, newer=True),
        ),
        "sl_like_older": (
            "the better known gene's {} are SL with the other gene",
            lambda i: i.pairs.of_similar(source, newer=False),
        ),
        "sl_between": ("SL pairs between the two genes' {}", lambda i: i.pairs.between_similar(source)),
        "sl_near_newer": (
            "SL partners of the less known gene's {}",
            lambda i: i.pairs.of_gene(i.pairs.degree_of_similar(source), newer=True),
        ),
        "sl_near_older": (
            "SL partners of the better known gene's {}",
            lambda i: i.pairs.of_gene(i.pairs.degree_of_similar(source), newer=False),
        ),
    }
    return [
        Feature(f"{name}_{source}", text.format(words), "labels", need, prepare)
        for name, (text, prepare) in features.items()
    ]


def _of_newer(name: str, words: str, source: str) -> Feature:
    def prepare(inputs: Inputs) -> Block:
        return inputs.pairs.of_gene(row_sizes(getattr(inputs.evidence, source)), newer=True)

    return Feature(f"{name}_newer", f"{words} of the less known gene", "labels", (source,), prepare)


FEATURES = [
    *(
        Feature(
            f"go_{aspect}", f"GO similarity in {aspect.replace('_', ' ')}", "similarity", ("annotations",), _go(aspect)
        )
        for aspect in ASPECTS
    ),
    Feature(
        "fs_weight",
        "shared interactors (FS-weight)",
        "similarity",
        ("physical",),
        lambda i: fs_weight(i.evidence.physical),
    ),
    _looked_up("purification_score", "co-purification score", "similarity", "purification"),
    Feature("co_complex", "in one curated complex", "similarity", ("complexes",), _together("complexes")),
    Feature(
        "co_complex_predicted",
        "in one predicted complex",
        "similarity",
        ("physical",),
        _together("predicted_complexes"),
    ),
    Feature("co_pathway", "in one pathway", "similarity", ("pathways",), _together("pathways")),
    _correlation("co_expression", "correlation of expression", "similarity", "expression"),
    _looked_up("paralog", "paralogs", "similarity", "paralogs"),
    Feature("linked_domains", "common or interacting domains", "similarity", ("domains",), _linked_domains),
    *_count("degree", "number of interactors", "lethality", "physical"),
    *_count("paralogs", "number of paralogs", "lethality", "paralogs"),
    *_count("domains", "number of domains", "lethality", "domains"),
    _cosine("annotations", "shared specific GO terms"),
    _cosine("physical", "shared specific interactors"),
    _cosine("pathways", "shared specific pathways"),
    _cosine("domains", "shared specific domains"),
    _cosine("coessential", "shared co-essential modules"),
    _correlation("co_essentiality", "correlation of gene effects across cell lines", "further", "gene_effect"),
    _looked_up("identity", "sequence identity", "further", "identity"),
    _looked_up("conserved", "an SL pair among their yeast orthologs", "further", "conserved"),
    *_count("go_terms", "number of GO terms", "further", "annotations"),
    *_count("pathways", "number of pathways", "further", "pathways"),
    *_percentile("loeuf", "tolerance of loss in people (percentile)"),
    *_per_gene(
        "expressed",
        "expression in cell lines (percentile)",
        "further",
        fitness.EXPRESSION,
        lambda i: fitness.expressed(i.evidence),
    ),
    *_per_gene(
        "dependency",
        "strength of the gene effect (percentile)",
        "further",
        fitness.EFFECT,
        lambda i: fitness.dependency(i.evidence),
    ),
    *_per_gene(
        "spread",
        "spread of the gene effect over lines (percentile)",
        "further",
        fitness.SPREAD,
        lambda i: fitness.spread(i.evidence),
    ),
    *_per_gene(
        "context",
        "essentiality of related genes (percentile)",
        "further",
        fitness.ESSENTIALITY,
        lambda i: fitness.context(i.evidence),
    ),
    Feature("sl_degree_max", "known SL partners, the greater", "labels", (), lambda i: i.pairs.degree(greater)),
    Feature("sl_degree_min", "known SL partners, the lesser", "labels", (), lambda i: i.pairs.degree(lesser)),
    Feature("sl_even_kernel", "shared SL partners", "labels", (), lambda i: i.pairs.even_kernel()),
    Feature("sl_odd_kernel", "SL pairs among their SL partners", "labels", (), lambda i: i.pairs.odd_kernel()),
    Feature("genetic_cosine", "shared negative genetic interactions", "labels", (), lambda i: i.pairs.genetic_cosine()),
    Feature(
        "genetic_paths",
        "genetic interactors of one resemble those of the other's partners",
        "labels",
        (),
        lambda i: i.pairs.genetic_paths(),
    ),
    _of_newer("degree", "interactors", "physical"),
    _of_newer("go_terms", "GO terms", "annotations"),
    *_through("annotations", "nearest genes in GO"),
    *_through("physical", "nearest genes by interactors"),
    *_through("domains", "nearest genes by domains"),
    *_through("expression", "co-expressed genes"),
    *_through("profiles", "nearest genes overall"),
]
BY_NAME = {feature.name: feature for feature in FEATURES}


def available(evidence: Evidence, groups: Sequence[str] | None = None) -> list[str]:
    """The names of the features, in these groups, whose inputs are loaded."""
    wanted = (feature for feature in FEATURES if groups is None or feature.group in groups)
    return [feature.name for feature in wanted if all(map(evidence.has, feature.needs))]


class FeatureSet:
    """Prepared features. Those that read labels see only the labels given to `with_labels`."""

    def __init__(self, evidence: Evidence, names: Sequence[str], genes: Ints | None = None) -> None:
        self.evidence, self.names = evidence, list(names)
        self._genes = evidence.candidates if genes is None else genes
        inputs = Inputs(evidence, self._genes)
        self._blocks = {name: BY_NAME[name].prepare(inputs) for name in names if BY_NAME[name].group != "labels"}

    def with_labels(self, labels: Labels) -> "FeatureSet":
        inputs = Inputs(self.evidence, self._genes, known_pairs.KnownPairs(self.evidence, labels))
        labelled = FeatureSet(self.evidence, [], self._genes)
        labelled.names = self.names
        labelled._blocks = self._blocks | {
            name: BY_NAME[name].prepare(inputs) for name in self.names if BY_NAME[name].group == "labels"
        }
        return labelled

    def values(self, a: Ints, b: Ints, names: Sequence[str] | None = None) -> Floats:
        """A row per feature and a column per pair, for a list or a grid of pairs with a < b."""
        names = self.names if names is None else names
        shape = np.broadcast_shapes(a.shape, b.shape)
        out = np.empty((len(names), *shape), np.float32)
        for row, name in zip(out, names, strict=True):
            row[...] = self._blocks[name](a, b)
        return out.reshape(len(names), int(np.prod(shape)))
