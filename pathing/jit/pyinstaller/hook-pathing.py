"""Puts compiled kernels into a frozen game, so that no player waits for them.

They are compiled for a generic processor of the build's architecture, so they run on any model.
"""

import os
import subprocess
import sys

_PROGRAM = """
from pathing.jit.cache import cache_folder
from pathing.startup import GAMES, warm_up
for game in GAMES:
    warm_up(game=game)
print(cache_folder(), end="")
"""
_GENERIC = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_BOUNDSCHECK": "0"}

_folder = subprocess.check_output(
    [sys.executable, "-X", "utf8", "-c", _PROGRAM], env=os.environ | _GENERIC, encoding="utf-8"
)
datas = [(_folder, "pathing/jit/compiled")]  # Where `cache.SHIPPED` is.
