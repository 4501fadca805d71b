"""Cancer genes, by cancer type."""

from difflib import get_close_matches

from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.progress import some
from slgraph.workflows.context import Context


def driver_genes(context: Context, organism: str, cancer_type: str | None = None) -> list[str]:
    drivers = context.edges("DRIVER_OF", organism, "drivers")
    if drivers.empty:
        raise MissingDataError("No cancer genes are loaded: add IntOGen's table (format intogen), or give a list.")
    types = drivers["target"].str.removeprefix("cancer:")
    if cancer_type and not (types == cancer_type.lower()).any():
        near = get_close_matches(cancer_type.lower(), types.unique(), 5, 0.4) or sorted(types.unique())
        raise InputError(f"No cancer type is called '{cancer_type}': the nearest are {some(near).upper()}.")
    return sorted((drivers[types == cancer_type.lower()] if cancer_type else drivers)["source"].unique())
