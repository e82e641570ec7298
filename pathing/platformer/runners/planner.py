"""Owns the graphs, goals and runners of one navigation, and shares out each frame's work."""

import math
from collections import deque
from collections.abc import Hashable
from typing import Any

import numpy as np

from ...checks import Point
from ..engine.kernels.step import Body
from ..engine.kernels.world import NONE
from ..engine.pieces import Pieces
from ..engine.shapes import Shape
from ..moves.abilities import Numbers
from ..moves.builder import GraphBuilder
from ..moves.kernels.moves import Move
from .fields import Fields, SharedGoal
from .kernels.follow import locate_runners, play_runners
from .kernels.goals import POINT, Goal
from .kernels.state import IDLE, MOVING, PLANNING, Pack, Runner
from .pool import Pool

# Work a frame, in steps through open air. Counting it, rather than time, makes runs repeat.
REPAIR_BUDGET = 40_000
PLANNING_BUDGET = 20_000
REHEARSAL_BUDGET, REHEARSAL_PER_AGENT = 4_000, 2
QUESTIONS_PER_FRAME = 8  # About as many as half the planning budget pays for, at best.
LEAST_CLAIMS = 4096  # A power of two. In a smaller table, even a few chasers' places would clash.
SPARE_GRAPHS = 4  # Those that no agent uses are kept, up to this many, until the level changes.


def new_goal() -> Goal:
    goal = Goal.blank(1, target=Body(mirror=NONE), falling=Body())
    goal.keys[0] = NONE
    return goal


class Planner:
    """A runner has a number for life, and a slot in the pack's arrays until another is removed."""

    def __init__(self) -> None:
        self.pieces = Pieces()
        self.world = self.pieces.world
        self.pack = Pack.blank(
            0,
            world=self.world,
            graphs=[],
            goals=[],
            runners=[],
            **{name: np.zeros((0, 2)) for name in ("positions", "velocities", "keys")},
            **{name: Body() for name in ("next", "trial")},
            **{name: Move() for name in ("played", "candidate", "best")},
        )
        self.runners = Pool(lambda: Runner(body=Body(), move=Move()), self._grow_runners)
        self.scratch_goal = new_goal()
        self._goal_pool = Pool(new_goal, self._grow_goals)
        self._goals: dict[Hashable, SharedGoal] = {}
        self._goals_by_number: dict[int, SharedGoal] = {}
        self._graphs: dict[tuple[Shape, Numbers], Fields] = {}
        self._turns: deque[Fields] = deque()
        self._askers = self._askers_before = 0  # In this frame, and in the last.

    def _grow_runners(self, runners: list[Runner]) -> None:
        pack = self.pack
        pack.runners = runners
        if len(runners) > len(pack.numbers):
            by_slot = ("numbers", "positions", "velocities", "keys", "moved", "turned", "reports")
            pack.resize(2 * len(runners), (*by_slot, "nodes"))
            claims = max(1 << (8 * len(runners)).bit_length(), LEAST_CLAIMS)
            pack.resize(claims, ("claims", "claim_frames"))

    def _grow_goals(self, goals: list[Goal]) -> None:
        self.pack.goals = goals
        self.pack.resize(len(goals), ("wanting",))

    # Graphs.

    @property
    def graphs(self) -> list[Fields]:
        """Those in use, oldest first."""
        return [fields for fields in self._graphs.values() if fields.user_count]

    def take_graph(self, shape: Shape, numbers: Numbers) -> Fields:
        """Before play begins a new graph is built at once, and after that over several frames."""
        self.follow_edits()
        fields = self._graphs.get((shape, numbers))
        if fields is None:
            builder = GraphBuilder(self.pieces, shape, numbers)
            taken = {each.number for each in self._graphs.values()}
            number = min(set(range(len(taken) + 1)) - taken)
            fields = self._graphs[shape, numbers] = Fields(builder, self.pack, number)
            self._turns.append(fields)
            self._list_graphs()
        fields.user_count += 1
        if not self.pack.frame:
            fields.work(math.inf, 0)
        return fields

    def release_graph(self, fields: Fields) -> None:
        fields.user_count -= 1
        self._drop_spare_graphs(SPARE_GRAPHS)

    def _drop_spare_graphs(self, kept: int) -> None:
        spare = [key for key, fields in self._graphs.items() if not fields.user_count]
        for key in spare[: max(len(spare) - kept, 0)]:
            self._turns.remove(self._graphs.pop(key))
            self._list_graphs()

    def _list_graphs(self) -> None:
        """A number that is not in use gets some other graph as a stand-in."""
        graphs = {fields.number: fields.builder.graph for fields in self._graphs.values()}
        stand_ins = list(graphs.values())
        count = max(graphs, default=-1) + 1
        self.pack.graphs = [graphs.get(at, stand_ins[0]) for at in range(count)]

    def follow_edits(self) -> None:
        if self.pieces.has_changed:
            self.pack.world_changed = True
            edits = self.pieces.take_edits()
            if edits is not None:
                self._drop_spare_graphs(0)
                for fields in self._graphs.values():
                    fields.builder.note_edits(edits)

    # Runners.

    def add_runner(self) -> Runner:
        """It gets the last slot. The caller gives it a graph and a body."""
        pack, number = self.pack, self.runners.take()
        runner = self.runners.items[number]
        for struct in (runner, runner.body):
            struct.clear()
        runner.number, runner.goal, runner.node, runner.intent = number, NONE, NONE, math.nan
        runner.heading, runner.other_x, runner.body.mirror = 1, math.nan, NONE
        pack.numbers[pack.count], pack.nodes[number] = number, NONE
        pack.count += 1
        return runner

    def remove_runner(self, slot: int) -> None:
        """The last one takes its slot."""
        pack = self.pack
        self.runners.give_back(int(pack.numbers[slot]))
        pack.count -= 1
        for array in (pack.numbers, pack.positions, pack.velocities):
            array[slot] = array[pack.count]

    def locate(self, slots: list[int]) -> None:
        """After the bodies in these slots have been set."""
        locate_runners(self.pack, np.array(slots, np.int32))

    # Goals.

    def join(
        self, runner: Runner, fields: Fields, kind: int, about: Any, safe_distance: float = 0.0
    ) -> SharedGoal:
        """`about` is a point, or anything hashable that stands for a sprite."""
        key = fields, kind, about, safe_distance
        goal = self._goals.get(key)
        if goal is None:
            number = self._goal_pool.take()
            struct = self._goal_pool.items[number]
            struct.clear()
            struct.kind, struct.node, struct.lift, struct.flat_left = kind, NONE, NONE, math.inf
            struct.keys.fill(NONE)
            struct.target.shape, struct.target.gravity = NONE, fields.builder.numbers.gravity
            if kind == POINT:
                struct.target.x, struct.target.y = about
            goal = SharedGoal(key, number, struct, fields, safe_distance)
            self._goals[key] = self._goals_by_number[number] = goal
            fields.goals[goal] = None
            fields.request(goal)
        goal.members[runner.number] = None
        runner.goal, runner.state, runner.serial = goal.number, PLANNING, 0
        return goal

    def shift(self, runner: Runner, goal: SharedGoal, point: Point) -> bool:
        """Move a runner's own goal a little way, if it can, and keep its field until the next.

        So a point that is set afresh in every frame is followed, however long its field takes.
        """
        fields, target, key = goal.fields, goal.struct.target, (goal.fields, POINT, point, 0.0)
        is_near = math.dist(point, (target.x, target.y)) <= fields.builder.abilities.pitch
        if not is_near or len(goal.members) > 1 or key in self._goals:
            return False
        self._goals[key] = self._goals.pop(goal.key)
        goal.key, (target.x, target.y) = key, point
        fields.follow(goal, True, True)
        runner.finished = runner.reached = runner.settled = False
        runner.state = MOVING if goal.struct.serial else PLANNING
        return True

    def leave(self, runner: Runner, goal: SharedGoal) -> None:
        del goal.members[runner.number]
        runner.goal, runner.state, runner.waited, runner.stalled = NONE, IDLE, 0, 0
        runner.finished = runner.reached = runner.settled = False
        if not goal.members:
            goal.fields.forget(goal)
            del self._goals[goal.key], self._goals_by_number[goal.number]
            self._goal_pool.give_back(goal.number)

    # A frame.

    def begin_frame(self) -> None:
        self.world.work, self._askers_before, self._askers = 0, self._askers, 0
        self.follow_edits()

    def may_ask(self, lot: float) -> bool:
        """Whether an order's question may take more of this frame. `lot` is random, from 0 to 1.

        When many ask, they draw lots, or those who ask first in each frame would always win.
        """
        self._askers += 1
        is_drawn = lot * self._askers_before <= QUESTIONS_PER_FRAME
        return is_drawn and self.world.work < PLANNING_BUDGET // 2

    def plan(self) -> None:
        """Graphs take turns to go first."""
        for fields in [fields for fields in self._turns if fields.user_count and fields.busy]:
            if self.world.work >= PLANNING_BUDGET:
                break
            fields.work(REPAIR_BUDGET, PLANNING_BUDGET)
            self._turns.remove(fields)
            self._turns.append(fields)

    def step(self) -> None:
        pack = self.pack
        pack.budget = self.world.work + REHEARSAL_BUDGET + REHEARSAL_PER_AGENT * pack.count
        play_runners(pack)
        self.world.surprised = False
        for number in pack.wanting[: pack.wanting_count].tolist() if pack.wanting_count else ():
            goal = self._goals_by_number[number]
            goal.fields.request(goal)
