"""Read the local graph with py2neo: python docs/py2neo_example.py SMARCA4"""

import sys
from pathlib import Path

import py2neo

import slgraph

server = slgraph.db_start()
graph = py2neo.Graph(server["uri"], auth=(server["username"], Path(server["password file"]).read_text().strip()))
rows = graph.run(slgraph.query_text("partners"), gene=sys.argv[1], organism="human", top=10)
print(rows.to_data_frame()[["partner", "score", "known"]])
