# A Neo4j server for slgraph. See docs/database.md.
#   export NEO4J_PASSWORD=...  NEO4J_URI=bolt://127.0.0.1:7687
#   docker compose up --detach --wait
services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      - 127.0.0.1:7687:7687
      - 127.0.0.1:7474:7474
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"']
      interval: 10s
      timeout: 20s
      retries: 12
      start_period: 30s

volumes:
  graph:
