"""The one rule for who gives way: by holding, team, priority, size, then progress."""

from ...grid.kernels.vectors import dot
from ...jit import inline
from .arrival import is_in_place
from .state import HOLDING, NONE, Agents, Crowd, is_walking
from .tuning import GRIDLOCK_TIME, OUTWEIGHS, WAITING_TIME

# A verdict says who gives way. Negate it to get the other agent's view.
SECOND, NEITHER, FIRST = -1, 0, 1

# What two agents are to each other.
TOGETHER = 1  # They have one goal.
QUEUE = 2  # They are bound the same way, so they wait their turn and do not pass.
SOLID = 4  # They never pass through each other, and neither pushes the other.
RANKED = 8  # One outranks the other.


@inline
def is_fixed(agents: Agents, agent: int) -> bool:
    """Whether nothing that other agents do can move it."""
    is_still = agents.activity[agent] == HOLDING or agents.speed[agent] == 0
    return is_still or agents.driven[agent] or agents.scripted[agent]


@inline
def is_solid(agents: Agents, first: int, second: int) -> bool:
    teams = agents.team[first], agents.team[second]
    are_rivals = teams[0] != teams[1] and teams[0] != 0 and teams[1] != 0
    return are_rivals or agents.activity[first] == HOLDING or agents.activity[second] == HOLDING


@inline
def chases(crowd: Crowd, agent: int, other: int) -> bool:
    goal = crowd.agents.goal[agent]
    return goal != NONE and crowd.goals.target_id[goal] == crowd.agents.id[other]


@inline
def lesser(first: float, second: float) -> int:
    return (first < second) - (first > second)


@inline
def by_rank(crowd: Crowd, first: int, second: int) -> int:
    """The verdict that holds whatever the two are doing. A chaser never shoves its target."""
    agents = crowd.agents
    verdict = lesser(is_fixed(agents, first), is_fixed(agents, second))
    if verdict or is_solid(agents, first, second):
        return verdict
    verdict = lesser(chases(crowd, second, first), chases(crowd, first, second))
    verdict = verdict or lesser(agents.priority[first], agents.priority[second])
    radius, other = agents.radius[first], agents.radius[second]
    return verdict or lesser(radius > OUTWEIGHS * other, other > OUTWEIGHS * radius)


@inline
def _by_progress(crowd: Crowd, first: int, second: int, toward: complex) -> tuple[int, bool]:
    """The verdict among equals, and whether they are a queue."""
    agents = crowd.agents
    walks, other_walks = is_walking(agents, first), is_walking(agents, second)
    together = agents.goal[first] == agents.goal[second]
    if not (walks and other_walks):  # One that stands gives way, unless the walker should settle.
        verdict = lesser(walks, other_walks)
        walker, stander = (first, second) if walks else (second, first)
        queues = verdict != NEITHER and together and agents.finished[stander]
        return -verdict if queues and is_in_place(crowd, walker) else verdict, queues
    if together or max(agents.queue_time[first], agents.queue_time[second]) > GRIDLOCK_TIME:
        return lesser(agents.remaining[second], agents.remaining[first]), together
    if dot(agents.course[first], agents.course[second]) >= 0:  # The one behind gives way.
        return lesser(0, dot(agents.course[first] + agents.course[second], toward)), True
    waits = agents.stall_time[first] > WAITING_TIME
    other_waits = agents.stall_time[second] > WAITING_TIME
    return lesser(other_waits, waits), False  # Of two that meet, one that is waiting anyway does.


@inline
def judge(crowd: Crowd, first: int, second: int, toward: complex) -> tuple[int, int]:
    """Who gives way, and what the two are to each other. `toward` points at the second."""
    agents, rank = crowd.agents, by_rank(crowd, first, second)
    verdict, queues = _by_progress(crowd, first, second, toward)
    together = agents.goal[first] == agents.goal[second]
    if rank and not (queues and together):  # In one group, rank does not jump the queue.
        queues, verdict = queues and rank == verdict, rank
    kind = TOGETHER * together | QUEUE * queues | SOLID * is_solid(agents, first, second)
    return verdict, kind | RANKED * (rank != NEITHER)
