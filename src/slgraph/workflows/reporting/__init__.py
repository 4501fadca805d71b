"""Gather what each kind of report shows."""
