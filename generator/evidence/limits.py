"""The stated limits. docs/limits.md explains each."""

MIB = 1024 * 1024

OUTPUT_BYTES = MIB
NESTING = 100
ATTEMPTS = 1_000_000
CASES = 1_000_000
EVIDENCE_BYTES = 1024 * MIB  # a receipt, a file of attempts or replies, an unpacked bundle
FIXTURE_BYTES = 256 * MIB
DOCUMENT_BYTES = 16 * MIB  # schema, controls, manifest, image
TEXT_BYTES = MIB  # YAML, Markdown, prompts, checks.py
NAME_BYTES = 120  # an ID that becomes a file name
BUNDLE_ENTRIES = 10_000
