"""How much a file may ask for. Each limit is checked before the work or the memory that it guards."""

from dataclasses import dataclass

from pgm_engine.errors import PgmError

MAX_FILE_BYTES = 100_000_000
MAX_NESTING = 100
MAX_ITEMS = 1_000_000
MAX_FACTORS = 300_000
MAX_STATES_IN_ALL = 1_000_000


@dataclass
class Budget:
    """A running count of `what` that refuses to pass `limit`."""

    limit: int
    what: str
    spent: int = 0

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.spent > self.limit:
            raise PgmError(f"The file has more than {self.limit:,} {self.what}, which is the limit.")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise PgmError(f"The file is nested more than {MAX_NESTING} deep, which is the limit.")
