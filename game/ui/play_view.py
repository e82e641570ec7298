"""Joins the world to the window: input goes in, and pictures and sounds come out."""

import math

import arcade
from arcade import key
from pymunk import Vec2d

from pathing import Level, LevelError, load_level

from ..autopilot import Autopilot
from ..pieces import Point
from ..world import Outcome, World
from .controls import GIZMO_KEYS, MOVES
from .effects import Sounds
from .hud import Hud
from .stage import Stage

LONGEST_STEP = 1 / 45  # Seconds. A longer frame is split, so that nothing tunnels.
LONGEST_FRAME = 1 / 15  # Past this the game slows down rather than leaps.
ZOOM_PER_NOTCH = 1.12  # Of the mouse wheel.
NOTICES = {"reload": "Level reloaded", "unlock": "That was the last gem. The exit is open!"}


class PlayView(arcade.View):
    def __init__(
        self,
        level: Level,
        *,
        agents: int | None = None,
        gizmos: bool = False,
        autoplay: bool = False,
        muted: bool = False,
    ) -> None:
        super().__init__()
        self._agents, self._autoplay = agents, autoplay
        self._sounds = Sounds(muted)
        self._held: set[int] = set()
        self._mouse: Point | None = None
        self._enter(World(level, agents=agents, watch=True))
        self.world.nav.gizmos.enabled = gizmos

    def _enter(self, world: World) -> None:
        self.world, self.stage, self.hud = world, Stage(world), Hud(world)
        self.is_paused = False
        self._autopilot = Autopilot(world) if self._autoplay else None
        world.nav.gizmos.panel_corner = "bottom right"
        world.announce = self._on_announcement

    def _on_announcement(self, event: str, position: Point) -> None:
        self.stage.show(event, position)
        self._sounds.play(event)
        if event in NOTICES:
            self.hud.notify(NOTICES[event])

    def _start(self, next_level: bool) -> None:
        """Begin this level again, or the next. If that fails, play goes on and shows why."""
        old = self.world
        name = old.settings["next"]
        if next_level and not name:
            self.hud.notify("This is the last level")
            return
        try:
            level = load_level(old.level.path.parent / name) if next_level else old.level
            world = World(level, agents=self._agents, watch=True)
        except LevelError as error:
            old.problem = error
            return
        world.problem = None if next_level else old.nav.reload_error
        for switch in ("enabled", *GIZMO_KEYS.values()):
            setattr(world.nav.gizmos, switch, getattr(old.nav.gizmos, switch))
        old.close()
        self._enter(world)

    def on_update(self, delta_time: float) -> None:
        delta_time = min(delta_time, LONGEST_FRAME)
        if self.is_paused:
            self.world.nav.update(0)  # Saves still show.
            self.stage.update(0)
        else:
            self._steer()
            steps = math.ceil(delta_time / LONGEST_STEP)
            for _ in range(steps):
                self.world.update(delta_time / steps)
            self.stage.update(delta_time)
        self.stage.camera.follow(delta_time)
        self.hud.update(delta_time)

    def _steer(self) -> None:
        if self._autopilot:
            self._autopilot.update()
        else:
            steps = {MOVES[held] for held in self._held}
            self.world.player.heading = Vec2d(sum(x for x, _ in steps), sum(y for _, y in steps))

    def on_draw(self) -> None:
        self.stage.draw(self._in_world(*self._mouse) if self._mouse and self._is_live else None)
        self.world.nav.draw_gizmos()
        self.hud.draw(self.is_paused, self._door_prompt())

    def _door_prompt(self) -> Point | None:
        doorway = self.world.obstacles.doorway_near(self.world.player.position)
        if doorway is None or not self._is_live:
            return None
        above = (doorway.center_x, doorway.center_y + self.world.tile * 0.9)
        x, y = self.stage.camera.project(above)
        return x - 11, y

    @property
    def _is_live(self) -> bool:
        return not (self.is_paused or self.world.outcome)

    def _in_world(self, x: float, y: float) -> Point:
        point = self.stage.camera.unproject((x, y))
        return point.x, point.y

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in MOVES:
            self._held.add(symbol)
        elif symbol in GIZMO_KEYS:
            self._flip_gizmo(GIZMO_KEYS[symbol])
        else:
            self._command(symbol)

    def _command(self, symbol: int) -> None:
        world = self.world
        match symbol:
            case key.SPACE if self._is_live:
                self._steer()  # A key pressed in this same frame aims the dash.
                world.dash()
            case key.E if self._is_live:
                world.use_door()
            case key.P | key.ESCAPE | key.H if not world.outcome:
                self.is_paused = not self.is_paused
            case key.ENTER if world.outcome:
                self._start(next_level=world.outcome is Outcome.WON and world.settings["next"])
            case key.R | key.N:
                self._start(next_level=symbol == key.N)
            case key.G:
                world.nav.gizmos.enabled = not world.nav.gizmos.enabled
            case key.F5:
                world.nav.reload()
            case key.M:
                self._sounds.is_muted = not self._sounds.is_muted
                self.hud.notify("Sound off" if self._sounds.is_muted else "Sound on")
            case key.F11:
                self.window.set_fullscreen(not self.window.fullscreen)
            case key.Q if not self._is_live:  # Not in play, where it lies next to W and A.
                self.window.close()

    def _flip_gizmo(self, switch: str) -> None:
        gizmos = self.world.nav.gizmos
        setattr(gizmos, switch, not (gizmos.enabled and getattr(gizmos, switch)))
        gizmos.enabled = True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held.discard(symbol)

    def on_deactivate(self) -> None:
        """Keys let go in another window, such as Tiled's, are never reported."""
        self._held.clear()

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._mouse = (x, y)

    def on_mouse_leave(self, x: int, y: int) -> None:
        self._mouse = None

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if modifiers & key.MOD_SHIFT or button == arcade.MOUSE_BUTTON_MIDDLE:
            self._inspect(self._in_world(x, y))
            return
        if self._is_live and button == arcade.MOUSE_BUTTON_LEFT and not self.world.player.blocks:
            self.hud.notify("No walls left. Right-click a blue one to take it back.")
        self.on_mouse_drag(x, y, 0, 0, button, modifiers)

    def _inspect(self, point: Point) -> None:
        """A running beetle is hard to hit, so a near miss counts."""
        nav = self.world.nav
        nav.gizmos.enabled = True
        nav.gizmos.picked = next(iter(nav.agents_near(point, self.world.tile)), None)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self._mouse = (x, y)
        if self._is_live and not modifiers & key.MOD_SHIFT:
            if buttons & arcade.MOUSE_BUTTON_LEFT:
                self.world.build(self._in_world(x, y))
            elif buttons & arcade.MOUSE_BUTTON_RIGHT:
                self.world.demolish(self._in_world(x, y))

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self.stage.camera.magnify(ZOOM_PER_NOTCH**scroll_y)
