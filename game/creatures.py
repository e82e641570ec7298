"""Everything that `pathing` moves. One Tiled object makes one pack."""

from enum import Enum, auto

import arcade

from pathing import Navigation, NavigationAgent

from . import sprites
from .pieces import Piece
from .placing import spread

# These shove the player and the crates. The rest are plain sprites, which cost far less.
WITH_BODIES = ("brute", "guard")
SECONDS_TO_FULL_SPEED, BRUTE_SECONDS_TO_FULL_SPEED = 0.15, 0.6
ROAMING = 4  # How far, in tiles, a creature strolls from its start when it has nothing to do.
PANIC_DISTANCE = 14  # How far, in tiles, a flare drives hunters off.


class Mood(Enum):
    ASLEEP = auto()
    AWAKE = auto()
    AFRAID = auto()


class Pack:
    def __init__(self, piece: Piece, nav: Navigation, tile: float, now: float) -> None:
        self.piece = piece
        self.mood: Mood | None = None
        self._nav, self._tile = nav, tile
        settings = piece.settings
        self._wakes_at = now + settings.get("delay", 0)
        radius, speed = settings["radius"] * tile, settings["speed"] * tile
        self._swims = "water_speed" in settings and "water" in nav.grid.terrain
        terrain_costs = None
        if self._swims:  # Any finite cost opens the water. This makes the cheapest path quickest.
            terrain_costs = {"water": settings["speed"] / settings["water_speed"]}
        places = spread(nav.grid, piece.position, settings.get("count", 1), radius, terrain_costs)
        seconds = BRUTE_SECONDS_TO_FULL_SPEED if piece.kind == "brute" else SECONDS_TO_FULL_SPEED
        self.agents = [
            nav.add_agent(
                sprites.figure(piece.kind, place, radius),
                speed=speed,
                radius=radius,
                acceleration=speed / seconds,
                facing="right",
                terrain_costs=terrain_costs,
                ground_slows=True,
                body=None if piece.kind in WITH_BODIES else False,
            )
            for place in places
        ]

    def update(self, player: arcade.Sprite, now: float, is_flare_lit: bool) -> None:
        """Agents keep their orders, so this gives new ones only when the mood changes."""
        mood = Mood.AWAKE if now >= self._wakes_at else Mood.ASLEEP
        mood = Mood.AFRAID if is_flare_lit and self.piece.kind != "wisp" else mood
        if mood is not self.mood:
            self.mood = mood
            for agent in self.agents:
                self._order(agent, player)
        if self._swims:
            self._swim()

    def _swim(self) -> None:
        grid = self._nav.grid
        for agent in self.agents:
            cell = grid.cell_at(agent.sprite.position)
            is_wet = cell and "water" in grid.terrain and grid.terrain["water"][cell[1], cell[0]]
            agent.speed = self.piece.settings["water_speed" if is_wet else "speed"] * self._tile

    def retarget(self) -> None:
        """Give the orders again at the next update, for a new player sprite."""
        self.mood = None

    def _order(self, agent: NavigationAgent, player: arcade.Sprite) -> None:
        settings, tile = self.piece.settings, self._tile
        if self.mood is Mood.ASLEEP:
            agent.stop()
        elif self.mood is Mood.AFRAID:
            agent.flee(player, safe_distance=PANIC_DISTANCE * tile)
        elif self.piece.kind == "wisp":
            agent.flee(player, safe_distance=settings["safe_distance"] * tile)
        elif not settings["sight"]:
            agent.chase(player)
        else:
            # A chase with a sight range leaves the earlier order in force until the player is seen.
            if self.piece.route:
                agent.patrol(self.piece.route)
            else:
                agent.wander(around=self.piece.position, distance=ROAMING * tile)
            water = self._nav.grid.terrain.keys() & {"water"}
            agent.chase(player, sight_range=settings["sight"] * tile, see_over=water)

    def kill(self, agent: NavigationAgent) -> None:
        self.agents.remove(agent)
        agent.sprite.kill()
