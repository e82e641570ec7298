"""The state of all agents, as arrays. Lengths are in world units and times in seconds."""

from ...grid.kernels.graph import Graph
from ...jit import Bytes, Flags, Floats, FloatTable, Ints, Struct, Vectors, inline
from ...search.kernels.field import Field
from ...search.kernels.query import PathQuery

# `Agents.activity`
RESTING, WALKING, PLANNING, ON_LINK = range(4)

# `Agents.moved_by`: who changes the position.
BY_US, BY_GAME, BY_PHYSICS = range(3)

# `Agents.events`. The first six are the public ones; the rest are for Python.
PATH_CHANGED, WAYPOINT_REACHED, TARGET_REACHED, FINISHED, STUCK, LINK_REACHED = (
    1 << bit for bit in range(6)
)
NEEDS_PLAN = 64
MAY_IMPROVE = 128  # Something opened: plan again, but keep the old way unless the new is better.
OFF_FIELD = 256  # Its field has no way from where it is.
RELOCATED = 512  # Lifted out of a wall, farther than a velocity should carry a body.

# `Agents.contacts`: what an agent met in the last step.
AGENT, SETTLED_MATE, WALL = 1, 2, 4
MILLING = 8  # A settled mate, or the back of a crowd that is going round them.
SHOVING = 16  # A settled mate that it has to push.
CRAMPED = 32  # It overlaps another, and both are at rest.
CRUSHED = 64  # The same, but badly.
JOSTLED = 128  # It stands, and a walker is pushing it or passing through it.

NONE = -1  # No goal, goal_field or link.
CAPACITY_STEPS = 16
STUCK_TIME = 3.0
RETURNS = 4  # A limit, or two whose goals overlap would take turns for ever.


class Agents(Struct):
    """One entry per agent in each array. Removing an agent moves the last into its slot."""

    # Settings.
    radius: Floats
    speed: Floats
    acceleration: Floats  # Infinite for none.
    stop_distance: Floats
    avoids: Flags
    ground_slows: Flags
    moved_by: Bytes
    graph: Ints  # Indexes `Crowd.graphs`.
    goal: Ints  # Indexes `Goals`. Agents with one goal are mates.
    goal_field: Ints  # Indexes `Crowd.goal_fields`, for one that follows a shared field.
    wanted_events: Ints
    # Motion.
    position: Vectors
    game_position: Vectors  # Where the game had it when this update began.
    next_position: Vectors  # Where this step would end, before walls.
    velocity: Vectors  # Over the last step; when an update ends, over all of it.
    heading: Vectors  # Unit vector to the next waypoint.
    preferred_velocity: Vectors  # The velocity that it would have alone.
    steered_velocity: Vectors  # The velocity after giving way.
    avoidance_offset: Vectors  # `steered_velocity - preferred_velocity`, smoothed over time.
    desired_velocity: Vectors  # The velocity after smoothing and the limit on acceleration.
    knockback: Vectors  # Velocity that physics added, fading.
    contact_normal: Vectors  # Points away from a body that blocks it; fades from length 1.
    facing: Vectors
    # Progress.
    activity: Bytes
    events: Ints
    waypoints_passed: Ints
    finished: Flags
    remaining: Floats  # The length of the way ahead.
    progress: Floats  # Along `heading`, since `stall_time` was last reset.
    stall_time: Floats  # Time without getting anywhere.
    blocked_time: (
        Floats  # The same, but a queue that moves at its head counts as getting somewhere.
    )
    milling: Floats  # Time spent among mates that have settled.
    shoving: Floats  # Time spent pushing at them without getting anywhere.
    returns_left: Bytes  # Times that it will still walk back if others push it off its goal.
    rest_goal: Vectors  # Where the goal was when it came to rest.
    # Avoidance.
    awake: Flags  # Whether it walks or was just moved. Two that are not need no look.
    needs_wall_check: Flags  # Whether it may be in a wall.
    contacts: Bytes
    crushed: Flags  # `CRUSHED`, from the step before.
    restless: Floats  # Time spent cramped since a walker last came by, or it walked itself.
    swerve: Floats  # Sidestep for someone ahead, as a share of the speed; left is positive.
    squeeze: Floats  # From 0 to 1: how ready it is to overlap those in its way.
    look_in: Floats  # Time to its next look round.
    # The route is rows `route_next` to `route_last` of `Waypoints`, in a block of its own.
    route_first: Ints
    route_capacity: Ints
    route_next: Ints
    route_last: Ints
    route_age: Floats
    route_final: Flags  # Whether it goes all the way. One from a field may be only a stretch.
    route_complete: Flags  # Whether the way leads to the goal, rather than just near it.
    route_goal: Vectors  # Where the goal was when it was planned.


class Goals(Struct):
    position: Vectors
    agent_count: Ints
    # The way from the goal to the back of a crowd whose squared radii sum to 0, 1, 2... steps.
    capacity: FloatTable
    capacity_step: Floats  # 0 until it is measured.
    moving: Flags  # Whether it moved in this update.
    radius: Floats  # Of the sprite that is chased; 0 for a point.
    settled_area: Floats  # The sum of squared radii of the mates at rest there.
    settled_lean: Vectors  # The sum of their offsets from the goal.


class Waypoints(Struct):
    position: Vectors
    beyond: Floats  # The length of the way after this point.
    link: Ints  # The id of the link that leaves this point.
    link_cost: Floats  # In cells.


class GoalField(Struct):
    """A flow field toward one goal, shared by its agents of one graph."""

    field: Field
    ready: bool
    goal_node: int  # The field's other goals are the nearest places for agents with no way.
    goal_x: float
    goal_y: float
    flees: bool  # Whether the field leads away from the goal instead.
    calm_below: float  # One that has stopped fleeing stays put where the field is less.


class Neighbours(Struct):
    """Agents sorted into bins, and the pairs of them that touch or nearly do."""

    usual_radius: float  # The bins are sized for this. Larger agents look farther themselves.
    largest_radius: float
    bin_of: Ints  # By agent.
    bin_starts: Ints  # Its length is a power of two, plus one.
    members: Ints  # Agents in the order of their bins.
    places: Vectors  # Their positions, in that order.
    count: int
    firsts: Ints
    seconds: Ints
    spacings: Floats  # How far apart a pair's centres should be.
    shares: Floats  # The first's part of a push.


class Crowd(Struct):
    count: int
    agents: Agents
    goals: Goals
    waypoints: Waypoints
    neighbours: Neighbours
    graphs: list[Graph]
    goal_fields: list[GoalField]
    query: PathQuery  # Scratch.
    next_to_read: int  # Where the round of reading fields goes on.
    moved: Ints  # The agents that moved in the last update.
    moved_count: int
    reports: Ints  # The agents that have wanted events.
    report_count: int


@inline
def graph_of(crowd: Crowd, agent: int) -> Graph:
    return crowd.graphs[crowd.agents.graph[agent]]


@inline
def goal_of(crowd: Crowd, agent: int) -> complex:
    return crowd.goals.position[crowd.agents.goal[agent]]


@inline
def has_route(agents: Agents, agent: int) -> bool:
    return agents.route_next[agent] != NONE
