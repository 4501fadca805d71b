// A screen's unsupported hits and possibly missed genes, after `slgraph screen rescore`.
// :param {screen: "my_screen", top: 15}
MATCH (screen:Slgraph {id: 'screen:' + $screen})
UNWIND ['unsupported', 'possibly missed'] AS verdict
CALL (screen, verdict) {
  MATCH path = (gene)-[r:RESCORED_IN {verdict: verdict}]->(screen)
  RETURN gene, r, path ORDER BY r.rank LIMIT toInteger($top)
}
RETURN gene.symbol AS gene, verdict, r.rank AS rank, r.raw_rank AS raw_rank, path AS picture
