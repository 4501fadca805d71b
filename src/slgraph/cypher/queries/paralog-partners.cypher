// A gene's paralogs, with their identity, their score where one is stored, and what is known.
// :param {gene: "SMARCA4", organism: "human", top: 15}
MATCH (gene:Gene {symbol: $gene}) USING INDEX gene:Gene(symbol)
WHERE gene.organism = $organism
MATCH (gene)-[paralog:PARALOG_OF]-(partner)
WITH gene, partner, max(paralog.identity) AS identity, head(collect(paralog)) AS paralog
OPTIONAL MATCH (gene)-[p:PREDICTED_SL|SCORED_WITH {method: 'default'}]->(partner)
WITH * ORDER BY coalesce(p.score, 0) DESC, coalesce(identity, 0) DESC, partner.symbol LIMIT toInteger($top)
RETURN partner.symbol AS partner, identity, p.score AS score,
  CASE
    WHEN EXISTS { (gene)-[r:SYNTHETIC_LETHAL]-(partner) WHERE r.evidence IS NULL OR 'experimental' IN r.evidence }
      THEN 'reported'
    WHEN EXISTS { (gene)-[:TESTED_WITH {hit: true}]-(partner) } THEN 'hit in a screen'
    WHEN EXISTS { (gene)-[:SYNTHETIC_LETHAL]-(partner) } THEN 'only mentioned or predicted'
    WHEN EXISTS { (gene)-[:TESTED_WITH]-(partner) } THEN 'missed in a screen'
    ELSE 'novel'
  END AS known,
  [gene, partner, paralog, p] AS picture
