// A screen's hits that are hits in other screens too, the most recurrent first.
// :param {screen: "my_screen", top: 12}
MATCH (screen:Slgraph {id: 'screen:' + $screen})
MATCH (screen)<-[own:SCREENED_IN {hit: true}]-(gene)
MATCH path = (gene)-[:SCREENED_IN {hit: true}]->(other) WHERE other <> screen
WITH screen, gene, own, other, path ORDER BY other.name
WITH screen, gene, own, collect(other.name) AS also_in, collect(path)[..3] AS paths
RETURN gene.symbol AS gene, size(also_in) AS screens, also_in, [screen, own] + paths AS picture
ORDER BY screens DESC, own.rank, gene LIMIT toInteger($top)
