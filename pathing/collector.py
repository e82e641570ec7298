"""When Python's cycle collector runs: between levels, not while a level or a kernel is made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# So much may lie in dropped levels before they are collected. A pass takes about 0.1 s.
GARBAGE_BYTES = 24 * 2**20
CELL_BYTES, SPRITE_BYTES = 90, 1300  # With all that is made for one.
_made_bytes = 0  # Since the last pass that we asked for.


def make_room(new_bytes: int) -> None:
    """Call before making a large part of a level, to free the levels that the game has dropped.

    A level is a reference cycle, so only the collector frees it. That runs by the count of
    objects, not their size, so it would let dozens of levels' large arrays pile up.
    """
    global _made_bytes
    if _made_bytes > GARBAGE_BYTES and gc.isenabled():
        _made_bytes = 0
        gc.collect()
    _made_bytes += new_bytes


@contextmanager
def collector_held() -> Iterator[None]:
    """Pause the cycle collector: its passes lead up to a full one, which walks every sprite.

    A threshold of zero pauses it. So `gc.disable()` stays the game's own, and a threshold that the
    game sets meanwhile, from another thread, is kept.
    """
    threshold = gc.get_threshold()[0]
    if threshold:
        gc.set_threshold(0)
    try:
        yield
    finally:
        if threshold and not gc.get_threshold()[0]:
            gc.set_threshold(threshold)
