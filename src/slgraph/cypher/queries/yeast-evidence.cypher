// The yeast SL pairs behind a human pair, through sequence or functional orthologs.
// :param {gene: "RAD54B", other: "FEN1", organism: "human", top: 15}
MATCH (gene:Gene {symbol: $gene}) USING INDEX gene:Gene(symbol)
WHERE gene.organism = $organism
MATCH (other:Gene {symbol: $other}) USING INDEX other:Gene(symbol)
WHERE other.organism = $organism
CALL (other) {
  MATCH (other)-[:ORTHOLOG_OF|FUNCTIONAL_ORTHOLOG_OF]-(b:Gene {organism: 'yeast'}) RETURN collect(b) AS ends
}
MATCH (gene)-[near:ORTHOLOG_OF|FUNCTIONAL_ORTHOLOG_OF]-(a:Gene)-[link:SYNTHETIC_LETHAL|PREDICTED_SL]-(b)
WHERE a.organism = 'yeast' AND b IN ends
MATCH (b)-[far:ORTHOLOG_OF|FUNCTIONAL_ORTHOLOG_OF]-(other)
// One row per yeast pair, by its firmest evidence.
WITH * ORDER BY type(link) DESC, type(near) DESC, type(far) DESC
WITH gene, a, b, other, head(collect([near, link, far])) AS links
RETURN a.symbol AS yeast_gene, b.symbol AS yeast_partner,
  CASE type(links[1]) WHEN 'SYNTHETIC_LETHAL' THEN 'known' ELSE 'predicted' END AS basis,
  CASE WHEN type(links[0]) = 'ORTHOLOG_OF' AND type(links[2]) = 'ORTHOLOG_OF'
    THEN 'sequence' ELSE 'functional' END AS orthologs,
  coalesce(links[1].papers, []) AS papers, [gene, a, b, other] + links AS picture
ORDER BY basis, orthologs DESC, yeast_gene, yeast_partner LIMIT toInteger($top)
