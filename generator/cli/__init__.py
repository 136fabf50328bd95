"""The command line. Each command has a module, which calls `commands` and prints the result."""

import atexit
import gc
import keyword
import os
import sys
from contextlib import suppress
from importlib import import_module

from generator.cli import terminal
from generator.cli.usage import parse_arguments
from generator.evidence.problems import Problem, Refused


def run_process() -> int:
    # Modules and rows are many and hold no cycles that could be freed, so scanning them only costs time.
    gc.set_threshold(500_000, 10, 10)
    codes: list[int] = []
    atexit.register(_leave, codes)  # registered first, so that it runs after every other exit handler
    codes.append(main())
    return codes[0]


def _leave(codes: list[int]) -> None:
    """Once a command has ended in order, skip Python's freeing of each object: the system frees them all at once."""
    if codes:
        with suppress(OSError):  # Python's own exit reports it
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(codes[0])


def main(argv: list[str] | None = None) -> int:
    terminal.prepare()
    args = parse_arguments(argv)
    try:
        module = import_module(f"{__name__}.{args.command}{'_' if keyword.iskeyword(args.command) else ''}")
        code: int = module.run(args)
        sys.stdout.flush()
        return code
    except Refused as refused:
        problems = refused.problems
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        remedy = "Check the path, its permissions and the free disk space, then run the command again."
        problems = [Problem(str(error.filename or ""), "", error.strerror or str(error), remedy)]
    except MemoryError:
        problems = [Problem("", "", "there is not enough memory for this input", "Free some, or split the run.")]
    except KeyboardInterrupt:
        terminal.warn("Interrupted.")
        return 130
    if getattr(args, "json", False):
        terminal.say_json({"ok": False, "problems": [problem._asdict() for problem in problems]})
    terminal.report(problems)
    return 1
