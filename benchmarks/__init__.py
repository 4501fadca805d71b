"""Accuracy and speed on real data, beside peers. `python -m benchmarks --help` lists the parts."""
