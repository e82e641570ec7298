"""What is drawn over the world: health and gems, hints, keys, errors, and the end cards."""

import arcade
from arcade import LBWH, XYWH
from arcade.types import Color

from ..player import DASH_WAIT
from ..world import Outcome, World
from .controls import GIZMO_SWITCHES, KEY_STRIP, KEY_TABLE
from .painter import BLUE, DIM, GOLD, GREEN, INK, RED, WHITE, Painter

EDGE, BAR = 14, 44  # The margin, and the height of a one-line panel, in pixels.
NOTICE_SECONDS = 2.5
CARD_DELAY = 0.7  # Seconds to see what happened before the end card covers it.
FULL_FLARE = 5  # The seconds that fill its meter.
MAX_TEXT, MAX_TITLE = 600, 40  # Characters of a map's text that are shown.


def clock_text(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


class Hud:
    def __init__(self, world: World) -> None:
        self._world = world
        self._window = arcade.get_window()
        self._paint, self._card_paint = Painter(), Painter()
        self._notice, self._notice_seconds = "", 0.0
        self._seconds_over = 0.0

    @property
    def title(self) -> str:
        return (self._world.settings["title"] or self._world.level.path.stem)[:MAX_TITLE]

    def notify(self, text: str) -> None:
        self._notice, self._notice_seconds = text, NOTICE_SECONDS

    def update(self, delta_time: float) -> None:
        self._notice_seconds -= delta_time
        self._seconds_over += delta_time if self._world.outcome else 0

    def draw(self, is_paused: bool, door_prompt: tuple[float, float] | None) -> None:
        self._window.default_camera.use()
        if door_prompt:
            self._draw_key(self._paint, self._paint.label("E", 10, INK), *door_prompt)
        self._draw_supplies()
        self._draw_title()
        self._draw_flare()
        self._draw_key_row(self._paint, KEY_STRIP, EDGE + 19)
        self._draw_message()
        nav, problem = self._world.nav, self._world.problem
        if nav.gizmos.enabled:
            self._draw_gizmo_switches()
        if problem and not (nav.gizmos.enabled and problem is nav.reload_error):  # They show it.
            self._draw_problem()
        self._paint.finish()
        if self._seconds_over > CARD_DELAY:
            self._draw_end_card()
        elif is_paused:
            self._draw_pause_card()
        self._card_paint.finish()

    def _draw_supplies(self) -> None:
        world, player, paint = self._world, self._world.player, self._paint
        gems = f"{world.gems_found} / {world.gem_total}"
        gem_label = paint.label(gems, 15, GOLD if world.gem_places else GREEN)
        block_label = paint.label(str(player.blocks), 15, WHITE if player.blocks else RED)
        width = 27 * player.full_health + gem_label.content_width + block_label.content_width + 250
        y = self._window.height - EDGE - BAR / 2
        paint.panel(LBWH(EDGE, y - BAR / 2, width, BAR))
        for heart in range(player.full_health):
            color = WHITE if heart < player.health else Color(110, 130, 170, 150)
            paint.icon("heart", EDGE + 26 + 27 * heart, y, 44, color)
        x: float = EDGE + 27 * player.full_health + 42
        paint.icon("gem", x, y, 40)
        x = paint.put(gem_label, x + 20, y) + 30
        paint.icon("block", x, y, 22)
        x = paint.put(block_label, x + 20, y) + 20
        x = paint.put(paint.label("Dash", 11, DIM), x, y) + 8
        color = DIM if player.dash_wait else BLUE
        paint.meter(LBWH(x, y - 4, 56, 8), 1 - player.dash_wait / DASH_WAIT, color)

    def _draw_title(self) -> None:
        world, paint = self._world, self._paint
        title = paint.label(self.title, 14)
        facts = paint.label(f"Agents: {len(world.figures):,}     {clock_text(world.time)}", 12, DIM)
        width = title.content_width + facts.content_width + 56
        right, y = self._window.width - EDGE, self._window.height - EDGE - BAR / 2
        paint.panel(LBWH(right - width, y - BAR / 2, width, BAR))
        paint.put(title, right - width + 18, y)
        paint.put(facts, right - 18, y, anchor=1)

    def _draw_flare(self) -> None:
        if seconds := self._world.flare_seconds:
            x, y = self._window.center_x, self._window.height - 2 * EDGE - 1.5 * BAR
            self._paint.panel(XYWH(x, y, 190, BAR))
            self._paint.icon("flare", x - 68, y, 40)
            self._paint.meter(LBWH(x - 44, y - 4, 120, 8), min(seconds / FULL_FLARE, 1), BLUE)

    def _draw_message(self) -> None:
        is_notice = self._notice_seconds > 0
        text = self._notice if is_notice else self._world.hint[:MAX_TEXT]
        if text and not (self._world.outcome or self._world.problem):
            label = self._paint.label(text, 14, GOLD if is_notice else WHITE, self._wrap)
            height = label.content_height + 22
            x, y = self._window.width / 2, EDGE + 46 + height / 2
            self._paint.panel(XYWH(x, y, label.content_width + 40, height))
            self._paint.put(label, x, y, anchor=0.5)

    @property
    def _wrap(self) -> int:
        return min(self._window.width - 120, 820)

    def _draw_problem(self) -> None:
        paint, level = self._paint, self._world.level
        reason = str(self._world.problem).replace(str(level.path), level.path.name)
        heading = paint.label("That did not load. Playing on with the last good level.", 14, RED)
        detail = paint.label(reason[:MAX_TEXT], 12, WHITE, self._wrap)
        width, height = max(heading.content_width, detail.content_width), detail.content_height
        left, top = (self._window.width - width) / 2, self._window.height - 2 * EDGE - BAR
        paint.panel(LBWH(left - 20, top - height - 58, width + 40, height + 58))
        paint.put(heading, left, top - 24)
        paint.put(detail, left, top - 43 - height / 2)

    def _draw_gizmo_switches(self) -> None:
        paint, gizmos = self._paint, self._world.nav.gizmos
        height = 27 * len(GIZMO_SWITCHES) + 48
        left, top = EDGE, self._window.height - 2 * EDGE - BAR
        paint.panel(LBWH(left, top - height, 172, height))
        for row, (digit, (switch, caption)) in enumerate(GIZMO_SWITCHES.items()):
            y = top - 25 - 27 * row
            self._draw_key(paint, paint.label(digit, 10, INK), left + 14, y)
            color = GREEN if getattr(gizmos, switch) else DIM
            paint.put(paint.label(caption, 11, color), left + 46, y)
        paint.put(paint.label("Shift-click to inspect", 10, DIM), left + 14, top - height + 20)

    def _draw_key(self, paint: Painter, label: arcade.Text, left: float, y: float) -> float:
        width = label.content_width + 14
        paint.panel(LBWH(left, y - 11, width, 22), "key")
        paint.put(label, left + 7, y + 1)
        return left + width

    def _draw_key_row(self, paint: Painter, keys: list[tuple[str, str]], y: float) -> None:
        pairs = [(paint.label(key, 10, INK), paint.label(action, 11, DIM)) for key, action in keys]
        width = sum(key.content_width + action.content_width + 38 for key, action in pairs) - 17
        x = (self._window.width - width) / 2
        paint.panel(XYWH(self._window.width / 2, y, width + 26, 38))
        for key, action in pairs:
            x = paint.put(action, self._draw_key(paint, key, x, y) + 7, y) + 17

    def _draw_card(self, heading: str, color: Color, width: int, height: int) -> float:
        """Dim the screen, draw a headed panel, and return the top of the room under the heading."""
        paint, (x, y) = self._card_paint, self._window.center
        arcade.draw_rect_filled(self._window.rect, (*INK.rgb, 110))
        paint.panel(XYWH(x, y, width, height))
        paint.put(paint.label(heading, 30, color), x, y + height / 2 - 50, anchor=0.5)
        return y + height / 2 - 100

    def _draw_pause_card(self) -> None:
        paint = self._card_paint
        top = self._draw_card("Paused", WHITE, 700, 380)
        for column, keys in enumerate(KEY_TABLE):
            x = self._window.center_x - 205 + 330 * column
            for row, (key, action) in enumerate(keys):
                label, y = paint.label(key, 10, INK), top - 12 - 32 * row
                self._draw_key(paint, label, x - label.content_width - 26, y)
                paint.put(paint.label(action, 12), x, y)

    def _draw_end_card(self) -> None:
        world, paint = self._world, self._card_paint
        time = clock_text(world.time)
        if world.outcome is Outcome.WON:
            top = self._draw_card("You got away!", GREEN, 480, 200)
            summary = f"{self.title}, in {time}"
            keys = [("Enter", "Next level")] if world.settings["next"] else []
            keys += [("R", "Play again")]
        else:
            top = self._draw_card("Caught!", RED, 480, 200)
            summary = f"You lasted {time} and found {world.gems_found} of {world.gem_total} gems"
            keys = [("R", "Try again")]
        paint.put(paint.label(summary, 13), self._window.center_x, top, anchor=0.5)
        self._draw_key_row(paint, [*keys, ("Q", "Quit")], top - 56)
