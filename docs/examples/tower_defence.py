"""Build a maze of towers, and keep the creeps from the flag. Bees fly over it.

Click to build, and right-click to sell. F freezes the creeps for 5 gold. G shows the gizmos.
"""

import math

import arcade

import pathing

IMAGES, TILE, COLUMNS, ROWS = ":resources:images", 48, 21, 13
START, FLAG = (TILE / 2, 6.5 * TILE), (20.5 * TILE, 6.5 * TILE)
RANGE, PRICE, SPEED = 110, 5, 80


class Game(arcade.View):
    def __init__(self):
        super().__init__(background_color=(96, 150, 84))
        self.towers, self.creeps = arcade.SpriteList(), arcade.SpriteList()
        self.flag = arcade.Sprite(f"{IMAGES}/items/flagRed1.png", 0.4, *FLAG)
        manager = pathing.GridManager(pathing.Grid([[0] * COLUMNS] * ROWS, cell_size=TILE))
        manager.add_obstacles(self.towers)
        self.nav = pathing.Navigation(manager)
        self.nav.gizmos.enabled = False
        self.gold, self.lives, self.spawned = 60, 20, 0
        self.next_spawn, self.thaw_at = 3.0, 0.0
        self.hover, self.preview, self.shots = None, None, []
        self.label = arcade.Text("", 12, ROWS * TILE - 28, font_size=16)

    def new_tower(self, point):
        """A tower on the free cell at a point, or `None`."""
        grid = self.nav.grid
        if not grid.is_walkable(point):
            return None
        centre = grid.center_of(grid.cell_at(point))
        return arcade.Sprite(f"{IMAGES}/tiles/boxCrate_double.png", TILE / 128, *centre)

    def route_with(self, tower):
        """The creeps' route if this tower were built, or `None` if it would shut any of them in."""
        grid, walkers = self.nav.grid, [creep for creep in self.nav.agents if not creep.flying]
        self.towers.append(tower)
        is_open = all(grid.is_reachable(creep.position, FLAG) for creep in walkers)
        route = grid.find_path(START, FLAG, radius=14) if is_open else None
        self.towers.remove(tower)
        return route

    def on_mouse_motion(self, x, y, dx, dy):
        self.hover = self.new_tower((x, y))
        self.preview = self.hover and self.route_with(self.hover)

    def on_mouse_press(self, x, y, button, modifiers):
        tower = self.new_tower((x, y))
        if button == arcade.MOUSE_BUTTON_RIGHT:
            for sold in arcade.get_sprites_at_point((x, y), self.towers):
                sold.kill()
                self.gold += PRICE - 1
        elif tower and self.gold >= PRICE and self.route_with(tower):
            self.towers.append(tower)
            self.gold -= PRICE
        self.on_mouse_motion(x, y, 0, 0)

    def on_key_press(self, key, modifiers):
        if key == arcade.key.F and self.gold >= 5:
            self.gold, self.thaw_at = self.gold - 5, self.nav.time + 3
        elif key == arcade.key.G:
            self.nav.gizmos.enabled = not self.nav.gizmos.enabled

    def spawn(self):
        self.spawned += 1
        self.next_spawn += 6 if self.spawned % 12 == 0 else 0.7
        flies = self.spawned % 6 == 0
        sprite = arcade.Sprite(
            f"{IMAGES}/enemies/{'bee' if flies else 'slimeBlue'}.png", 0.3, *START
        )
        sprite.health = 30 + self.spawned
        self.creeps.append(sprite)
        creep = self.nav.add_agent(sprite, speed=SPEED, radius=14, flying=flies)
        creep.go_to(FLAG).push_handlers(on_target_reached=self.leak)

    def leak(self, creep):
        creep.sprite.kill()
        self.lives -= 1

    def on_update(self, delta_time):
        if self.lives <= 0:
            return
        if self.nav.time >= self.next_spawn:
            self.spawn()
        is_frozen = self.nav.time < self.thaw_at
        for creep in self.nav.agents:
            creep.speed = 0 if is_frozen else SPEED
            creep.sprite.color = arcade.color.CYAN if is_frozen else arcade.color.WHITE
        self.nav.update(delta_time)
        self.shots = []
        for tower in self.towers:
            if near := self.nav.agents_near(tower.position, RANGE):
                self.fire(tower, min(near, key=lambda creep: creep.distance_left), delta_time)

    def fire(self, tower, creep, delta_time):
        self.shots += [tower.position, creep.position]
        creep.sprite.health -= 12 * delta_time
        if creep.sprite.health <= 0:
            creep.sprite.kill()
            self.gold += 1

    def on_draw(self):
        self.clear()
        if self.preview:
            arcade.draw_line_strip(list(self.preview), (255, 255, 255, 150), 3)
        if self.hover:
            self.hover.color = (255, 255, 255, 130) if self.preview else (255, 40, 40, 200)
            arcade.draw_sprite(self.hover)
        self.towers.draw()
        arcade.draw_sprite(self.flag)
        self.creeps.draw()
        if self.shots:
            arcade.draw_lines(self.shots, arcade.color.YELLOW, 2)
        self.nav.draw_gizmos()
        lives = f"Lives: {self.lives}" if self.lives > 0 else "Game over"
        self.label.text = f"{lives}   Gold: {self.gold}   Wave: {math.ceil(self.spawned / 12)}"
        self.label.draw()


if __name__ == "__main__":
    arcade.Window(COLUMNS * TILE, ROWS * TILE, "A tower defence").run(Game())
