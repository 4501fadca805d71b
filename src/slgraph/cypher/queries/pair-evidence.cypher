// The evidence around a pair: its direct links, and the most specific things that both genes touch.
// :param {gene: "SMARCA4", other: "SMARCA2", organism: "human", top: 4}
MATCH (gene:Gene {symbol: $gene}) USING INDEX gene:Gene(symbol)
WHERE gene.organism = $organism
MATCH (other:Gene {symbol: $other}) USING INDEX other:Gene(symbol)
WHERE other.organism = $organism
CALL (gene, other) {
  MATCH path = (gene)-[r]-(other)
  WITH type(r) AS link, head(collect(path)) AS path
  RETURN link, null AS through, path
  UNION ALL
  MATCH path = (gene)-[a:MEMBER_OF|HAS_DOMAIN|ANNOTATED_TO|INTERACTS_WITH|SYNTHETIC_LETHAL]-(shared)
    -[b:MEMBER_OF|HAS_DOMAIN|ANNOTATED_TO|INTERACTS_WITH|SYNTHETIC_LETHAL]-(other)
  USING JOIN ON shared
  WHERE type(a) = type(b) AND (a.evidence IS NULL OR type(a) = 'ANNOTATED_TO'
    OR 'experimental' IN a.evidence AND 'experimental' IN b.evidence)
  WITH type(a) AS link, shared, head(collect(path)) AS path
  // The fewer links a shared node has, the more it says. $top of each kind are shown.
  ORDER BY COUNT { (shared)--() }, shared.name
  WITH link, collect([shared.name, path])[..toInteger($top)] AS best
  UNWIND best AS one
  RETURN link, one[0] AS through, one[1] AS path
}
RETURN link, through, path AS picture ORDER BY through IS NOT NULL, link
