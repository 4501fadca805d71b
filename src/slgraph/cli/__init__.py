"""The command line. A command parses its arguments, calls one workflow and prints the result."""

import sys

GLOBAL_OPTIONS = ("--home", "--uri", "--scheduler")


def main() -> None:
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
