from slgraph.cli.common import group
app = group("x")
top_level = group("")
