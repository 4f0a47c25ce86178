"""Evidence as it is typed on the command line."""

from collections.abc import Sequence
from pathlib import Path

from pgm_engine import Network, PgmError, formats


def findings(model: Network, typed: Sequence[str], file: Path | None) -> dict[str, str]:
    evidence = {} if file is None else formats.read_evidence(_contents(file), file.name, model)
    for name, state in (_finding(model, text) for text in typed):
        if evidence.setdefault(name, state) != state:
            raise PgmError(f'"{name}" is observed twice, as "{evidence[name]}" and as "{state}". Keep one.')
    return evidence


def _contents(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(formats.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise PgmError(f"Cannot open {file}: {error.strerror}.") from error


def _finding(model: Network, text: str) -> tuple[str, str]:
    """Names may hold "=" themselves, so the model decides which one divides."""
    cuts = [(text[:at], text[at + 1 :]) for at, character in enumerate(text) if character == "="]
    if not cuts:
        raise PgmError(f'A finding is written VAR=STATE, but "{text}" has no "=".')
    trimmed = [(name.strip(), state.strip()) for name, state in cuts]
    for readings in cuts, trimmed:
        valid = [
            (v, state) for v, state in readings if v in model.indices and state in model.variable(v).states
        ]
        if len(valid) > 1:
            choices = " or ".join(f'"{name} = {state}"' for name, state in valid)
            raise PgmError(f'"{text}" can be read in more than one way. Write {choices}, with the spaces.')
        if valid:
            return valid[0]
    # The model words the error, for the longest name that it knows.
    name, state = next((cut for cut in reversed(cuts + trimmed) if cut[0] in model.indices), trimmed[0])
    variable = model.variable(name)
    return name, variable.states[variable.index(state)]
