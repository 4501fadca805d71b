"""The only code that talks to Neo4j: schema, reads, writes and the local server."""
