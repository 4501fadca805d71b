"""Which few modules cause a phenotype: enrichment tests and the noisy-OR network."""
