// The confident links among a screen's best genes, after `slgraph screen rescore`.
// :param {screen: "my_screen", top: 30, min_score: 0.7}
MATCH (screen:Slgraph {id: 'screen:' + $screen})
MATCH (gene)-[r:RESCORED_IN]->(screen) WHERE r.rank <= $top
WITH collect(gene) AS genes
UNWIND genes AS a
MATCH (a)-[link:ASSOCIATED_WITH|INTERACTS_WITH]->(b) WHERE b IN genes AND coalesce(link.score, 1) >= $min_score
WITH a, b, link ORDER BY type(link)
WITH a, b, head(collect(link)) AS link
RETURN a.symbol AS gene_a, b.symbol AS gene_b, type(link) AS kind, link.score AS score, [a, b, link] AS picture
ORDER BY gene_a, gene_b
