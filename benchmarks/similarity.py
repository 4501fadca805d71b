"""GO similarity of all pairs of yeast genes, against go3."""

import gzip
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import go3
import numpy as np

from benchmarks.common import DATA, faster, real_graph, timed
from slgraph.algorithms.blocks import grid
from slgraph.algorithms.similarity.go import wang_similarity
from slgraph.core.arrays import batches, row_sizes
from slgraph.core.parallel import parallel_map
from slgraph.workflows.context import pull
from slgraph.workflows.ontology import pull_annotations, pull_ontology

ASPECT = "biological_process"


def go_similarity():
    ontology, terms = pull(real_graph(), pull_ontology)
    annotations = pull(real_graph(), lambda context: pull_annotations(context, "yeast", terms))
    in_aspect = annotations[:, ontology.aspects == ASPECT]
    genes, ids = np.flatnonzero(row_sizes(in_aspect)), terms["id"].to_numpy()[ontology.aspects == ASPECT]

    def all_pairs(genes):
        block = wang_similarity(ontology, annotations, ASPECT)
        strips = [(genes[strip], genes[strip.start :]) for strip in batches(len(genes), 128)]
        return list(parallel_map(lambda block, strip: block(*grid(*strip)), block, strips, "All pairs"))

    all_pairs(genes[:10])  # compiles
    ours = timed(all_pairs, genes)[0]
    with TemporaryDirectory() as folder:
        obo, gaf = Path(folder, "go.obo"), Path(folder, "yeast.gaf")
        obo.write_bytes(gzip.decompress((DATA / "ontology/go-basic_2021-12-15.obo.gz").read_bytes()))
        row = "SGD\tG{0}\tG{0}\t\t{1}\tPMID:1\tIDA\t\tP\t\t\tprotein\ttaxon:559292\t20200101\tSGD\t\t\n"
        gaf.write_text("".join(row.format(gene, ids[term]) for gene, term in zip(*in_aspect.nonzero(), strict=True)))
        go3.set_num_threads(os.cpu_count())
        go3.load_go_terms(str(obo))
        counter = go3.build_term_counter(go3.load_gaf(str(gaf)))
    theirs = timed(go3.gene_distance_matrix, [f"G{gene}" for gene in genes], "BP", "wang", "bma", counter)[0]
    yield faster(f"Wang similarity, all pairs of {len(genes):,} yeast genes", ours, "go3", theirs, 100)


MEASURES = [go_similarity]
