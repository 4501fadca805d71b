"""Sizes past which input is refused. Each lies well above the largest real file of its kind."""

FILE_BYTES = 20 << 30
# Providers' files are streamed. IntAct, the largest, unpacks to about 10 GB.
UNPACKED_BYTES = 40 << 30
# A user's table or workbook is held in memory whole.
TABLE_BYTES = 512 << 20
TABLE_CELLS = 100_000_000
# How many times its packed size a file may unpack to, once it is past TABLE_BYTES. Real ones reach about 30.
UNPACKED_RATIO = 100
LINE_CHARACTERS = 16 << 20
# The result of a user's query is held in memory whole, too.
QUERY_ROWS = 2_000_000
QUERY_VALUES = 30_000_000
