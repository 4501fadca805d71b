"""A Neo4j knowledge graph for choosing experiments.

    with slgraph.connect() as graph:
        slgraph.partners(graph, "SMARCA4", top=25)

Each name is imported when it is first used, so that `import slgraph` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from slgraph.core.cluster import cluster as cluster
    from slgraph.core.errors import ClusterError as ClusterError
    from slgraph.core.errors import DatabaseError as DatabaseError
    from slgraph.core.errors import DownloadError as DownloadError
    from slgraph.core.errors import InputError as InputError
    from slgraph.core.errors import MissingDataError as MissingDataError
    from slgraph.core.errors import SlgraphError as SlgraphError
    from slgraph.graph.connection import Graph as Graph
    from slgraph.graph.connection import connect as connect
    from slgraph.workflows.database import db_backup as db_backup
    from slgraph.workflows.database import db_restore as db_restore
    from slgraph.workflows.database import db_start as db_start
    from slgraph.workflows.database import db_status as db_status
    from slgraph.workflows.database import db_stop as db_stop
    from slgraph.workflows.datasets import add as add
    from slgraph.workflows.datasets import formats as formats
    from slgraph.workflows.datasets import load as load
    from slgraph.workflows.datasets import recipe as recipe
    from slgraph.workflows.datasets import remove as remove
    from slgraph.workflows.demo import demo as demo
    from slgraph.workflows.design.choose import sl_design as sl_design
    from slgraph.workflows.design.validate import sl_validate as sl_validate
    from slgraph.workflows.explore.browse import browse as browse
    from slgraph.workflows.explore.export import export as export
    from slgraph.workflows.explore.query import queries as queries
    from slgraph.workflows.explore.query import query as query
    from slgraph.workflows.explore.query import query_text as query_text
    from slgraph.workflows.lethality.evaluate import sl_evaluate as sl_evaluate
    from slgraph.workflows.lethality.evaluate import sl_importance as sl_importance
    from slgraph.workflows.lethality.explain import explain as explain
    from slgraph.workflows.lethality.partners import partners as partners
    from slgraph.workflows.lethality.predict import sl_predict as sl_predict
    from slgraph.workflows.lethality.predict import sl_score as sl_score
    from slgraph.workflows.lethality.transfer import sl_transfer as sl_transfer
    from slgraph.workflows.main_job import run as run
    from slgraph.workflows.modules.checks import modules_agreement as modules_agreement
    from slgraph.workflows.modules.checks import modules_conservation as modules_conservation
    from slgraph.workflows.modules.checks import modules_evaluate as modules_evaluate
    from slgraph.workflows.modules.find import modules as modules
    from slgraph.workflows.modules.on_networks import modules_extend as modules_extend
    from slgraph.workflows.modules.on_networks import modules_pairs as modules_pairs
    from slgraph.workflows.panel.run import sl_panel as sl_panel
    from slgraph.workflows.reporting.report import report as report
    from slgraph.workflows.resolve import resolve as resolve
    from slgraph.workflows.screens.compare import screen_compare as screen_compare
    from slgraph.workflows.screens.rescore import screen_rescore as screen_rescore
    from slgraph.workflows.screens.screen import screen_add as screen_add
    from slgraph.workflows.screens.subnetwork import screen_subnetwork as screen_subnetwork
    from slgraph.workflows.screens.thesis import screen_connectivity as screen_connectivity
    from slgraph.workflows.screens.thesis import screen_nephe as screen_nephe
    from slgraph.workflows.screens.thesis import screen_robustness as screen_robustness
    from slgraph.workflows.screens.thesis import screen_test as screen_test
    from slgraph.workflows.status import analyses as analyses
    from slgraph.workflows.status import dropped as dropped
    from slgraph.workflows.status import status as status

_MODULES = {
    "core.cluster": "cluster",
    "core.errors": "ClusterError DatabaseError DownloadError InputError MissingDataError SlgraphError",
    "graph.connection": "Graph connect",
    "workflows.database": "db_backup db_restore db_start db_status db_stop",
    "workflows.datasets": "add formats load recipe remove",
    "workflows.demo": "demo",
    "workflows.design.choose": "sl_design",
    "workflows.design.validate": "sl_validate",
    "workflows.explore.browse": "browse",
    "workflows.explore.export": "export",
    "workflows.explore.query": "queries query query_text",
    "workflows.lethality.evaluate": "sl_evaluate sl_importance",
    "workflows.lethality.explain": "explain",
    "workflows.lethality.partners": "partners",
    "workflows.lethality.predict": "sl_predict sl_score",
    "workflows.lethality.transfer": "sl_transfer",
    "workflows.main_job": "run",
    "workflows.modules.checks": "modules_agreement modules_conservation modules_evaluate",
    "workflows.modules.find": "modules",
    "workflows.modules.on_networks": "modules_extend modules_pairs",
    "workflows.panel.run": "sl_panel",
    "workflows.reporting.report": "report",
    "workflows.resolve": "resolve",
    "workflows.screens.compare": "screen_compare",
    "workflows.screens.rescore": "screen_rescore",
    "workflows.screens.screen": "screen_add",
    "workflows.screens.subnetwork": "screen_subnetwork",
    "workflows.screens.thesis": "screen_connectivity screen_nephe screen_robustness screen_test",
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
