"""Find the modules that cause a phenotype."""
