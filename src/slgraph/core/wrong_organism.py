"""Tell when a file's genes belong to another organism than the one it was given for."""

import re
from collections.abc import Iterable, Mapping

from slgraph.core.errors import InputError
from slgraph.core.names import Match, Resolver
from slgraph.core.organisms import ORGANISMS
from slgraph.core.progress import some

RODENT_CASE = re.compile(r"[A-Z][a-z][a-z0-9-]*|[A-Z]\d+[a-z][a-z0-9]*")
RODENT_ONLY = re.compile(r".*Rik\d?|Gm\d{3,}|Olfr\d+|Zfp\d+|Trp53.*|H2-.+|Vmn\dr\d+|ENSMUS[GPT]\d+(\.\d+)?")
ENOUGH_TO_JUDGE = 10


def refuse_wrong_organism(
    file: str, matches: Mapping[str, Match], own: Resolver, others: Iterable[Resolver], *, least: float = 0.5
) -> None:
    """Raise unless the names in `matches` can be taken for genes of `own`'s organism."""
    organism = own.organism.name
    names = [name for name in matches if name]
    unknown = [name for name in names if not matches[name].candidates]
    if not unknown or least == 0:
        return
    share = 1 - len(unknown) / len(names)
    looks_like = None
    # Case is forgiven, so most mouse symbols would pass for their human namesakes.
    if organism == "human" and any(map(RODENT_ONLY.fullmatch, unknown)):
        rodent = sum(bool(RODENT_CASE.fullmatch(name) or RODENT_ONLY.fullmatch(name)) for name in names)
        looks_like = "mouse" if rodent > len(names) / 2 else None
    if looks_like is None and share < 0.7:
        shares = _shares_elsewhere(names, organism, others)
        best = max(shares, key=lambda name: shares[name])
        looks_like = best if shares[best] >= max(share + 0.25, 0.5) else None
    if looks_like:
        raise InputError(
            f"{file} holds {looks_like} genes (such as {some(unknown[:3])}), not {organism} genes: "
            "give the right --organism, or convert the names to orthologs."
        )
    if share < least and len(names) >= ENOUGH_TO_JUDGE:
        raise InputError(
            f"Only {share:.0%} of the names in {file} are {organism} genes (not {some(unknown[:3])}): "
            "check the organism and the gene column, or first load a table that maps these ids to genes."
        )


def _shares_elsewhere(names: list[str], organism: str, others: Iterable[Resolver]) -> dict[str, float]:
    shares = {
        other.name: sum(bool(re.fullmatch(other.id_pattern, name, re.I)) for name in names) / len(names)
        for other in ORGANISMS.values()
        if other.name != organism
    }
    for resolver in others:
        found = sum(bool(match.candidates) for match in resolver.match_all(names).values()) / len(names)
        shares[resolver.organism.name] = max(found, shares.get(resolver.organism.name, 0))
    return shares
