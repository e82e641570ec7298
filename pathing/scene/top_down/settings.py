"""Checks of the arguments of `Navigation.add_agent`."""

from collections.abc import Hashable
from numbers import Real
from typing import Any

from ...checks import MAX_COORDINATE


def as_priority(priority: Any) -> float:
    if priority is None:
        return 0.0
    if not (isinstance(priority, Real) and -MAX_COORDINATE < float(priority) < MAX_COORDINATE):
        raise ValueError(f"priority must be a finite number or None, not {priority!r}")
    return float(priority)


def as_team(team: Any) -> Hashable:
    try:
        hash(team)
    except TypeError:
        raise ValueError(f"team must be a name, a number or None, not {team!r}") from None
    return team
