"""The state of all agents, as arrays. Lengths are in world units and times in seconds."""

from ...grid.kernels.graph import Graph
from ...jit import Bytes, Flags, Floats, FloatTable, Ints, IntTable, Struct, Vectors, Words, inline
from ...search.kernels.field import Field
from ...search.kernels.query import PathQuery

# `Agents.activity`. Only `transitions` changes it.
IDLE, HOLDING, PLANNING, WALKING, RESTING, ON_LINK = range(6)

# `Agents.moved_by`: who changes the position.
BY_US, BY_GAME, BY_PHYSICS = range(3)

# `Agents.layer`: an agent avoids only those of its own layer.
NO_LAYER, GROUND, AIR = range(3)

# `Agents.footing`
ON_GROUND, UNDER_OBSTACLE, OFF_MAP = range(3)

# `Agents.events`. The first six are for the game; the rest are for the planner and the scene.
PATH_CHANGED, WAYPOINT_REACHED, STUCK, LINK_REACHED, TARGET_REACHED, FINISHED = (
    1 << bit for bit in range(6)
)
NEEDS_PLAN = 64
MAY_IMPROVE = 128  # Something opened: plan again, but keep the old way unless the new is better.
OFF_FIELD = 256  # Its field has no way from where it is.
RELOCATED = 512  # Lifted out of a wall, farther than a velocity should carry a body.
NEEDS_DETOUR = 1024  # Someone immovable is in its way.

# `Agents.contacts`: what an agent met in this step.
AGENT = 1  # Any other is near.
WALL = 2
BLOCKED = 4  # One that it is not just queueing behind is in its way, or is pushing it.
SQUEEZING = 8  # It overlaps one that it is squeezing past.
SETTLED = 16  # One that has settled at its goal is in its way.
PLACE_TAKEN = 32  # One that will not make way stands on its goal.
FOLLOWING = 64  # It is close behind one of its group that is no slower.
PASSED = 128  # It stands, and a walker is near.

NONE = -1  # No goal, field, route or link.
CAPACITY_STEPS = 16


class Agents(Struct):
    """One entry per agent in each array. Removing an agent moves the last into its slot."""

    # Settings.
    id: Ints  # Unlike its slot, this never changes.
    radius: Floats
    half_size: Vectors  # Of its hit box, whose corners are kept out of walls too.
    offset: Vectors  # From its sprite's position to its body's centre.
    speed: Floats
    speed_limit: Floats  # Set by its order, as to keep in formation.
    acceleration: Floats  # Infinite for none.
    priority: Floats
    team: Ints  # 0 for none.
    layer: Bytes
    ground_slows: Flags
    moved_by: Bytes
    graph: Ints  # Indexes `Crowd.graphs`.
    wanted_events: Ints
    # Its goal.
    goal: Ints  # Indexes `Goals`. Agents with one goal are a group.
    goal_field: Ints  # Indexes `Crowd.goal_fields`, for one that follows a shared field.
    stop_distance: Floats
    touches: Flags  # Whether it is to touch its target, even if that moves on after this update.
    scripted: Flags  # It walks given points, whatever walls there are, and nothing pushes it.
    # Motion.
    position: Vectors
    game_position: Vectors  # Where the game had it when this update began.
    step_start: Vectors
    velocity: Vectors  # Over the last update.
    step_velocity: Vectors  # Over the last step, as others see it.
    course: Vectors  # Unit vector to the next waypoint.
    pace: Floats  # Its top speed in this step, by its order and the ground.
    preferred_velocity: Vectors  # What it would do alone.
    swerve: Vectors  # A unit vector that turns that velocity, to pass someone ahead.
    lane: Floats  # How far outside the next corner it keeps, for others. Left is positive.
    steered_velocity: Vectors  # After swerving and giving way.
    eases: Flags  # Whether it changes velocity gradually, as it does among others.
    sidestep: Vectors  # Velocity that takes it out of others' tracks.
    push: Vectors  # Velocity that takes it out of those that it overlaps.
    desired_velocity: Vectors  # `steered_velocity`, within the limit on acceleration.
    driven: Flags  # The game is moving it about, as it does a player.
    footing: Bytes
    exit: Vectors  # Where it will be on the ground again, if it is not.
    shoved: Vectors  # The way that an obstacle last made it go.
    # For animation.
    heading: Vectors
    direction: Vectors  # Along an axis.
    direction_age: Floats
    # Physics.
    knockback: Vectors  # Velocity that physics added, fading.
    contact_normal: Vectors  # Points away from a body that blocks it; fades from length 1.
    touch_normal: Vectors  # Points at its target's shape, when that is near; else 0.
    touch_gap: Floats  # How far it is to that shape.
    touch_travel: Floats  # How far it may still go that way in this update.
    # Progress.
    activity: Bytes
    events: Ints
    waypoints_passed: Ints
    finished: Flags  # Whether the game has been told that it is as near as it will get.
    remaining: Floats  # The length of the way ahead.
    least_remaining: Floats  # The best that has been. Only bettering it is progress.
    stall_time: Floats  # Time without getting anywhere.
    queue_time: Floats  # The same, but a queue that moves at its head counts as getting somewhere.
    barred_time: Floats  # Positive while it, or the head of its queue, meets someone immovable.
    seeks_detour: Flags  # Whether it has asked for a way round them.
    impatience: Floats  # Time spent held back, which makes it squeeze past.
    tolerance: Floats  # How much farther from its goal than the rest of its group it will rest.
    rest_goal: Vectors  # Where the goal was when it came to rest.
    # What needs a look.
    awake: Flags  # Whether it walks or was just moved. Two that are not need no look.
    contacts: Bytes
    look_in: Floats  # Time to its next look ahead.
    needs_wall_check: Flags  # It may be in a wall.
    needs_route_check: Flags  # It has left its line, so it may not see its waypoint.
    needs_route: Flags  # Its route is out of date, though it walks on meanwhile.
    may_improve: Flags  # Something opened. It plans again when the planner has time.
    # The route is rows `route_next` to `route_last` of `Waypoints`, in a block of its own.
    route_first: Ints
    route_capacity: Ints
    route_next: Ints
    route_last: Ints
    route_age: Floats
    route_final: Flags  # Whether it goes all the way. Else it is only the next stretch.
    route_complete: Flags  # Whether the way leads to the goal, rather than just near it.
    route_goal: Vectors  # Where the goal was when it was planned.


class Goals(Struct):
    position: Vectors
    velocity: Vectors  # Of a sprite; 0 while it stands.
    target_id: Ints  # Of the agent that is chased, if the sprite is one; else NONE.
    agent_count: Ints
    settled_area: Floats  # The sum of the squared radii of the agents that have finished there.
    settled_moment: Vectors  # The sum of their offsets from the goal, times those squares.
    # The way from the goal to the back of a crowd whose squared radii sum to 0, 1, 2... steps.
    capacity: FloatTable
    capacity_step: Floats  # 0 until it is measured.


class Waypoints(Struct):
    position: Vectors
    tangent: Vectors  # The way that the route runs here, halfway through its turn.
    outside: Floats  # The side away from the corner that it turns round: 1 left, -1 right, or 0.
    room: Floats  # How far an agent can keep out that way; negative until it is measured.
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
    files: Words  # By agent. Equal for those that walk freely with one goal, team and layer.
    solid_count: int  # `give_way` keeps the solid pairs at the start of those arrays,
    spacings: Floats  # with how far apart they must stay.
    # Limits on walkers' speeds toward those in their way.
    limit_count: int
    limited: Ints
    limit_normals: Vectors
    limit_speeds: Floats
    # Pairs that both stand, how far apart they should be, and the first's share of a push.
    standing_count: int
    standing: IntTable
    standing_spacings: Floats
    standing_shares: Floats
    ahead: Ints  # Scratch: those that one agent sees in its way.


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
    next_to_improve: int
    moved: Ints  # The agents that moved in the last update.
    moved_count: int
    placings: Vectors  # See `list_placings`.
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


@inline
def is_walking(agents: Agents, agent: int) -> bool:
    """One whose speed is 0 keeps its route, but to others it stands."""
    return agents.activity[agent] == WALKING and agents.speed[agent] > 0


@inline
def diameter_of(agents: Agents, agent: int) -> float:
    return 2 * agents.radius[agent]


@inline
def start_of(agents: Agents, agent: int) -> complex:
    """Where its routes begin."""
    return agents.position[agent] if agents.footing[agent] == ON_GROUND else agents.exit[agent]
