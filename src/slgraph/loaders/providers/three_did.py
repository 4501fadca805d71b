"""3did's flat file of interacting Pfam domains."""

import re

import pandas as pd

from slgraph.core.errors import InputError
from slgraph.loaders.load import Load
from slgraph.loaders.relations import add_domain_pairs


def read(load: Load) -> None:
    pairs = {}
    for number, line in enumerate(load.lines(), 1):
        if line.startswith("#=ID"):
            pairs[number] = re.findall(r"(PF\d+)[.\d]*@Pfam", line)
            if len(pairs[number]) != 2:
                raise InputError(f"{load.path}, line {number}: two Pfam accessions expected; check the file.")
    load.ledger.rows += len(pairs)
    add_domain_pairs(load, pd.DataFrame(list(pairs.values()), index=list(pairs), columns=["a", "b"], dtype="str"))
