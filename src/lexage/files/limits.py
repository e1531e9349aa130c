"""How large and how deep input may be. Each is well above what real files need."""

LINE_MEGABYTES = 100  # War and Peace has 3
TEXT_MEGABYTES = 200  # of a text that is held whole
DOCUMENT_MEGABYTES = 500  # of a file that may hold pictures, or a whole corpus as one JSON list
WORKBOOK_MEGABYTES = 1000
TABLE_MEGABYTES = 2000

ROW_CELLS = 5_000_000  # a table of counts may have a column for each word of a corpus
TABLE_COLUMNS = 100_000
SHEET_CELLS = 50_000_000
PADDING_CELLS = 20_000_000  # the empty cells that make ragged rows a rectangle

WORD_CHARACTERS = 10_000
UTTERANCE_CHARACTERS = 100_000
NESTING = 100
