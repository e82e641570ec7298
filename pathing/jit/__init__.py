"""Kernel decorators, structs and the cache on disk. No other folder imports Numba."""

from numba.cpython.unsafe.numbers import trailing_zeros

from .compiler import compile_kernels, helper, inline, kernel
from .structs import (
    Bytes,
    Flags,
    Floats,
    FloatTable,
    Ints,
    IntTable,
    Shorts,
    ShortTable,
    Struct,
    Vectors,
    Words,
)

__all__ = [
    "Bytes",
    "Flags",
    "FloatTable",
    "Floats",
    "IntTable",
    "Ints",
    "ShortTable",
    "Shorts",
    "Struct",
    "Vectors",
    "Words",
    "compile_kernels",
    "helper",
    "inline",
    "kernel",
    "trailing_zeros",
]
