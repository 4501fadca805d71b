"""The named queries. A file's first comment says what it does, and its `:param` line gives every parameter.

The last column, `picture`, holds the nodes and relationships that Browser draws and that an export saves.
"""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
STYLE_SHEET = FOLDER / "style.grass"
# These name where a query starts. Their values in a file are examples, and those of the others are defaults.
REQUIRED = ("gene", "other", "screen", "hits", "cancer_type")


@dataclass(frozen=True)
class NamedQuery:
    name: str
    description: str
    examples: dict[str, Any]
    text: str

    @property
    def defaults(self) -> dict[str, Any]:
        return {key: value for key, value in self.examples.items() if key not in REQUIRED}

    def with_values(self, values: dict[str, Any]) -> str:
        """The query alone, with literals for its parameters, as Browser's editor takes it."""
        body = "\n".join(line for line in self.text.splitlines() if not line.startswith("//"))
        return re.sub(r"\$(\w+)", lambda found: literal(values[found[1]]), body)


@cache
def named_queries() -> dict[str, NamedQuery]:
    queries = {}
    for file in sorted((FOLDER / "queries").glob("*.cypher")):
        text = file.read_text(encoding="utf-8")
        pairs = re.findall(r'(\w+): ("[^"]*"|[\d.]+)', text.partition("// :param ")[2].partition("\n")[0])
        examples = {key: json.loads(value) for key, value in pairs}
        queries[file.stem] = NamedQuery(file.stem, text.splitlines()[0].removeprefix("// "), examples, text)
    return queries


def literal(value: str | float) -> str:
    """JSON's strings are Cypher's too. But Cypher reads \\u0022 before it reads quotes, so no \\u may come about."""
    if not isinstance(value, str):
        return json.dumps(value)
    return " + ".join(json.dumps(part, ensure_ascii=False) for part in re.split(r"(?<=\\)(?=u)", value))


def style_rules() -> dict[str, dict[str, str]]:
    """The style sheet's properties by selector."""
    rules = re.findall(r"([\w.]+) \{(.*?)\n\}", STYLE_SHEET.read_text(encoding="utf-8"), re.DOTALL)
    return {selector: dict(re.findall(r'([\w-]+): "?([^";]*)"?;', body)) for selector, body in rules}
