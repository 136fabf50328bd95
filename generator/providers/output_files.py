"""A provider's output file, as the rows that `validate` and a kit's self-test check."""

from collections.abc import Iterator

from generator.evidence.kits.selftest import OutputRow
from generator.evidence.records.values import FORMAT


def read_output_file(data: bytes, file: str, kit_format: int = FORMAT) -> Iterator[OutputRow]:
    """Read a provider's output file as rows to validate.

    `kit_format=1` reads it as format 1 did, so that an old kit's self-test still gives the same results.
    """
    from generator.providers import batches  # most kits have no such control, and `verify` then need not load this

    for reply in batches.read_replies(batches.read_documents(data, file), file, as_format_1=kit_format == 1):
        yield OutputRow(reply.case_id, reply.observed, ", ".join(filter(None, [reply.file, reply.place])))
