"""Exports, plots and HTML pages, from tables."""
