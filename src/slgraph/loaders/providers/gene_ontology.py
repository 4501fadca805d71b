"""The Gene Ontology in OBO, and annotations in GAF 2.1 or 2.2."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.organisms import ANY_ORGANISM
from slgraph.loaders.load import Load
from slgraph.loaders.relations import add_annotations
from slgraph.loaders.streams import Dialect

Stanza = defaultdict[str, list[str]]
GAF_COLUMNS = {"id": 2, "symbol": 3, "qualifier": 4, "term": 5, "evidence": 7, "type": 12, "taxon": 13}


def read_obo(load: Load) -> None:
    """Terms with their is_a and part_of parents. Retired ids ride on the term that stands for them."""
    stanzas = dict(_terms(load))
    load.ledger.rows += len(stanzas)
    live = {term["id"][0]: term for term in stanzas.values() if term["is_obsolete"] != ["true"]}
    successors = {old: term["id"][0] for term in stanzas.values() for old in term["alt_id"]}
    successors |= {t["id"][0]: t["replaced_by"][0] for t in stanzas.values() if t["replaced_by"]}
    retired = {old: _follow(old, successors, live) for old in successors if old not in live}
    obsolete = {line: t["id"][0] for line, t in stanzas.items() if t["id"][0] not in live}
    dead = pd.Series({line: term for line, term in obsolete.items() if not retired.get(term)}, dtype="str")
    load.ledger.drop(dead, "obsolete with no replacement")
    load.details["obsolete_terms"] = "|".join(sorted({*dead, *(old for old, new in retired.items() if not new)}))

    ids = pd.Series(list(live), dtype="str")
    names, aspects = (["".join(term[tag][:1]) for term in live.values()] for tag in ("name", "namespace"))
    load.declare("GOTerm", ids, name=names, aspect=aspects)
    load.describe("ontology", pd.DataFrame({"source": ids, "aspect": aspects}), "aspect", about=ANY_ORGANISM)
    old_ids = pd.DataFrame([(new, old) for old, new in retired.items() if new], columns=["source", "ids"])
    load.describe("ontology", old_ids, "ids", about=ANY_ORGANISM)
    for kind, tag in (("IS_A", "is_a"), ("PART_OF", "part_of")):
        links = [(child, parent) for child, term in live.items() for parent in term[tag] if parent in live]
        load.add("ontology", kind, pd.DataFrame(links, columns=["source", "target"]), about=ANY_ORGANISM)


def read_gaf(load: Load) -> None:
    for rows in load.stream(GAF_COLUMNS, Dialect(comments=("!",), width=15)):
        # A second taxon is that of the other organism in an interaction.
        rows = load.own_species(rows.assign(taxon=rows["taxon"].str.extract(r"(\d+)")[0].fillna("")), "taxon")
        rows = load.keep(rows, ~rows["type"].str.contains("complex"), "on complexes, not genes", "id")
        add_annotations(load, rows, "id", "symbol")


def _terms(load: Load) -> Iterator[tuple[int, Stanza]]:
    stanzas: dict[int, Stanza] = {}
    stanza: Stanza | None = None
    for number, line in enumerate(load.lines(), 1):
        tag, colon, value = line.strip().partition(":")
        if tag.startswith("["):
            stanza = stanzas.setdefault(number, defaultdict(list)) if tag == "[Term]" else None
        elif tag == "data-version" and not stanzas:
            load.details["version"] = value.strip()
        elif stanza is None or not tag or tag.startswith("!"):
            continue
        elif not colon:
            raise InputError(f"{load.path}, line {number}: '{tag[:40]}' is not 'tag: value'; check the file.")
        elif tag == "name":
            stanza[tag].append(value.strip())
        elif tag in ("id", "namespace", "is_a", "alt_id", "is_obsolete", "replaced_by"):
            stanza[tag] += value.split()[:1]
        elif tag == "relationship" and (words := value.split())[:1] == ["part_of"]:
            stanza["part_of"] += words[1:2]
    for number, term in stanzas.items():
        if not term["id"]:
            raise InputError(f"{load.path}, line {number}: this term has no id; check the file.")
        yield number, term


def _follow(term: str, successors: dict[str, str], live: dict[str, Stanza]) -> str:
    seen = set()
    while term not in live and term in successors and term not in seen:
        seen.add(term)
        term = successors[term]
    return term if term in live else ""
