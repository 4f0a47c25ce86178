"""The `pgm-editor` command. It imports Dash only to serve."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    atexit.register(gc.freeze)  # Spares Python a search for garbage as it exits.
    gc.set_threshold(20_000, 10, 50)  # A large model has millions of objects, and a search visits them all.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return _failed("Interrupted.", _INTERRUPTED)
    except MemoryError:
        return _failed("There is not enough memory for this model.")
    except OSError as error:
        # Python flushes again as it exits, and would report the same fault with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return _PIPE_CLOSED if isinstance(error, BrokenPipeError) else _failed(str(error))


def _run(arguments: Sequence[str]) -> int:
    # Imported here so that Ctrl-C is caught while the engine loads, which is most of a short run.
    from pgm_engine import PgmError
    from webapp.cli.arguments import parser

    try:
        options = vars(parser().parse_args(_with_command(arguments)))
        options.pop("command")(**options)
    except PgmError as error:
        return _failed(str(error))
    finally:
        print(end="", flush=True)
    return 0


def _with_command(arguments: Sequence[str]) -> list[str]:
    """With no command, or only options of `serve`, the command is `serve`."""
    implied = not arguments or (arguments[0].startswith("--") and arguments[0] not in ("--help", "--version"))
    return ["serve", *arguments] if implied else list(arguments)


def _failed(message: str, status: int = 1) -> int:
    print(f"pgm-editor: {message}", file=sys.stderr)
    return status
