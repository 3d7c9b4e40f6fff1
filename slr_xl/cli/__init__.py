"""The `slr-xl` command: arguments in, library call, readable output.

Each command's module has `add_commands`, and loads the library only when the command runs.
"""

import argparse
import contextlib
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from slr_xl import __version__
from slr_xl.cli.options import Parser
from slr_xl.cli.process import prepare_process
from slr_xl.cli.wording import worded
from slr_xl.errors import InputError

SOME_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_COMMAND_MODULES = ("app", "regression", "batch", "addin", "assignments", "teaching")
_QUICK_COMMANDS = ("fit", "report")
"""Loading the other commands, or tidying up at exit, would be a noticeable part of their time."""


def run() -> NoReturn:
    """Run the command that this process was started for, and exit."""
    status = main()
    if not _is_quick(sys.argv[1:]):
        sys.exit(status)
    # These have closed their files, and start no threads or processes.
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        prepare_process()
        arguments = sys.argv[1:]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # A redirected Windows stream has no ŷ or β.
    parser = _parser(["regression"] if _is_quick(arguments) else _COMMAND_MODULES)
    args = parser.parse_args(arguments)
    if "run" not in args:
        parser.print_help()
        return 0
    try:
        status: int | None = args.run(args)
        sys.stdout.flush()
    except (InputError, OSError) as error:
        print(f"slr-xl: {worded(error)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("slr-xl: stopped.", file=sys.stderr)
        return INTERRUPTED
    return status or 0


def _is_quick(arguments: Sequence[str]) -> bool:
    return bool(arguments) and arguments[0] in _QUICK_COMMANDS


def _parser(modules: Sequence[str] = _COMMAND_MODULES) -> argparse.ArgumentParser:
    parser = Parser(
        prog="slr-xl",
        description="Simple linear regression, worked step by step in Excel.",
        epilog="To begin, try: slr-xl demo. Each command explains itself with --help.",
    )
    parser.add_argument("--version", action="version", version=f"slr-xl {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in modules:
        import_module(f"slr_xl.cli.{name}").add_commands(commands)
    return parser
