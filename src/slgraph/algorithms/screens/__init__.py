"""Single-gene screens on a network: NePhe scores, their tests, and rescoring."""
