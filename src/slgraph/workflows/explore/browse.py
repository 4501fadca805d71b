"""Open Neo4j Browser on the graph."""

import shutil
import webbrowser
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from slgraph.core.folders import home_folder
from slgraph.cypher.library import STYLE_SHEET, named_queries
from slgraph.graph.connection import Graph
from slgraph.workflows.context import pull
from slgraph.workflows.explore.query import bind, find_query

# Every gene has these, so there is something to see in any graph.
OVERVIEW = "MATCH (entry:Dataset|Run) RETURN entry.name AS name, labels(entry) AS kind, entry.relationships AS links"


def browse(
    graph: Graph, gene: str | None = None, *, organism: str | None = None, query: str | None = None,
    parameters: Mapping[str, Any] | None = None, url: str | None = None, open: bool = True,
) -> dict[str, str]:  # fmt: skip
    """Open Browser with a gene's partners, or another named `query`, ready in its editor. Say how to log in.

    `url` is Browser's address for a server that slgraph does not run; by default port 7474 of its host.
    """
    given = {key: value for key, value in {"gene": gene, "organism": organism}.items() if value}
    given |= parameters or {}
    named = find_query(query or "partners")
    text = query or OVERVIEW
    if named and (gene or query):
        text = named.with_values(pull(graph, lambda context: bind(context, named, given)))
    server = urlsplit(graph.uri)
    secure, host = "+s" in server.scheme, server.netloc.removesuffix(f":{server.port}")
    usual_page = f"https://{host}:7473/browser/" if secure else f"http://{host}:7474/browser/"
    page = graph.server.browser_url if graph.server else url or usual_page
    fields = {"dbms": f"{server.scheme}://{quote(graph.username, safe='')}@{server.netloc}", "cmd": "edit", "arg": text}
    if graph.database and graph.database != "neo4j":
        fields["db"] = graph.database
    address = f"{page}?{urlencode(fields, quote_via=quote)}"
    folder = _write_files((graph.server.home if graph.server else home_folder()) / "browser")
    if open:
        webbrowser.open(address)
    return {
        "browser": address,
        "username": graph.username,
        "password": f"in the file {graph.server.password_file}" if graph.server else "that of NEO4J_PASSWORD",
        "favourites": f"drag {folder / 'favourites.zip'} into Browser",
        "style": "set when you log in" if graph.server else f"drag {folder / STYLE_SHEET.name} into Browser",
    }


def _write_files(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(STYLE_SHEET, folder / STYLE_SHEET.name)
    with zipfile.ZipFile(folder / "favourites.zip", "w") as archive:
        for own in named_queries().values():
            # Browser names a favourite after its first comment.
            archive.writestr(f"slgraph/{own.name}.cypher", f"// {own.name}\n{own.text}")
    return folder
