"""Agents as kernels see them, and the changes of state that they report."""

from ....jit import FloatTable, Ints, Struct, helper, inline
from ...engine.kernels.step import Body
from ...engine.kernels.world import World
from ...moves.kernels.moves import Move
from ...moves.kernels.nodes import MoveGraph
from .goals import POINT, Goal

IDLE, PLANNING, MOVING, WAITING, STUCK, ARRIVED, UNREACHABLE = range(7)  # A runner's state.
PATH_CHANGED, WAYPOINT_REACHED, GOT_STUCK, TARGET_REACHED, FINISHED = 1, 2, 4, 8, 16  # Its events.
STANDS, WALKS, JUMPS, FALLS, CLIMBS, RIDES = range(6)  # A runner's motion.
DITHER_STEPS = 8  # A few more than any take-off needs for finding its place.


class Runner(Struct):
    """An agent."""

    body: Body
    move: Move
    moving: bool  # Whether `move` is under way.
    number: int
    graph: int
    goal: int  # Or `NONE`.
    has_engine: bool
    # Whether it has seen when the game flips it and moves lifts: see `Body.flips_early`.
    sure_of_flips: bool
    sure_of_lifts: bool
    other_x: float  # Where it would be now if the game moved lifts at the other time.
    other_y: float
    frozen: bool
    stop_distance: float  # Negative to go on until it touches.
    node: int  # Where it is, or where its move ends.

    # What it has made of its goal.
    state: int
    finished: bool
    reached: bool
    settled: bool  # It has stopped, at `home_node`.
    home_node: int
    home_serial: int  # Of the goal's field then.
    home_x: float  # Where the target was then, which is not where it was going to land.
    home_y: float
    serial: int  # Of the goal's field, when it last looked.
    events: int
    wanted_events: int
    motion: int
    heading: int  # The side that it last went to.

    disturbed: bool  # The game has changed its body since the last frame.
    meets_mover: bool  # Its move passes near one.
    needs_rehearsal: bool  # Something has changed since its move was rehearsed.
    near_movers: bool
    watch_in: int  # Frames until it next looks at what they will do.
    improvising: bool  # Its move was chosen with no way on from it known.
    waited: int  # Frames, for a lift or for a way past one.
    halted: bool  # A mover is in the way of its walk.
    intent: float  # The x that it is walking to, or `nan`.
    stalled: int  # Frames for which it has been near:
    stall_x: float
    stall_y: float
    stalled_steps: int  # That it has taken in those frames.
    # For keeping apart.
    side: int
    shuffles: int
    pauses: float


class Pack(Struct):
    """All the agents of one navigation."""

    world: World
    graphs: list[MoveGraph]
    goals: list[Goal]
    runners: list[Runner]
    count: int
    frame: int
    first: int  # The slot that goes first.
    budget: int  # Once `world.work` passes this, rehearsals wait for the next frame.
    world_changed: bool
    nodes: Ints  # By runner: a copy of each one's.
    # By slot.
    numbers: Ints  # Of its runner.
    positions: FloatTable
    velocities: FloatTable
    keys: FloatTable  # Its velocity before the step.
    # Lists of slots, from the last frame.
    moved: Ints
    moved_count: int
    turned: Ints  # Its velocity changed.
    turned_count: int
    reports: Ints
    report_count: int
    # By goal, those whose `wanted` is set.
    wanting: Ints
    wanting_count: int
    claims: Ints  # A hash table of the runners that stand at each place in this frame.
    claim_frames: Ints

    # Scratch.
    next: Body  # A runner's body after this frame, if it has `stepped`.
    stepped: bool
    trial: Body
    played: Move
    candidate: Move
    best: Move
    best_total: float
    best_node: int
    best_meets_mover: bool
    landing: int
    extra_linger: int  # More frames for which a landing has to stay safe, during a dodge.
    meets_mover: bool


@inline
def announce(runner: Runner, event: int) -> None:
    runner.events |= event & runner.wanted_events


@helper
def want_field(pack: Pack, runner: Runner) -> None:
    goal, runner.state = pack.goals[runner.goal], PLANNING
    if not goal.wanted:
        goal.wanted, pack.wanting[pack.wanting_count] = True, runner.goal
        pack.wanting_count += 1


@helper
def finish(runner: Runner, goal: Goal, reached: bool) -> None:
    """An order hears of the end of each walk to a point, even if the game is not listening."""
    if not runner.finished or reached != runner.reached:
        runner.events |= FINISHED * (goal.kind == POINT)
        announce(runner, FINISHED | WAYPOINT_REACHED | TARGET_REACHED * reached)
    runner.finished, runner.reached = True, reached


@helper
def settle(runner: Runner, goal: Goal, node: int, reached: bool) -> None:
    finish(runner, goal, reached)
    runner.settled, runner.home_node, runner.home_serial = True, node, goal.serial
    runner.home_x, runner.home_y = goal.target.x, goal.target.y
    runner.side = runner.shuffles = 0


@inline
def is_dithering(runner: Runner) -> bool:
    """Whether its steps get it nowhere, as when the engine pushes it back from a tile's corner."""
    return runner.stalled_steps > DITHER_STEPS


@inline
def has_time(pack: Pack) -> bool:
    return pack.world.work < pack.budget
