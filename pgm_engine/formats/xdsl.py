"""GeNIe's XDSL: plain tables, deterministic nodes and noisy-MAX nodes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pgm_engine.errors import PgmError
from pgm_engine.formats import originals, xml_tree
from pgm_engine.formats.builder import Builder, first_parent_fastest, numeric_states, unsupported
from pgm_engine.formats.outcomes import AtLine, Imported, quoted
from pgm_engine.formats.xdsl_writer import DEFAULT_COLOR, write
from pgm_engine.formats.xml_tree import Element
from pgm_engine.model import NoisyMax, Point
from pgm_engine.model.tables import MAX_AXES, MAX_TABLE_CELLS
from pgm_engine.model.variable import MAX_STATES

__all__ = ["read", "write"]

_CHANCE = ("cpt", "deterministic", "noisymax")
_KINDS = {"mau": "utility", "equation": "continuous equation", "noisyadder": "noisy adder"}
_LAST_MISORDERING_AGRUM = [3, 3, 1]


@dataclass(frozen=True)
class _Look:
    """What GeNIe shows of a node or a text box."""

    element: Element
    position: Point | None


def read(text: str) -> Imported:
    root, builder = xml_tree.parse(text, "smile"), Builder()
    if not root.all("nodes"):
        raise PgmError("The file has no <nodes>.")
    nodes, genie = root.one("nodes").children, root.one("extensions").one("genie")
    _check_kinds(nodes, root.one("dynamic").children)
    app = genie.attributes.get("app", "")
    builder.name = genie.attributes.get("name", _id(root))
    builder.description = _prose(genie.one("comment"), app)
    looks = list(_looks(genie, _property(root.one("properties"), originals.ORIGIN)))
    by_id = {_id(look.element): look for look in looks if look.element.tag == "node"}
    for node in nodes:
        with AtLine(node.line):
            _add_variable(builder, node, by_id.get(_id(node), _Look(Element("node", {}, 0), None)), app)
    misordered = _is_misordered(app)
    for node in nodes:
        with AtLine(node.line):
            _add_table(builder, node, misordered)
    for box in (look for look in looks if look.element.tag == "textbox"):
        builder.add_note(_prose(box.element.one("caption"), app), box.position)
    if genie.all("submodel"):
        builder.notices.append("The submodels are laid out on one canvas, each below the last.")
    if root.all("cases"):
        builder.notices.append("The saved cases are left out.")
    return builder.finish()


def _id(element: Element) -> str:
    return element.attributes.get("id", "")


def _property(element: Element, name: str) -> str:
    return next((found.text for found in element.all("property") if _id(found) == name), "")


def _prose(element: Element, app: str) -> str:
    return element.text.replace("\\n", "\n") if app.startswith("GeNIe") else element.text


def _is_misordered(app: str) -> bool:
    version = [int(part) for part in re.findall(r"\d{1,9}", app[:100])[:3]]
    return app.startswith("aGrUM") and version <= _LAST_MISORDERING_AGRUM


def _check_kinds(nodes: list[Element], temporal_tables: list[Element]) -> None:
    others = {_id(node): _KINDS.get(node.tag, node.tag) for node in nodes if node.tag not in _CHANCE}
    others |= {
        _id(node): "temporal"
        for node in nodes
        if node.attributes.get("dynamic", "contemporal") != "contemporal"
    }
    others |= {_id(node): "temporal" for node in temporal_tables}
    if others:
        raise unsupported(others)


def _sheets(sheet: Element) -> Iterator[Element]:
    yield sheet
    for submodel in sheet.all("submodel"):
        yield from _sheets(submodel)


def _looks(genie: Element, origin: str) -> Iterator[_Look]:
    """Each submodel has its own coordinates, so each goes below the last."""
    left, top = originals.decoded_origin(origin)
    for sheet in _sheets(genie):
        bottom = top
        for element in sheet.all("node", "textbox"):
            box = element.one("position").numbers()[:5].tolist()
            centre = None
            if len(box) == 4:
                centre = left + (box[0] + box[2]) / 2, top + (box[1] + box[3]) / 2
                bottom = max(bottom, top + box[3] + 40)
            yield _Look(element, centre)
        top = bottom


def _add_variable(builder: Builder, node: Element, look: _Look, app: str) -> None:
    states = [_id(state) for state in node.all("state")]
    if not all(states):
        cuts, points = (node.one(tag).words(MAX_STATES + 1) for tag in ("intervals", "pointvalues"))
        states = numeric_states(states, cuts or points, bool(cuts))
    color = look.element.one("interior").attributes.get("color", DEFAULT_COLOR)
    builder.add_variable(
        _id(node),
        states,
        look.element.one("name").text,
        _prose(look.element.one("comment"), app),
        look.position,
        "" if color == DEFAULT_COLOR else f"#{color}",
        _property(node, originals.PROPERTY),
    )


def _add_table(builder: Builder, node: Element, misordered: bool) -> None:
    scope = [*node.one("parents").words(MAX_AXES), _id(node)]
    if node.tag == "deterministic":
        builder.add_results(scope, _results(builder, node))
    elif node.tag == "noisymax":
        shape = builder.reserve(scope)
        definition = _noisy_max(builder, node, shape)
        builder.add_table(scope, definition.table(shape), definition)
    elif not (numbers := node.one("probabilities").numbers()).size:
        builder.add_placeholder(scope)
    elif misordered and len(scope) > 2:
        builder.add_table(scope, first_parent_fastest(builder, numbers, builder.reserve(scope), scope[-1]))
    else:
        builder.add_numbers(scope, numbers)


def _results(builder: Builder, node: Element) -> list[int]:
    indices = {state: index for index, state in enumerate(builder.states(_id(node)))}
    try:
        return [indices[word] for word in node.one("resultingstates").words(MAX_TABLE_CELLS // 2)]
    except KeyError as error:
        raise PgmError(f'"{_id(node)}" has no state {quoted(error.args[0])}.') from error


def _noisy_max(builder: Builder, node: Element, shape: tuple[int, ...]) -> NoisyMax:
    """`strengths` lists each parent's states from the strongest to the one that is off."""
    *sizes, width = shape
    strengths, parameters = node.one("strengths").numbers(), node.one("parameters").numbers()
    if strengths.size != sum(sizes) or parameters.size != (sum(sizes) + 1) * width:
        raise PgmError(
            f'"{_id(node)}" needs {sum(sizes)} strengths and {(sum(sizes) + 1) * width} parameters, '
            f"but has {strengths.size:,} and {parameters.size:,}."
        )
    starts = np.cumsum(sizes, dtype=int)
    *orders, _ = np.split(strengths, starts)
    *effects, leak = np.split(builder.balanced([_id(node)], parameters.reshape(-1, width)), starts)
    if any(sorted(order) != list(range(len(order))) for order in orders):
        raise PgmError(f'The strengths of "{_id(node)}" must list each state of each parent once.')
    return NoisyMax(
        [effect[np.argsort(order)] for effect, order in zip(effects, orders, strict=True)],
        leak[0],
        levels=range(width)[::-1],
        off_states=[int(order[-1]) for order in orders],
    )
