"""Arrays and tables in, tables out. No files, no Neo4j, no printing."""
