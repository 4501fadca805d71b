"""Print the jars of a Neo4j Community release with their SHA-256 sums.

    python scripts/list_neo4j_jars.py 2026.08.1 > src/slgraph/graph/neo4j-jars.txt

Resolving takes a minute, so it is done once here and not on each user's machine.
"""

import sys

import jgo

BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"

version = sys.argv[1]
environment = jgo.build(f"org.neo4j:neo4j:{version}+org.neo4j.app:neo4j-server:{version}+{BROWSER}")
used = {jar.name for jar in environment.all_jars}
lines = set()
for jar in environment.lockfile.dependencies:
    file = "-".join(filter(None, (jar.artifactId, jar.version, jar.classifier))) + ".jar"
    if file in used:
        lines.add(f"{jar.groupId.replace('.', '/')}/{jar.artifactId}/{jar.version}/{file} {jar.sha256}")
if len(lines) != len(used):
    sys.exit(f"The lock file names {len(lines)} of {len(used)} jars.")
print("\n".join(sorted(lines)))
