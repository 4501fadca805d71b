"""Find a screen or a stored result by the name that a user gives it."""

from difflib import get_close_matches
from pathlib import Path

from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.progress import some
from slgraph.graph.entries import Entry
from slgraph.workflows.context import Context


def screen_entry(context: Context, name: str) -> Entry:
    screens = {entry.name: entry for entry in context.everywhere("screens")}
    if name not in screens:
        near = get_close_matches(name, screens, cutoff=0.4) or list(screens)
        cure = f"the nearest names are {some(near)}" if near else "load one with `slgraph screen add`"
        raise InputError(f"No screen is called '{name}': {cure}.")
    return screens[name]


def modules_run(context: Context, hits: str, organism: str | None) -> Entry:
    """By the run's name, or by that of its hits or their file. The latest, if several organisms have one."""
    runs = [run for run in context.everywhere("module runs") if organism in (None, run["organism"])]
    for run in runs:
        if run.name == hits or run["hits"] in (hits, Path(hits).stem):
            return run
    others = f" There are runs for {some(run['hits'] for run in runs)}." if runs else ""
    raise MissingDataError(f"No modules are stored for '{hits}': find them with `slgraph modules`.{others}")
