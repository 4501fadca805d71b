from slgraph.cli import main

main()
