"""The stated limits. docs/reference/limits.md explains them."""

MIB = 1024 * 1024

OUTPUT_BYTES = MIB
NESTING = 100
EXPLAINED_VALUES = 2_000  # in a larger output, only the first breach of the schema is named
EXPLAINED_NESTING = 7  # the same holds for a deeper output
ATTEMPTS = 1_000_000
CASES = 1_000_000
SMALLEST_ROW_BYTES = len('{"case_id":1},')  # a file too small to hold too many rows is not counted
EVIDENCE_BYTES = 1024 * MIB  # a receipt, a file of attempts or replies, an unpacked bundle
FIXTURE_BYTES = 256 * MIB
DOCUMENT_BYTES = 16 * MIB  # schema, controls, manifest, image
TEXT_BYTES = MIB  # YAML, Markdown, prompts, checks.py
NAME_BYTES = 120  # an ID that becomes a file name
SINGLE_RECEIPT_BYTES = 10**7  # a larger receipt keeps its attempts in parts
PART_FILE_BYTES = 50 * 10**6
CASES_PER_PAGE = 50  # a part holds whole pages, so that each page is drawn from one part
PAGE_BYTES = 10**6
CONFIGURATIONS = 1_000
PATTERN_SECONDS = 2  # of processor time, for one pattern on one reply
RECHECKED_PATTERN_SECONDS = 20  # for what every build repeats, so that it also builds on a slower machine
BUNDLE_ENTRIES = 10_000
