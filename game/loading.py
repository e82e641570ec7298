"""The screen shown while `pathing` compiles or loads its kernels."""

import arcade

import pathing

from .painter import DIM, GOLD, INK, Painter

TITLE = "Sunken Temple"
CHASE = ("brute", "guard", "swarm", "swarm", "player")
BAR_WIDTH = 420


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
        paint.meter(arcade.XYWH(x, y - 40, BAR_WIDTH, 8), self.share, GOLD)
        for index, name in enumerate(CHASE):
            ahead = 46 * index + (BAR_WIDTH - 250) * self.share + (20 if name == "player" else 0)
            paint.icon(name, left + ahead + 12, y, 64 if name == "brute" else 48)
        paint.icon("gem", left + BAR_WIDTH, y)
        note = "Getting the pathfinder ready. The first start compiles it, and takes the longest."
        paint.put(paint.label(note, 12, DIM), x, y - 76, anchor=0.5)
        paint.finish()
