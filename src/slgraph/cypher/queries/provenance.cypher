// Where each relationship between two genes came from: its dataset or run, with version and licence.
// :param {gene: "SMARCA4", other: "SMARCA2", organism: "human"}
MATCH (gene:Gene {symbol: $gene}) USING INDEX gene:Gene(symbol)
WHERE gene.organism = $organism
MATCH (other:Gene {symbol: $other}) USING INDEX other:Gene(symbol)
WHERE other.organism = $organism
MATCH path = (gene)-[r]-(other)
MATCH (origin:Slgraph {id: coalesce('dataset:' + r.dataset, 'run:' + r.run)})
RETURN type(r) AS relationship, origin.name AS source, CASE WHEN origin:Run THEN 'computed' ELSE 'loaded' END AS kind,
  coalesce(origin.version, 'slgraph ' + origin.slgraph_version) AS version, origin.licence AS licence,
  origin.origin AS file, origin.written AS written, origin.settings AS settings, path AS picture
ORDER BY kind DESC, relationship, source
