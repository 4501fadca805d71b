"""Readers for any table or workbook, through a mapping of its columns."""
