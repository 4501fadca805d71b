"""A Neo4j knowledge graph for choosing experiments.

    with slgraph.connect() as graph:
        slgraph.partners(graph, "SMARCA4", top=25)

Each name is imported when it is first used, so that `import slgraph` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from slgraph.core.errors import DatabaseError as DatabaseError
    from slgraph.core.errors import DownloadError as DownloadError
    from slgraph.core.errors import InputError as InputError
    from slgraph.core.errors import MissingDataError as MissingDataError
    from slgraph.core.errors import SlgraphError as SlgraphError
    from slgraph.graph.connection import Graph as Graph
    from slgraph.graph.connection import connect as connect
    from slgraph.workflows.database import db_start as db_start
    from slgraph.workflows.database import db_status as db_status
    from slgraph.workflows.database import db_stop as db_stop
    from slgraph.workflows.datasets import add as add
    from slgraph.workflows.datasets import formats as formats
    from slgraph.workflows.datasets import load as load
    from slgraph.workflows.datasets import recipe as recipe
    from slgraph.workflows.datasets import remove as remove
    from slgraph.workflows.demo import demo as demo
    from slgraph.workflows.lethality.evaluate import sl_evaluate as sl_evaluate
    from slgraph.workflows.lethality.partners import partners as partners
    from slgraph.workflows.lethality.predict import sl_predict as sl_predict
    from slgraph.workflows.lethality.predict import sl_score as sl_score
    from slgraph.workflows.lethality.transfer import sl_transfer as sl_transfer
    from slgraph.workflows.main_job import run as run
    from slgraph.workflows.resolve import resolve as resolve
    from slgraph.workflows.status import analyses as analyses
    from slgraph.workflows.status import dropped as dropped
    from slgraph.workflows.status import status as status

_MODULES = {
    "core.errors": "DatabaseError DownloadError InputError MissingDataError SlgraphError",
    "graph.connection": "Graph connect",
    "workflows.database": "db_start db_status db_stop",
    "workflows.datasets": "add formats load recipe remove",
    "workflows.demo": "demo",
    "workflows.lethality.evaluate": "sl_evaluate",
    "workflows.lethality.partners": "partners",
    "workflows.lethality.predict": "sl_predict sl_score",
    "workflows.lethality.transfer": "sl_transfer",
    "workflows.main_job": "run",
    "workflows.resolve": "resolve",
    "workflows.status": "analyses dropped status",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:  # a type checker would otherwise accept any name

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'slgraph' has no attribute {name!r}")
        return getattr(import_module(f"slgraph.{_HOMES[name]}"), name)
