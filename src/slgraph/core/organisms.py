"""The organisms that slgraph knows without being told."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Organism:
    name: str
    taxa: tuple[str, ...] = ()
    species: str = ""
    id_prefix: str = "NCBIGene"
    # True where two genes can differ by letter case alone, as dl and Dl do in the fly.
    case_matters: bool = False
    # What this organism's ids look like, to name it when its file is given for another.
    id_pattern: str = ""


ORGANISMS = {
    organism.name: organism
    for organism in (
        Organism(
            "yeast", ("559292", "4932"), "Saccharomyces cerevisiae", "SGD",
            id_pattern=r"Y[A-P][LR]\d{3}[WC](-[A-Z])?|(SGD:)?S\d{9}",
        ),
        Organism("human", ("9606",), "Homo sapiens", "HGNC", id_pattern=r"ENS[GP]\d{11}(\.\d+)?|HGNC:\d+"),
        Organism("fly", ("7227",), "Drosophila melanogaster", "FB", True, r"(FB:)?FB(gn|pp)\d{7}|CG\d{4,5}"),
        Organism("worm", ("6239",), "Caenorhabditis elegans", "WB", id_pattern=r"(WB:)?WBGene\d{8}"),
    )
}  # fmt: skip

# Stands for the organism of a dataset that serves all of them, such as the ontology.
ANY_ORGANISM = "all"
