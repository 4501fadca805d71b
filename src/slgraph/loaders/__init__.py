"""Files to tidy tables: a module per source, recipes and downloads. No Neo4j."""
