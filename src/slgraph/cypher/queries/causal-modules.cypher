// The modules that explain a screen, phenotype or list, with their genes, after `slgraph modules`.
// :param {hits: "essential", organism: "yeast", top: 6}
MATCH (run:Slgraph {id: 'run:modules of ' + $organism + ' ' + $hits})
MATCH (hits:Slgraph {id: run.explained})
MATCH path = (module)-[r:EXPLAINS {run: run.name}]->(hits)
WITH * ORDER BY round(r.posterior, 2) DESC, r.p_value LIMIT toInteger($top)
RETURN module.name AS module, r.posterior AS posterior, r.penetrance AS penetrance, r.genes AS genes,
  // The picture shows a few direct members of each.
  [path] + COLLECT {
    MATCH members = (module)<-[:MEMBER_OF|ANNOTATED_TO]-(gene) WHERE gene.symbol IN r.genes
    RETURN members ORDER BY gene.symbol LIMIT 5
  } AS picture
