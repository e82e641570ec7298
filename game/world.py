"""The rules of the game. Nothing here draws, so it runs without a window."""

import math
from collections.abc import Callable
from enum import Enum, auto

import arcade
from pymunk import Vec2d

from pathing import GridManager, Level, LevelError, Navigation, NavigationAgent

from . import sprites
from .creatures import Mood, Pack
from .obstacles import CLEARANCE, OUTLINES, Obstacles
from .pieces import Piece, Point, read_level_settings, read_pieces
from .placing import complete, footing, tile_of
from .player import Player

ITEMS = ("gem", "heart", "flare", "exit")
# Distances from the player's edge, in tiles.
BITE_REACH, GRAB_REACH, DASH_REACH = 0.08, 0.4, 0.35


class Outcome(Enum):
    WON = auto()
    LOST = auto()


class World:
    """One attempt at a level. Raises `LevelError` if the level cannot be played."""

    player: Player

    def __init__(self, level: Level, *, agents: int | None = None, watch: bool = False) -> None:
        self.level = level
        self.tile = tile_of(level)
        self.time = 0.0
        self.outcome: Outcome | None = None
        self.problem: LevelError | None = None
        """Why the latest save is not in play."""
        self.announce: Callable[[str, Point], None] = lambda event, position: None
        """Told what happened and where, for sounds and sparks."""
        self.gems_found = 0
        self.flare_seconds = 0.0
        self.pieces: list[Piece] = []
        self.items: dict[Piece, arcade.Sprite] = {}
        self.packs: dict[Piece, Pack] = {}
        self.item_sprites: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(lazy=True)
        self.figures: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(lazy=True)
        self._pack_of: dict[NavigationAgent, Pack] = {}
        self._obstacle_of: dict[Piece, arcade.Sprite] = {}
        self._swarm_size = agents

        self.physics = arcade.PymunkPhysicsEngine()
        self.manager = GridManager.from_level(level)
        self.manager.add_walls(self.physics)
        self.obstacles = Obstacles(self.manager, self.physics, self.tile)
        self.nav = Navigation(self.manager, physics=self.physics, watch=watch)
        self.nav.push_handlers(on_reload=self._on_reload, on_reload_failed=self._on_reload_failed)
        try:
            self._follow_level()
        except LevelError:
            self.close()
            raise

    def close(self) -> None:
        self.nav.close()
        self.manager.close()

    def update(self, delta_time: float) -> None:
        """One tick. Creatures go on moving once the game is decided, but nothing more counts."""
        if self.outcome:
            self.player.heading = Vec2d(0, 0)
        else:
            self.time += delta_time
        self.flare_seconds = max(0, self.flare_seconds - delta_time)
        for pack in self.packs.values():
            pack.update(self.player.sprite, self.time, self.flare_seconds > 0)
        self.player.steer(self.nav.grid, delta_time)
        self.obstacles.update(delta_time)
        self.nav.update(delta_time)
        self.physics.step(delta_time)
        if not self.outcome:
            self._teleport()
            self._collect_items()
        if not self.outcome:
            self._meet_creatures()

    @property
    def gem_places(self) -> list[Point]:
        """Where the gems still to be found are, those that wisps carry included."""
        wisps = [pack for piece, pack in self.packs.items() if piece.kind == "wisp"]
        return self.places_of("gem") + [a.sprite.position for pack in wisps for a in pack.agents]

    @property
    def gem_total(self) -> int:
        return self.gems_found + len(self.gem_places)

    @property
    def goals(self) -> list[Point]:
        return self.gem_places or self.places_of("exit")

    @property
    def hint(self) -> str:
        """The text of the first hint whose rectangle the player is in."""
        for piece in self.pieces:
            if piece.kind == "hint":
                x, y = self.player.position - piece.position
                if abs(x) <= piece.size[0] / 2 and abs(y) <= piece.size[1] / 2:
                    return piece.settings["text"]
        return ""

    def dash(self) -> None:
        if self.player.dash():
            self.announce("dash", self.player.position)

    def use_door(self) -> None:
        if doorway := self.obstacles.doorway_near(self.player.position):
            moved = self.obstacles.toggle(doorway, self.player)
            self.announce("door" if moved else "refuse", doorway.position)

    def can_build(self, point: Point) -> bool:
        center = self.obstacles.tile_center(point)
        return (
            self.player.blocks > 0
            and self.obstacles.has_room(center, self.player)
            and all(math.dist(center, item.position) > self.tile * CLEARANCE for item in self.items)
        )

    def build(self, point: Point) -> None:
        if self.can_build(point):
            self.player.blocks -= 1
            self.obstacles.add_block(center := self.obstacles.tile_center(point))
            self.announce("build", center)

    def demolish(self, point: Point) -> None:
        if block := self.obstacles.block_at(point):
            self.player.blocks += 1
            self.obstacles.remove(block)
            self.announce("demolish", block.position)

    def places_of(self, kind: str) -> list[Point]:
        return [piece.position for piece in self.items if piece.kind == kind]

    def _teleport(self) -> None:
        if self.player.use_teleporter(self.nav.grid):
            self.announce("teleport", self.player.position)

    def _collect_items(self) -> None:
        player = self.player
        position, reach = player.position, player.radius + GRAB_REACH * self.tile
        for piece in [item for item in self.items if math.dist(item.position, position) < reach]:
            if piece.kind == "exit":
                if not self.gem_places:
                    self._finish(Outcome.WON)
            elif piece.kind != "heart" or player.health < player.full_health:
                self.items.pop(piece).kill()
                self._gain(piece, piece.position)

    def _gain(self, piece: Piece, position: Point) -> None:
        if piece.kind == "heart":
            self.player.health += 1
        elif piece.kind == "flare":
            self.flare_seconds = piece.settings["seconds"]
        else:
            self.gems_found += 1
            if not self.gem_places:
                self.announce("unlock", position)
        self.announce(piece.kind, position)

    def _meet_creatures(self) -> None:
        player = self.player
        reach = DASH_REACH if player.is_dashing else BITE_REACH
        for agent in self.nav.agents_near(player.position, player.radius + reach * self.tile):
            pack, position = self._pack_of[agent], agent.sprite.position
            is_afraid = pack.mood is Mood.AFRAID
            if pack.piece.kind == "wisp":
                self._kill(agent)
                self._gain(pack.piece, position)
            elif pack.piece.kind == "swarm" and (player.is_dashing or is_afraid):
                self._kill(agent)
                self.announce("squash", position)
            elif not is_afraid and player.hurt(pack.piece.settings["damage"], position):
                self.announce("hurt", player.position)
        if not player.health:
            self._finish(Outcome.LOST)

    def _kill(self, agent: NavigationAgent) -> None:
        self._pack_of.pop(agent).kill(agent)

    def _finish(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.announce(outcome.name.lower(), self.player.position)

    def _on_reload(self, level: Level) -> None:
        try:
            self._follow_level()
        except LevelError as error:
            self._on_reload_failed(error)
        else:
            self.problem = None
            self.announce("reload", self.player.position)
        self.player.move_to(footing(self.nav.grid, self.player.position, self.player.radius))

    def _on_reload_failed(self, error: LevelError) -> None:
        self.problem = error
        self.announce("refuse", self.player.position)

    def _follow_level(self) -> None:
        """Start afresh the pieces that the designer changed. The rest stay as play left them."""
        placed = read_pieces(self.level)
        pieces = complete(placed, self.level, self.nav.grid, self._swarm_size, self.pieces)
        self.settings = read_level_settings(self.level)
        before, after = set(self.pieces), set(pieces)
        for piece in before - after:
            self._remove(piece)
        # Obstacles go in first, so that no creature starts inside one.
        for piece in sorted(pieces, key=lambda piece: piece.kind not in OUTLINES):
            if piece not in before:
                self._add(piece)
        self.pieces = pieces

    def _add(self, piece: Piece) -> None:
        if piece.kind in OUTLINES:
            self._obstacle_of[piece] = self.obstacles.add(piece)
        elif piece.kind in ITEMS:
            name = "exit_shut" if piece.kind == "exit" else piece.kind
            self.items[piece] = sprites.prop(name, piece.position, self.tile)
            self.item_sprites.append(self.items[piece])
        elif piece.kind == "player":
            self.player = Player(piece, self.nav.grid, self.physics, self.tile)
            for pack in self.packs.values():
                pack.retarget()
        elif piece.kind in sprites.ART_RADII:
            pack = self.packs[piece] = Pack(piece, self.nav, self.tile, self.time)
            self._pack_of |= dict.fromkeys(pack.agents, pack)
            self.figures.extend([agent.sprite for agent in pack.agents])

    def _remove(self, piece: Piece) -> None:
        if piece in self._obstacle_of:
            self.obstacles.remove(self._obstacle_of.pop(piece))
        elif piece in self.items:
            self.items.pop(piece).kill()
        elif piece in self.packs:
            for agent in list(self.packs.pop(piece).agents):
                self._kill(agent)
        elif piece.kind == "player":
            self.player.sprite.kill()
