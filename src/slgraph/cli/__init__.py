"""The command line. A command parses its arguments, calls one workflow and prints the result."""

import gc
import sys

GLOBAL_OPTIONS = ("--home", "--uri", "--scheduler")


def main() -> None:
    # Collecting while pandas is imported, and again at exit, takes a sixth of a quick command's time.
    gc.set_threshold(100_000)
    from slgraph.cli.app import app
    from slgraph.cli.console import reporting
    from slgraph.core.errors import SlgraphError

    try:
        with reporting():
            app(args=_global_options_first(sys.argv[1:]), prog_name="slgraph")
    except SlgraphError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}: check {error.filename or 'the disk'} and run the command again.")
    finally:
        gc.freeze()


def _global_options_first(arguments: list[str]) -> list[str]:
    """Let the global options stand after the command too."""
    first, rest, remaining = list[str](), list[str](), iter(arguments)
    for argument in remaining:
        if argument == "--":
            rest += [argument, *remaining]
        elif argument.partition("=")[0] in GLOBAL_OPTIONS:
            first += [argument] if "=" in argument else [argument, next(remaining, "")]
        else:
            rest.append(argument)
    return first + rest
