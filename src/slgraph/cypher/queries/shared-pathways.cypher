// Pathways and complexes that several of a gene's best candidates share, the most covered first.
// :param {gene: "SMARCA4", organism: "human", rank: 25, top: 6}
MATCH (gene:Gene {symbol: $gene}) USING INDEX gene:Gene(symbol)
WHERE gene.organism = $organism
// Methods score on different scales, so one is shown: default, or else metasl, or else transfer.
CALL (gene) { MATCH (gene)-[p:PREDICTED_SL]->() RETURN min(p.method) AS method }
MATCH (gene)-[p:PREDICTED_SL {method: method}]->(partner)-[member:MEMBER_OF]->(module:Pathway|Complex)
WHERE p.rank <= $rank
WITH module, partner, head(collect(member)) AS member ORDER BY partner.symbol
WITH module, collect(partner) AS genes, collect(member) AS links WHERE size(genes) > 1
WITH *, COUNT { (module)<-[:MEMBER_OF]-() } AS size
RETURN module.name AS pathway, size(genes) AS candidates, size, [gene IN genes | gene.symbol] AS symbols,
  [module] + genes + links AS picture
ORDER BY candidates * candidates / toFloat(size) DESC, pathway LIMIT toInteger($top)
