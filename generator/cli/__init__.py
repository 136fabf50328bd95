"""The command line. Each command has a function, like `build_command`, that calls `commands` and prints the result."""

import atexit
import gc
import os
import sys
from contextlib import suppress
from importlib import import_module

from generator.cli import terminal
from generator.cli.usage import parse_arguments
from generator.evidence.problems import Problem, Refused

# The commands of each module. Only one module is imported, so commands share one only if they need the same libraries.
MODULES = {
    "kits": ("init", "new", "revise", "schemas"),
    "results": ("add", "import"),
    "runs": ("run", "grade"),
    "outputs": ("assert", "validate"),
    "receipts": ("rescore", "review"),
    "readout": ("readout",),
    "compare": ("compare",),
    "site": ("check", "build"),
    "preview": ("serve", "theme"),
    "releases": ("release", "cite"),
    "verify": ("verify",),
}


def run_process() -> int:
    # Modules and rows are many and hold no cycles that could be freed, so scanning them only costs time.
    gc.set_threshold(500_000, 10, 10)
    codes: list[int] = []
    atexit.register(_leave, codes)  # registered first, so that it runs after every other exit handler
    codes.append(main())
    return codes[0]


def _leave(codes: list[int]) -> None:
    """Exit at once with the code in `codes`, skipping Python's clean-up of objects, which is slow after a large run.

    If the command raised an exception, `codes` is empty and Python exits as usual.
    """
    if codes:
        with suppress(OSError):  # Python's own exit reports it
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(codes[0])


def main(argv: list[str] | None = None) -> int:
    terminal.prepare()
    args = parse_arguments(argv)
    try:
        module = next(name for name, commands in MODULES.items() if args.command in commands)
        code: int = getattr(import_module(f"{__name__}.{module}"), f"{args.command}_command")(args)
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
