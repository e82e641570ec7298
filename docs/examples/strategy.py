"""Lead your tanks through the gate and defeat the red ones, while your workers gather gold.

Drag to select, and right-click to move. 1 to 4 pick a formation, H holds, A selects all, B buys a
tank for 10 gold, and G shows the gizmos.
"""

import itertools

import arcade

import pathing

IMAGES, TILE, COLUMNS, ROWS = ":resources:images", 32, 40, 24
TANKS = [("tank_blue", 0.5, 130), ("tank_green", 0.65, 100), ("tank_dark", 0.8, 70)]
FORMATIONS = {
    arcade.key.KEY_1 + at: name for at, name in enumerate(["box", "line", "wedge", "keep"])
}
RANGE, PRICE = 90, 10


class Game(arcade.View):
    def __init__(self):
        super().__init__(background_color=(205, 185, 140))
        self.scene = scene = arcade.Scene()
        for row in set(range(ROWS)) - {11, 12, 13}:
            self.place("Walls", "tiles/brickGrey", 0.25, 22.5, row + 0.5)
        self.base = self.place("Base", "tiles/boxCrate_double", 0.5, 3, 3)
        for column, row in [(10, 2), (16, 4), (19, 21)]:
            self.place("Mines", "items/gemYellow", 0.8, column, row).gold = 15
        manager = pathing.GridManager.from_sprites(
            scene["Walls"], cell_size=TILE, size=(COLUMNS, ROWS)
        )
        manager.add_obstacles(scene["Base"])
        manager.add_obstacles(scene["Mines"])
        self.nav = pathing.Navigation(manager)
        self.nav.gizmos.enabled = False

        self.kinds = itertools.cycle(TANKS)
        self.army = [
            self.add_tank(*next(self.kinds), 3 + at % 6 * 1.5, 12 + at // 6 * 1.5)
            for at in range(24)
        ]
        self.enemies = [
            self.add_tank("tank_red", 0.65, 80, 33 + at % 3 * 2, 6 + at // 3 * 4, "red")
            for at in range(12)
        ]
        for column in (5, 6, 7):
            worker = self.nav.add_agent(
                self.place("Units", "enemies/ladybug", 0.2, column, 5), speed=110
            )
            worker.go_to(scene["Mines"]).push_handlers(on_target_reached=self.work)
        self.selected, self.formation, self.gold = [], "box", 0
        self.drag, self.shots = None, []
        self.label = arcade.Text("", 12, ROWS * TILE - 28, arcade.color.BLACK, font_size=16)

    def place(self, layer, image, scale, column, row):
        sprite = arcade.Sprite(f"{IMAGES}/{image}.png", scale, column * TILE, row * TILE)
        self.scene.add_sprite(layer, sprite)
        return sprite

    def add_tank(self, image, scale, speed, column, row, team="blue"):
        sprite = self.place("Units", f"topdown_tanks/{image}", scale, column, row)
        sprite.health = 100 * scale
        return self.nav.add_agent(sprite, speed=speed, team=team, facing="down")

    def work(self, worker):
        """Carry one piece of gold at a time from the nearest mine."""
        if worker.target is self.base:
            self.gold += 1
            worker.go_to(self.scene["Mines"])
        else:
            mine = worker.target
            worker.go_to(self.base)
            mine.gold -= 1
            if not mine.gold:
                mine.kill()

    def on_mouse_press(self, x, y, button, modifiers):
        if button == arcade.MOUSE_BUTTON_RIGHT:
            self.nav.move_group(self.selected, (x, y), formation=self.formation)
        else:
            self.drag = (x, y), (x, y)

    def on_mouse_drag(self, x, y, dx, dy, buttons, modifiers):
        self.drag = self.drag and (self.drag[0], (x, y))

    def on_mouse_release(self, x, y, button, modifiers):
        if self.drag:
            box, clicked = self.box(), self.nav.agent_at((x, y))
            self.selected = [
                tank for tank in self.army if tank is clicked or box.point_in_rect(tank.position)
            ]
            self.drag = None

    def box(self):
        (left, right), (bottom, top) = map(sorted, zip(*self.drag, strict=True))
        return arcade.LRBT(left, right, bottom, top)

    def on_key_press(self, key, modifiers):
        self.formation = FORMATIONS.get(key, self.formation)
        if key == arcade.key.A:
            self.selected = list(self.army)
        elif key == arcade.key.H:
            for tank in self.selected:
                tank.hold()
        elif key == arcade.key.B and self.gold >= PRICE:
            self.gold -= PRICE
            self.army.append(self.add_tank(*next(self.kinds), 3, 5).go_to((4 * TILE, 9 * TILE)))
        elif key == arcade.key.G:
            self.nav.gizmos.enabled = not self.nav.gizmos.enabled

    def on_update(self, delta_time):
        self.nav.update(delta_time)
        self.shots = []
        for tanks, other_team in ((self.army, "red"), (self.enemies, "blue")):
            for tank in tanks:
                self.fire(tank, other_team, delta_time)
        for enemy in self.enemies:
            if near := self.nav.agents_near(enemy.position, 2 * RANGE, team="blue"):
                enemy.chase(near[0].sprite, stop_distance=RANGE)
        for tanks in (self.army, self.enemies, self.selected):
            tanks[:] = [tank for tank in tanks if tank.sprite.health > 0]

    def fire(self, tank, other_team, delta_time):
        for target in self.nav.agents_near(tank.position, RANGE, team=other_team):
            if self.nav.grid.has_line_of_sight(tank.position, target.position):
                self.shots += [tank.position, target.position]
                target.sprite.health -= 20 * delta_time
                if target.sprite.health <= 0:
                    target.sprite.kill()
                break

    def on_draw(self):
        self.clear()
        for tank in self.selected:
            arcade.draw_circle_outline(*tank.position, tank.radius + 2, arcade.color.WHITE, 2)
        self.scene.draw()
        if self.shots:
            arcade.draw_lines(self.shots, arcade.color.YELLOW, 2)
        if self.drag:
            arcade.draw_rect_outline(self.box(), arcade.color.WHITE)
        self.nav.draw_gizmos()
        left = f"Enemies: {len(self.enemies)}" if self.enemies else "You win!"
        self.label.text = f"{left}   Gold: {self.gold}   Formation: {self.formation}"
        self.label.draw()


if __name__ == "__main__":
    arcade.Window(COLUMNS * TILE, ROWS * TILE, "A strategy game").run(Game())
