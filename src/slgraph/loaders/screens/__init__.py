"""Single-gene screens: pipelines' outputs, tables of scores, and bare hit lists."""
