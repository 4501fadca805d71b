"""A recipe is a TOML list of sources."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from slgraph.core.errors import InputError
from slgraph.core.organisms import ANY_ORGANISM, Organism
from slgraph.loaders.files import plain_name
from slgraph.loaders.formats import STAGES, find_format, prepare
from slgraph.loaders.tables import read_text

BUILT_IN = Path(__file__).with_name("recipes")


@dataclass(frozen=True)
class Source:
    """One dataset. `path` is where its file is, or where a user may put it instead of downloading `url`."""

    name: str
    format: str
    organism: str
    path: Path
    url: str = ""
    version: str = ""
    licence: str = ""
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    """`organism` is the one that `run` predicts for. `sources` are in the order of loading."""

    organism: str
    sources: list[Source]
    declared: dict[str, Organism]


def recipe_path(recipe: str | Path) -> Path:
    built_in = BUILT_IN / f"{recipe}.toml"
    if str(recipe).isalpha() and built_in.exists():
        return built_in
    if not Path(recipe).is_file():
        names = ", ".join(sorted(path.stem for path in BUILT_IN.glob("*.toml")))
        raise InputError(f"There is no recipe {recipe}: give a TOML file, or one of {names}.")
    return Path(recipe)


def read_recipe(recipe: str | Path, data: Path | None = None) -> Recipe:
    """Paths are relative to `data`, or else to the recipe file's folder; for a built-in, ./slgraph-data."""
    path = recipe_path(recipe)
    folder = data or (Path("slgraph-data") if path.parent == BUILT_IN else path.parent)
    try:
        content = tomllib.loads(read_text(path))
        if unknown := content.keys() - {"organism", "organisms", "source"}:
            raise InputError(f"{path} has the unknown key '{min(unknown)}': sources go under [[source]].")
        organism = str(content.get("organism", ""))
        declared = {name: _organism(name, **table) for name, table in content.get("organisms", {}).items()}
        sources = [_source(folder, **({"organism": organism} | table)) for table in content.get("source", [])]
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    except (TypeError, AttributeError) as error:
        raise InputError(f"{path} is not laid out as a recipe: compare it with `slgraph recipe yeast`.") from error
    if not sources:
        raise InputError(f"{path} lists no sources: add a [[source]] table for each file.")
    names = [source.name for source in sources]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two sources in {path} are called {repeated[0]}: give one another name.")
    sources.sort(key=lambda source: STAGES.index(find_format(source.format).stage))
    return Recipe(organism or sources[-1].organism, sources, declared)


def make_source(
    format: str, path: Path, organism: str | None, name: str | None, options: dict[str, Any], **origin: str
) -> Source:
    prepare(format, options)
    if find_format(format).stage == "shared":
        organism = ANY_ORGANISM
    if not organism:
        raise InputError(f"Which organism is {path.name} about? Give it with --organism, or in the recipe.")
    return Source(name or plain_name(path), format, organism, path, options=options, **origin)


def _source(
    folder: Path, /, *, format: str, organism: str, path: str = "", url: str = "", name: str = "",
    version: str = "", licence: str = "", **options: Any,
) -> Source:  # fmt: skip
    file = path or unquote(urlsplit(url).path.rpartition("/")[2])
    if not file:
        raise InputError(f"A source of the format {format} has neither a path nor a url: add one.")
    origin = {"url": url, "version": str(version), "licence": str(licence)}
    return make_source(format, folder / Path(file).expanduser(), organism, str(name), options, **origin)


def _organism(
    name: str, *, taxa: list[int], species: str = "", id_prefix: str = "NCBIGene", case_matters: bool = False
) -> Organism:
    if not name.replace("_", "").isalnum() or not id_prefix.isalnum():
        raise InputError(f"The organism '{name}' needs a name and an id_prefix of letters and digits only.")
    return Organism(name, tuple(map(str, taxa)), species, id_prefix, case_matters)
