"""Pull a subgraph, compute, write back. These functions are the Python API."""
