// Candidate SL partners of a gene, the best first, with what is known of each pair.
// :param {gene: "SMARCA4", organism: "human", top: 15}
MATCH (gene:Gene {symbol: $gene}) USING INDEX gene:Gene(symbol)
WHERE gene.organism = $organism
// Methods score on different scales, so one is shown: default, or else metasl, or else transfer.
CALL (gene) { MATCH (gene)-[p:PREDICTED_SL]->() RETURN min(p.method) AS method }
MATCH path = (gene)-[p:PREDICTED_SL {method: method}]->(partner)
WITH * ORDER BY p.rank LIMIT toInteger($top)
RETURN partner.symbol AS partner, p.score AS score, p.rank AS rank,
  CASE
    WHEN EXISTS { (gene)-[r:SYNTHETIC_LETHAL]-(partner) WHERE r.evidence IS NULL OR 'experimental' IN r.evidence }
      THEN 'reported'
    WHEN EXISTS { (gene)-[:TESTED_WITH {hit: true}]-(partner) } THEN 'hit in a screen'
    WHEN EXISTS { (gene)-[:SYNTHETIC_LETHAL]-(partner) } THEN 'only mentioned or predicted'
    WHEN EXISTS { (gene)-[:TESTED_WITH]-(partner) } THEN 'missed in a screen'
    ELSE 'novel'
  END AS known,
  method,
  [path] + COLLECT {
    MATCH (gene)-[r:SYNTHETIC_LETHAL|TESTED_WITH|DEPENDS_ON_WHEN_ALTERED]-(partner)
    WHERE coalesce(r.hit, true) AND (r.evidence IS NULL OR 'experimental' IN r.evidence)
    RETURN r ORDER BY type(r) LIMIT 1
  } AS picture
