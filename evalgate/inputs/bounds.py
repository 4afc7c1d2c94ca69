"""The limits on input. Each lies far above real use, and low enough that a refusal is quick."""

MIB = 1024 * 1024
FILE_BYTES = 1024 * MIB  # JSON Lines and CSV, which are read row by row; after decompression
DOCUMENT_BYTES = 256 * MIB  # JSON and YAML, which are read whole
ROW_BYTES = 16 * MIB
ANSWER_CHARACTERS = 1_000_000
NESTING = 100
ALIAS_VALUES = 5_000_000  # how many values a YAML file's aliases may stand for
EXPONENT = 1000
PROBLEMS = 200  # reading stops here: more would only repeat the same mistake

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1"
