// Partners with a known inhibitor, among the best few of each driver of a cancer type.
// :param {cancer_type: "LUAD", rank: 10, top: 20}
MATCH (cancer:Slgraph {id: 'cancer:' + toLower($cancer_type)})<-[:DRIVER_OF]-(driver)
WITH DISTINCT driver
MATCH path = (driver)-[p:PREDICTED_SL {method: 'default'}]->(partner)
WHERE p.rank <= $rank AND EXISTS { (partner)<-[:TARGETS {inhibits: true}]-() }
WITH * ORDER BY p.score DESC, driver.symbol LIMIT toInteger($top)
RETURN driver.symbol AS driver, partner.symbol AS partner, p.score AS score,
  CASE
    WHEN EXISTS { (driver)-[r:SYNTHETIC_LETHAL]-(partner) WHERE r.evidence IS NULL OR 'experimental' IN r.evidence }
      THEN 'reported'
    WHEN EXISTS { (driver)-[:TESTED_WITH {hit: true}]-(partner) } THEN 'hit in a screen'
    WHEN EXISTS { (driver)-[:SYNTHETIC_LETHAL]-(partner) } THEN 'only mentioned or predicted'
    WHEN EXISTS { (driver)-[:TESTED_WITH]-(partner) } THEN 'missed in a screen'
    ELSE 'novel'
  END AS known,
  COLLECT {
    MATCH (partner)<-[:TARGETS {inhibits: true}]-(drug) RETURN DISTINCT drug.name AS name ORDER BY name LIMIT 5
  } AS inhibitors,
  [path] + COLLECT { MATCH drug = (partner)<-[:TARGETS {inhibits: true}]-() RETURN drug LIMIT 1 } AS picture
