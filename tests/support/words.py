"""The words that belong in files and flags, and that no page or message may use."""

import re

# A word next to a hyphen, an underscore or a slash is part of a flag, a key, a name or an address.
_JARGON = re.compile(r".{0,40}(?<![-\w/])(?:cell|cellule|transport|configuration)s?(?![-\w/]).{0,40}", re.IGNORECASE)


def jargon_in(text):
    """Each use of such a word, with the text around it."""
    return _JARGON.findall(text)
