"""Sending each tab only the parts of its scene that changed."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from msgspec import Struct

from pgm_engine.drawing.scene import Scene
from webapp.sight import Sight

MAX_TABS = 8
_BYTES_PER_NODE = 2_500
_KEYED = ("nodes", "links", "readouts", "accents")


class SceneChange(Struct, frozen=True):
    """`keyed` has the changed entries of the scene's mappings, None for a removed one; `whole`, other fields.

    If `is_fresh`, the change starts from an empty scene.
    """

    stamp: str
    is_fresh: bool
    keyed: dict[str, dict[str, Any]]
    whole: dict[str, Any]


@dataclass(frozen=True)
class _Sent:
    stamp: str
    sight: Sight
    scene: Scene


class Screens:
    """What each tab on one model was last sent."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sent: OrderedDict[str, _Sent] = OrderedDict()
        self.nbytes = 0

    def change(self, author: str, stamp: str, sight: Sight) -> SceneChange | None:
        """The way from the scene with `stamp` to the present one, or None if nothing has happened since."""
        sent = self._sent.get(author)
        if sent and sent.stamp != stamp:
            sent = None
        is_same = sent is not None and sent.sight.same_picture(sight)
        if sent and is_same and sent.sight.same_progress(sight):
            return None
        # A tab that has gone away must not keep an old engine's memory.
        kept = replace(sight, answer=replace(sight.answer, engine=None))
        now = _Sent(secrets.token_hex(6), kept, sent.scene if sent and is_same else sight.scene())
        with self._lock:
            self._sent[author] = now
            self._sent.move_to_end(author)
            if len(self._sent) > MAX_TABS:
                self._sent.popitem(last=False)
            self.nbytes = _BYTES_PER_NODE * sum(len(each.scene.nodes) for each in self._sent.values())
        return _difference(now.stamp, sent.scene if sent else None, now.scene)


def _difference(stamp: str, old: Scene | None, new: Scene) -> SceneChange:
    keyed = {name: _changed(getattr(old, name, {}), getattr(new, name)) for name in _KEYED}
    whole = {
        name: getattr(new, name)
        for name in Scene.__struct_fields__
        if name not in _KEYED and (old is None or getattr(old, name) != getattr(new, name))
    }
    return SceneChange(stamp, old is None, keyed, whole)


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    if old is new:
        return {}
    return dict.fromkeys(old.keys() - new.keys()) | {
        key: part for key, part in new.items() if old.get(key) != part
    }
