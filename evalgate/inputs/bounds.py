"""The limits on input. Each lies far above real use, and low enough that a refusal is quick."""

MIB = 1024 * 1024
FILE_BYTES = 1024 * MIB  # files that are read row by row; every size is taken after decompression
DOCUMENT_BYTES = 256 * MIB  # JSON and YAML, which are read whole
ROW_BYTES = 16 * MIB
ROWS = 2_000_000  # in one file, blank ones included
LINES = 10_000_000  # of a table, whose cells may have several, and of a TREC file
COLUMNS = 1000
VALUES = 10_000_000  # in a JSON file
YAML_VALUES = 3_000_000  # each takes five times as long
ANSWER_CHARACTERS = 1_000_000
NESTING = 200  # the JSON parser's own limit
ALIAS_VALUES = 2_000_000  # how many values a YAML file's aliases may stand for
DIGITS = 1000  # of a number, written out
PROBLEMS = 200  # reading stops here: more would only repeat the same mistake

# Real answers compress about tenfold. A file that expands more than this is held to lower limits.
EXPANSION = 100
EXPANDED_BYTES = 256 * MIB
EXPANDED_VALUES = 1_000_000

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1"
