"""What can be typed. Each option becomes a keyword argument of its command's function."""

from argparse import SUPPRESS, Action, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from pgm_engine.drawing.render import CHOICES
from webapp.cli import commands


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pgm-editor: {message}. See {self.prog} --help.\n")


class _Version(Action):
    """Reading the package's metadata is slow, so it waits until it is asked for."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"pgm-editor {version('pgm-editor')}")
        parser.exit()


def parser() -> ArgumentParser:
    top = _Parser(
        prog="pgm-editor",
        description="Draw, understand and use discrete Bayesian and Markov networks. "
        "With no command, the editor opens in your browser.",
    )
    top.add_argument(
        "--version", action=_Version, nargs=0, default=SUPPRESS, help="show the version and exit"
    )
    choices = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Callable[..., None]) -> ArgumentParser:
        own = choices.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        own.set_defaults(command=run)
        count = "?" if run is commands.serve else None
        own.add_argument("file", metavar="FILE", type=Path, nargs=count, help="a model, in any format")
        return own

    _serve_options(command(commands.serve))
    _infer_options(command(commands.infer))
    _json_option(command(commands.inspect))
    _out_argument(command(commands.convert), "a model format, .csv or .tex for the tables, or a picture")
    _render_options(command(commands.render))
    _fit_options(command(commands.fit))
    return top


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65_535):
        raise ArgumentTypeError(f'a port is a whole number up to 65535, not "{text}"')
    return int(text)


def _serve_options(serve: ArgumentParser) -> None:
    serve.add_argument("--port", metavar="N", type=_port, help="the port to listen on")
    serve.add_argument(
        "--host", metavar="H", default="127.0.0.1", help="the address to listen on (default: %(default)s)"
    )
    serve.add_argument("--data-dir", metavar="DIR", type=Path, help="where models are stored")
    serve.add_argument("--no-browser", dest="open_browser", action="store_false", help="only print the URL")


def _json_option(command: ArgumentParser) -> None:
    command.add_argument("--json", dest="as_json", action="store_true", help="print JSON")


def _out_argument(command: ArgumentParser, kinds: str) -> None:
    command.add_argument("out", metavar="OUT", type=Path, help=f"the file to write, by extension: {kinds}")


def _evidence_options(command: ArgumentParser) -> None:
    command.add_argument(
        "-e",
        "--evidence",
        metavar="VAR=STATE",
        action="append",
        default=[],
        help="observe a state; repeatable",
    )
    command.add_argument(
        "--evidence-file", metavar="FILE", type=Path, help="findings in UAI's evidence format"
    )


def _infer_options(infer: ArgumentParser) -> None:
    _evidence_options(infer)
    _json_option(infer)
    infer.add_argument("-o", "--output", metavar="OUT", type=Path, help="write .csv, .tex or .json instead")


def _render_options(render: ArgumentParser) -> None:
    _out_argument(render, ".svg, .png, .pdf, or .tex or .tikz for TikZ")
    _evidence_options(render)
    for name, meaning in (
        ("view", "what to draw"),
        ("nodes", "cards with marginals, or textbook circles"),
        ("cliques", "shade the maximal cliques of this graph"),
        ("theme", "the colours"),
    ):
        values = CHOICES[name]
        render.add_argument(
            f"--{name}", choices=values, default=values[0], help=f"{meaning} (default: {values[0]})"
        )
    render.add_argument("--tables", action="store_true", help="put each table beside its node or edge")
    render.add_argument("--no-legend", dest="legend", action="store_false", help="leave out the legend")
    render.add_argument("--transparent", action="store_true", help="leave out the background")
    render.add_argument("--scale", metavar="X", type=float, default=2.0, help="PNG only (default: 2)")


def _fit_options(fit: ArgumentParser) -> None:
    fit.add_argument("data", metavar="DATA", type=Path, help="cases, with a column for each variable")
    _out_argument(fit, "a model format")
    fit.add_argument(
        "--pseudo-count",
        metavar="X",
        type=float,
        default=1.0,
        help="imagined cases in each cell (default: 1)",
    )
    fit.add_argument("--seed", metavar="N", type=int, default=0, help="where EM starts (default: 0)")
    for name, parts, meaning in (
        ("column", ("COLUMN", "VAR"), 'read a column as this variable, or as none if VAR is ""'),
        ("value", ("VAR", "VALUE", "STATE"), "read a value as this state"),
        ("missing", ("VALUE",), "read a value as missing"),
        ("lock", ("VAR",), "keep a variable's table, or in a Markov network the factors over A,B"),
        ("unlock", ("VAR",), "fit the table of a deterministic node"),
    ):
        fit.add_argument(
            f"--{name}",
            metavar=parts,
            nargs=len(parts),
            action="append" if len(parts) > 1 else "extend",
            default=[],
            help=f"{meaning}; repeatable",
        )
