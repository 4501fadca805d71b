// What cell lines with a gene altered depend on, after `slgraph sl panel`.
// :param {gene: "SMARCA4", organism: "human", top: 15}
MATCH (gene:Gene {symbol: $gene}) USING INDEX gene:Gene(symbol)
WHERE gene.organism = $organism
MATCH path = (gene)-[r:DEPENDS_ON_WHEN_ALTERED]->(target)
// A pair may have been tested in several runs.
WITH * ORDER BY r.fdr
WITH target, r.alteration AS alteration, r.lineage AS lineage, head(collect([r, path])) AS best
WITH target, lineage, best[0] AS r, best[1] AS path
RETURN target.symbol AS target, r.alteration AS alteration, r.effect AS effect, r.fdr AS fdr, r.relation AS relation,
  r.altered_lines AS lines_to_test, lineage, path AS picture
ORDER BY fdr, effect LIMIT toInteger($top)
