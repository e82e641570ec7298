"""Finds the agents that are near each other, with a spatial hash that is sorted afresh each step.

A bin's number is `row * stride + column`, wrapped to the table, so its size follows the crowd and
not the map, and the bins of one row are one run of `members`.
"""

import math

from ...grid.kernels.vectors import dot
from ...jit import helper, inline
from .state import IDLE, NO_LAYER, OFF_MAP, ON_LINK, Crowd, Neighbours, is_walking
from .tuning import NEAR

MAX_RUN = 48  # Members looked at in one run. Only a heap of agents on one spot has more.


@inline
def bin_size(neighbours: Neighbours) -> float:
    return 2 * NEAR * neighbours.usual_radius


@inline
def _stride(neighbours: Neighbours) -> int:
    return int(1.2 * math.sqrt(len(neighbours.bin_starts))) | 1


@inline
def bin_at(neighbours: Neighbours, position: complex) -> int:
    per_unit = 1 / bin_size(neighbours)
    column, row = math.floor(position.real * per_unit), math.floor(position.imag * per_unit)
    return row * _stride(neighbours) + column & len(neighbours.bin_starts) - 2


@inline
def run_of(neighbours: Neighbours, bin: int, rows: int, first: int, last: int) -> tuple[int, int]:
    """The members of some bins of a row, all counted from `bin`. `wrapped` applies to the range."""
    starts, mask = neighbours.bin_starts, len(neighbours.bin_starts) - 2
    low = bin + rows * _stride(neighbours) + first & mask
    high = low + min(last - first, mask) + 1
    end = starts[high] if high <= mask else starts[high & mask] + starts[mask + 1]
    return starts[low], end


@inline
def wrapped(neighbours: Neighbours, index: int) -> int:
    total = neighbours.bin_starts[len(neighbours.bin_starts) - 1]
    return index if index < total else index - total


@helper
def _sort_into_bins(crowd: Crowd) -> bool:
    """A counting sort of the agents that avoid others. True if any of them is asleep."""
    agents, neighbours = crowd.agents, crowd.neighbours
    starts, any_asleep = neighbours.bin_starts, False
    for bin in range(len(starts)):
        starts[bin] = 0
    for agent in range(crowd.count):
        neighbours.bin_of[agent] = -1
        is_parked = agents.footing[agent] == OFF_MAP and agents.activity[agent] == IDLE
        if agents.layer[agent] != NO_LAYER and agents.activity[agent] != ON_LINK and not is_parked:
            neighbours.bin_of[agent] = bin = bin_at(neighbours, agents.position[agent])
            starts[bin] += 1
            in_file = is_walking(agents, agent) and not agents.scripted[agent]
            file = agents.goal[agent] << 32 | agents.team[agent] << 2 | agents.layer[agent]
            neighbours.files[agent] = file if in_file else agent << 32
            any_asleep |= not agents.awake[agent]
    total = 0
    for bin in range(len(starts)):
        total += starts[bin]
        starts[bin] = total
    for agent in range(crowd.count):
        if neighbours.bin_of[agent] >= 0:
            bin = neighbours.bin_of[agent]
            starts[bin] -= 1
            neighbours.members[starts[bin]] = agent
            neighbours.places[starts[bin]] = agents.position[agent]
    return any_asleep


@inline
def _list_near(neighbours: Neighbours, index: int, run: tuple[int, int], reach: float) -> None:
    """Pair a record with those of a run that are within reach, without a branch for each."""
    count, here, agent = neighbours.count, neighbours.places[index], neighbours.members[index]
    end = min(run[1], run[0] + min(MAX_RUN, len(neighbours.firsts) - count))
    for other in range(run[0], end):
        other = wrapped(neighbours, other)
        offset = neighbours.places[other] - here
        neighbours.firsts[count] = agent
        neighbours.seconds[count] = neighbours.members[other]
        count += dot(offset, offset) < reach * reach
    neighbours.count = count


@helper
def _pair_all_round(crowd: Crowd, index: int) -> None:
    """For a large agent, pairs with all that are smaller; for a usual one, with sleepers."""
    agents, neighbours = crowd.agents, crowd.neighbours
    agent = neighbours.members[index]
    radius, large = agents.radius[agent], agents.radius[agent] > neighbours.usual_radius
    reach = 2 * NEAR * max(radius, neighbours.usual_radius)
    bins = min(
        math.ceil(reach / bin_size(neighbours)), _stride(neighbours) // 2
    )  # The whole table.
    for rows in range(-bins, bins + 1):
        first, end = run_of(neighbours, neighbours.bin_of[agent], rows, -bins, bins)
        for other in range(first, min(end, first + MAX_RUN * bins)):
            other = neighbours.members[wrapped(neighbours, other)]
            if large:
                ours = (agents.radius[other], other) < (radius, agent)
            else:
                ours = not agents.awake[other] and agents.radius[other] <= neighbours.usual_radius
            offset = agents.position[other] - agents.position[agent]
            if (
                ours
                and dot(offset, offset) < reach * reach
                and neighbours.count < len(neighbours.firsts)
            ):
                neighbours.firsts[neighbours.count] = agent
                neighbours.seconds[neighbours.count] = other
                neighbours.count += 1


@inline
def _keep_usual_and_awake(crowd: Crowd, first: int) -> None:
    """Drop the latest pairs that `_pair_all_round` will list."""
    agents, neighbours = crowd.agents, crowd.neighbours
    count = first
    for pair in range(first, neighbours.count):
        other = neighbours.seconds[count] = neighbours.seconds[pair]
        count += agents.awake[other] & (agents.radius[other] <= neighbours.usual_radius)
    neighbours.count = count


@helper
def find_pairs(crowd: Crowd) -> None:
    """List each near pair once, unless both are asleep."""
    agents, neighbours = crowd.agents, crowd.neighbours
    any_asleep = _sort_into_bins(crowd)
    mixed = any_asleep or neighbours.largest_radius > neighbours.usual_radius
    neighbours.count, reach = 0, bin_size(neighbours)
    for index in range(neighbours.bin_starts[len(neighbours.bin_starts) - 1]):
        agent = neighbours.members[index]
        large = agents.radius[agent] > neighbours.usual_radius
        if agents.awake[agent] and not large:  # It looks east and north; others look to it.
            bin, first = neighbours.bin_of[agent], neighbours.count
            _list_near(neighbours, index, (index + 1, run_of(neighbours, bin, 0, 0, 1)[1]), reach)
            _list_near(neighbours, index, run_of(neighbours, bin, 1, -1, 1), reach)
            if mixed:
                _keep_usual_and_awake(crowd, first)
        if large or (any_asleep and agents.awake[agent]):
            _pair_all_round(crowd, index)
