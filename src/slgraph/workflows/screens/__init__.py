"""Load single-gene screens, rescore them on the network, and test how well that works."""
