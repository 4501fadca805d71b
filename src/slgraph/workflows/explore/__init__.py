"""Look around the graph: queries, Neo4j Browser, exports and reports."""
