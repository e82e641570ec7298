"""`Guard`: the order to go about a routine, and chase a sprite only while it is in sight."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, ClassVar

from ...checks import Point
from .driver import Driver
from .orders import GoTo, Order, SpriteOrder, progress
from .status import Status

SAME_SPOT = 2  # Body lengths. A sprite that has moved less is still where it was given up on.


class Phase(Enum):
    ROUTINE = auto()
    CHASING = auto()
    SEARCHING = auto()  # Going to where the sprite was last seen.
    RETURNING = auto()  # Going back to where its leash is tied.


@dataclass
class Guard(SpriteOrder):
    stop_distance: float | None
    sight_range: float | None  # `None` if it always knows where the sprite is.
    leash: float | None
    see_over: tuple[str, ...]
    routine: Order = field(compare=False)
    thinks: ClassVar[bool] = True
    phase: Phase = progress(Phase.ROUTINE)
    last_seen: Point = progress((0.0, 0.0))
    post: Point | None = progress(None)  # Where it stood at first sight: the leash is tied here.
    given_up_at: Point | None = progress(None)  # Where the sprite was when the leash ran out.
    given_up_gap: float = progress(0.0)  # How far that was from the post.

    def begin(self, driver: Driver) -> None:
        """After a link it takes up the phase that it was in."""
        self._enter(self.phase, driver)
        self.think(driver)

    def _enter(self, phase: Phase, driver: Driver) -> None:
        if (phase is Phase.CHASING) != (self.phase is Phase.CHASING):
            driver.news.append("on_target_spotted" if phase is Phase.CHASING else "on_target_lost")
        self.phase = phase
        if phase is Phase.ROUTINE:
            self.routine.begin(driver)
        elif phase is Phase.CHASING:
            driver.chase(self.sprite, self.stop_distance)
        else:
            driver.go_to(self.post if phase is Phase.RETURNING and self.post else self.last_seen)

    def think(self, driver: Driver) -> None:
        seen_at = self._look(driver)
        if seen_at is not None:
            self.post = self.post or driver.position
        if self.phase in (Phase.CHASING, Phase.SEARCHING) and self._is_past_leash(driver.position):
            self.given_up_at = seen_at or self.last_seen
            self.given_up_gap = math.dist(self.post or driver.position, self.given_up_at)
            self._enter(Phase.RETURNING, driver)
        elif seen_at is not None and not self._ignores(seen_at, driver):
            self.last_seen, self.given_up_at = seen_at, None
            if self.phase is not Phase.CHASING:
                self._enter(Phase.CHASING, driver)
        elif self.phase is Phase.CHASING:
            self._enter(Phase.SEARCHING, driver)
        elif self.phase is Phase.ROUTINE:
            if seen_at is None:  # The leash is tied afresh at the next sighting.
                self.post = None
            self.routine.think(driver)

    def _look(self, driver: Driver) -> Point | None:
        if self.sight_range is None:
            return driver.centre_of(self.sprite)
        return driver.can_see(self.sprite, self.sight_range, self.see_over)

    def _is_past_leash(self, point: Point) -> bool:
        return bool(self.leash and self.post and math.dist(point, self.post) > self.leash)

    def _ignores(self, seen_at: Point, driver: Driver) -> bool:
        """It does not run to the end of its leash twice for the same sprite in the same place."""
        if self.given_up_at is None:
            return False
        has_moved = math.dist(seen_at, self.given_up_at) > driver.body_lengths(SAME_SPOT)
        is_nearer = math.dist(seen_at, self.post or seen_at) < self.given_up_gap / 2
        is_out = self._is_past_leash(seen_at) or self._is_past_leash(driver.position)
        return is_out or not (has_moved or is_nearer)

    def arrive(self, driver: Driver) -> None:
        if self.phase is Phase.ROUTINE:
            self.routine.arrive(driver)
        elif self.phase is Phase.SEARCHING and self.leash:
            self._enter(Phase.RETURNING, driver)
        elif self.phase is not Phase.CHASING:
            self._enter(Phase.ROUTINE, driver)

    def goes_on(self) -> bool:
        if self.phase is Phase.ROUTINE:
            return self.routine.goes_on()
        return self.phase is not Phase.CHASING

    def has_target(self) -> bool:
        if self.phase is Phase.ROUTINE:
            return self.routine.has_target()
        return self.phase is Phase.CHASING

    def status_at_rest(self, status: Status) -> Status:
        return status if self.phase is Phase.CHASING else Status.WATCHING

    def target(self, driver: Driver) -> Any:
        return self.routine.target(driver) if self.phase is Phase.ROUTINE else driver.target

    def as_routine(self) -> Order:
        return self.routine

    def sprites(self) -> tuple[Any, ...]:
        return self.sprite, *self.routine.sprites()

    def without(self, sprite: Any, driver: Driver) -> Order:
        routine = self.routine
        if any(each is sprite for each in routine.sprites()):
            self.routine = routine.without(sprite, driver)
        if sprite is not self.sprite:
            if self.routine is not routine and self.phase is Phase.ROUTINE and not driver.suspended:
                self.routine.begin(driver)
            return self
        if self.phase is Phase.CHASING:
            driver.news.append("on_target_lost")
        is_away = self.leash and self.phase is not Phase.ROUTINE
        return (
            GoTo(self.post) if is_away and self.post and self.routine == Order() else self.routine
        )

    def on_new_map(self) -> Order:
        return replace(self, routine=self.routine.on_new_map())
