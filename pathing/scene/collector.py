"""Holding off Python's cycle collector while many objects are made at once."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_held() -> Iterator[None]:
    """Each pass brings a full one nearer, and that walks every sprite of the scene.

    A threshold of zero holds it. So `gc.disable()` stays the game's own, and a threshold that the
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
