// A gene's partners that several methods support: models, transfer, panels, screens and papers.
// :param {gene: "SMARCA4", organism: "human", least: 2, top: 12}
MATCH (gene:Gene {symbol: $gene}) USING INDEX gene:Gene(symbol)
WHERE gene.organism = $organism
MATCH (gene)-[r:PREDICTED_SL|DEPENDS_ON_WHEN_ALTERED|TESTED_WITH|SYNTHETIC_LETHAL]-(partner)
WHERE partner <> gene AND CASE type(r)
  WHEN 'TESTED_WITH' THEN r.hit
  WHEN 'SYNTHETIC_LETHAL' THEN r.evidence IS NULL OR 'experimental' IN r.evidence
  ELSE startNode(r) = gene AND coalesce(r.relation, 'lethal') CONTAINS 'lethal'
END
WITH gene, partner, r, CASE type(r)
  WHEN 'TESTED_WITH' THEN 'screen' WHEN 'SYNTHETIC_LETHAL' THEN 'reported'
  WHEN 'DEPENDS_ON_WHEN_ALTERED' THEN 'panel' ELSE r.method
END AS method
WITH gene, partner, method, head(collect(r)) AS link ORDER BY method
WITH gene, partner, collect(method) AS methods, collect(link) AS links WHERE size(methods) >= $least
RETURN partner.symbol AS partner, size(methods) AS support, methods, [gene, partner] + links AS picture
ORDER BY support DESC, partner LIMIT toInteger($top)
