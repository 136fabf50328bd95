"""From a raw reply to a verdict. Everything here is part of the format, so a change could alter old verdicts."""
