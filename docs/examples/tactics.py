"""Three heroes against the zombies, turn by turn, on a map of hexagons from Tiled.

Click a hero, and then a tile in its range. A unit that stops beside a foe hits it. Space ends
your turn. Edit tactics.tmx in Tiled and save, and the ground changes while you play.
"""

from pathlib import Path

import arcade
from arcade.math import lerp_2d
from arcade.shape_list import ShapeElementList, create_polygon

import pathing

MAP = Path(__file__).with_name("tactics.tmx")
SIGHT = 5  # Tiles.
SPEED = 260  # Pixels per second.
# The board decides where units go, so no wall and no other agent may push their sprites.
ON_RAILS = {"flying": True, "avoidance": False, "offset": (0, 0)}
INK, RANGE = (36, 29, 59), (255, 230, 60, 140)
SEEN_BY_OTHERS, UNSEEN = (*INK, 80), (*INK, 170)


class Unit(arcade.Sprite):
    """Made from a point on the map's layer "Units", with that point's properties."""

    def __init__(self, spawn, board):
        values = spawn.properties
        path = f":resources:images/animated_characters/{values['picture']}_idle.png"
        super().__init__(path, scale=0.45)
        self.tile = board.tile_at(spawn.position)
        self.position = board.center_of(self.tile)
        self.is_hero = spawn.class_name == "hero"
        self.moves, self.health = values["moves"], values["health"]
        self.terrain_costs = {"water": 1} if values.get("swims") else None


class Game(arcade.View):
    def __init__(self, path=MAP):
        self.level = level = pathing.load_level(path)
        super().__init__(background_color=level.background_color)
        self.board = pathing.Board.from_level(level)
        self.nav = pathing.Navigation(pathing.GridManager.from_level(level), watch=True)
        self.nav.push_handlers(on_reload=lambda level: self.select(self.selected))
        self.units = arcade.SpriteList()
        for spawn in level.objects:
            if spawn.layer == "Units":
                unit = Unit(spawn, self.board)
                unit.agent = self.nav.add_agent(unit, speed=SPEED, **ON_RAILS)
                self.units.append(unit)
        self.label = arcade.Text("", 14, self.window.height - 27, font_size=14)
        self.walker, self.route, self.hovered = None, [], None
        self.begin_turn(is_hero=True)

    # What the board is asked.

    def side(self, is_hero):
        return [unit for unit in self.units if unit.is_hero == is_hero]

    def rules_for(self, unit):
        """Foes bar the way. Friends let a unit by, but it cannot stop on them."""
        return {
            "occupied": [foe.tile for foe in self.side(not unit.is_hero)],
            "passable": [friend.tile for friend in self.side(unit.is_hero)],
            "terrain_costs": unit.terrain_costs,
        }

    def range_of(self, unit):
        return self.board.reach(unit.tile, unit.moves, **self.rules_for(unit))

    def path_of(self, unit, goal):
        return self.board.find_path(unit.tile, goal, **self.rules_for(unit))

    def sight_of(self, unit):
        return self.board.field_of_view(unit.tile, SIGHT, see_over=["water"])

    def choose_move(self, enemy):
        """As far as it can get toward the nearest hero, once any zombie has seen that one."""
        seen = set().union(*map(self.sight_of, self.side(is_hero=False)))
        paths = [self.path_of(enemy, hero.tile) for hero in self.side(True) if hero.tile in seen]
        path = min(filter(None, paths), key=len, default=[enemy.tile])
        in_range = self.range_of(enemy)
        return [tile for tile in path if tile in in_range][-1]

    # Turns.

    def begin_turn(self, is_hero):
        self.is_heroes_turn, self.waiting = is_hero, self.side(is_hero)
        self.select(None)

    def move(self, unit, goal):
        self.walker, self.route = unit, self.path_of(unit, goal)
        self.waiting.remove(unit)
        self.select(None)

    def walk_on(self, unit):
        """Walk the route as far as the next portal, or jump through that."""
        walk = [self.route.pop(0)]
        while self.route and self.board.distance(walk[-1], self.route[0]) == 1:
            walk.append(self.route.pop(0))
        unit.position, unit.tile = self.board.center_of(walk[0]), walk[-1]
        unit.agent.follow_path(map(self.board.center_of, walk))

    def strike(self, unit):
        foes = self.side(not unit.is_hero)
        beside = [foe for foe in foes if self.board.distance(unit.tile, foe.tile) == 1]
        if foe := min(beside, key=lambda foe: foe.health, default=None):
            foe.health -= 1
            if foe.health == 0:
                foe.kill()

    def on_update(self, delta_time):
        self.nav.update(delta_time)
        if self.walker and not self.walker.agent.is_navigation_finished():
            return
        if self.route:
            self.walk_on(self.walker)
        elif self.walker:
            self.strike(self.walker)
            self.walker = None
            self.select(None)
        elif not self.waiting and self.side(not self.is_heroes_turn):
            self.begin_turn(not self.is_heroes_turn)
        elif self.waiting and not self.is_heroes_turn:
            self.move(self.waiting[0], self.choose_move(self.waiting[0]))

    # Input.

    def on_mouse_motion(self, x, y, dx, dy):
        self.hovered = self.board.tile_at((x, y))

    def on_mouse_press(self, x, y, button, modifiers):
        tile = self.board.tile_at((x, y))
        if tile in self.choices:
            self.move(self.selected, tile)
        elif self.is_heroes_turn and not self.walker:
            self.select(next((unit for unit in self.waiting if unit.tile == tile), None))

    def on_key_press(self, key, modifiers):
        if key == arcade.key.SPACE and self.is_heroes_turn:
            self.waiting.clear()
            self.select(None)

    # Drawing.

    def select(self, unit):
        """Light up a hero's range, and shade the tiles that it, or every hero, cannot see."""
        self.selected, self.choices = unit, self.range_of(unit) if unit else {}
        self.seen = set().union(*map(self.sight_of, self.side(is_hero=True)))
        own_sight = self.sight_of(unit) if unit else self.seen
        self.shades = ShapeElementList()
        for column in range(self.board.columns):
            for row in range(self.board.rows):
                tile = column, row
                if tile not in own_sight:
                    self.shade(tile, SEEN_BY_OTHERS if tile in self.seen else UNSEEN)
                if tile in self.choices:
                    self.shade(tile, RANGE, size=0.86)

    def shade(self, tile, color, size=1):
        center = self.board.center_of(tile)
        corners = [lerp_2d(center, corner, size) for corner in self.board.corners_of(tile)]
        self.shades.append(create_polygon(corners, color))

    def on_draw(self):
        self.clear()
        self.level.scene.draw()
        self.shades.draw()
        if self.hovered in self.choices:
            points = list(map(self.board.center_of, self.path_of(self.selected, self.hovered)))
            arcade.draw_line_strip(points, INK, 4)
            arcade.draw_polygon_outline(self.board.corners_of(self.hovered), INK, 3)
        for unit in self.units:
            unit.visible = unit.is_hero or self.board.tile_at(unit.position) in self.seen
            if unit in self.waiting and unit.is_hero:
                arcade.draw_polygon_outline(self.board.corners_of(unit.tile), arcade.color.WHITE, 3)
        self.units.draw()
        for unit in self.units:
            for pip in range(unit.health if unit.visible else 0):
                x = unit.center_x + 8 * (pip - (unit.health - 1) / 2)
                arcade.draw_circle_filled(x, unit.center_y + 21, 3.5, arcade.color.RED, 0, 12)
        self.label.text = self.message()
        self.label.draw()

    def message(self):
        if not self.side(is_hero=True):
            return "The zombies win."
        if not self.side(is_hero=False):
            return "You win!"
        if not self.is_heroes_turn:
            return "The zombies move."
        if self.selected:
            return "Click a yellow tile to move, or the hero to stay. Stop beside a foe to hit it."
        return "Click a hero with a white outline. Space ends your turn."


if __name__ == "__main__":
    arcade.Window(980, 632, "Tactics on hexagons").run(Game())
