"""What every other package shares: errors, organisms, table shapes, gene names, the parallel map."""
