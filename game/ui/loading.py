"""The screen shown while `pathing` compiles or loads its kernels."""

import arcade

import pathing

from .painter import DIM, GOLD, INK, Painter

TITLE = "Sunken Temple"
# A picture, how far along the bar it starts, and its size.
CHASE = [("brute", 14, 76), ("guard", 78, 48), ("swarm", 124, 48), ("player", 190, 48)]
BAR_WIDTH, LEAD = 420, 195


class LoadingView(arcade.View):
    def __init__(self) -> None:
        super().__init__()
        self.share = 0.0
        self._paint = Painter()

    def warm_up(self) -> None:
        """Blocks until the kernels are ready, redrawing between them."""
        pathing.warm_up(self._on_progress)

    def _on_progress(self, done: int, total: int) -> None:
        self.share = done / total
        self.window.dispatch_events()
        self.on_draw()
        self.window.flip()

    def on_close(self) -> None:
        raise SystemExit(0)

    def on_draw(self) -> None:
        paint, (x, y) = self._paint, self.window.center
        self.clear(INK)
        self.window.default_camera.use()
        left = x - BAR_WIDTH / 2
        paint.put(paint.label(TITLE, 44, GOLD), x, y + 110, anchor=0.5)
        paint.panel(arcade.XYWH(x, y + 8, BAR_WIDTH + 60, 76), "floor")
        paint.meter(arcade.XYWH(x, y - 50, BAR_WIDTH + 60, 8), self.share, GOLD)
        for name, ahead, size in CHASE:
            paint.icon(name, left + ahead + LEAD * self.share, y + 8, size)
        paint.icon("gem", left + BAR_WIDTH, y + 8)
        note = "Getting the pathfinder ready. The first start compiles it, and takes the longest."
        paint.put(paint.label(note, 12, DIM), x, y - 82, anchor=0.5)
        paint.finish()
