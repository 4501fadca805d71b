"""Named Cypher queries, and the style sheet for Neo4j Browser."""
