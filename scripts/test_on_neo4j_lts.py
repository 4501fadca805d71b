"""Run the tests through NEO4J_URI against Neo4j 5.26, the oldest release that slgraph supports.

python scripts/test_on_neo4j_lts.py [PYTEST ARGUMENTS]
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from slgraph.graph.server import LocalServer

NEWER_SETTINGS = ("fleet", "x_forward", "quiet_period")


class LongTermServer(LocalServer):
    main_class = "org.neo4j.server.CommunityEntryPoint"

    def configuration(self, bolt, http):
        settings = super().configuration(bolt, http)
        return {key: value for key, value in settings.items() if not any(part in key for part in NEWER_SETTINGS)}


with TemporaryDirectory() as folder:
    server = LongTermServer(Path(folder))
    server.jar_list = Path(folder, "jars.txt")
    server.jar_list.write_bytes(
        subprocess.check_output([sys.executable, Path(__file__).with_name("list_neo4j_jars.py"), "5.26.30"])
    )
    try:
        server.start()
        login = {"NEO4J_URI": server.uri, "NEO4J_PASSWORD": server.password}
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=os.environ | login))
    finally:
        server.stop()
