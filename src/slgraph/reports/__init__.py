"""Exports, from tables."""
