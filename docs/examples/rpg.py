"""Fetch the gem from the cave. Your robot comes along, and the zombies guard their ground.

Arrow keys walk, and so does a click. Space stuns the zombies near you. G shows the gizmos.
"""

import arcade

import pathing

IMAGES, TILE, SPEED = ":resources:images", 48, 190
TOWN = """
######################
#.......#.....~~.....#
#.v.....#.....~~..z..#
#.......#..v..~~.....#
####.####.....~~.....#
#..p.......p..~~.....#
#....................#
#.@...........~~.....>
#..p.......p..~~.....#
#.....##......~~..z..#
#..v..##......~~.....#
######################
"""
CAVE = """
######################
#......#......#......#
#......#..z...#...*..#
#......#......#......#
#......###.####......#
#.................z..#
#.......~~~~.........#
<.@.....~~~~..####.###
#.......~~~~..#......#
#..z..........#..z...#
#.............#......#
######################
"""
TILES = {"#": "tiles/brickGrey", "~": "tiles/water", ">": "tiles/signRight", "<": "tiles/signLeft"}
STEPS = {arcade.key.LEFT: -1, arcade.key.RIGHT: 1, arcade.key.UP: 1j, arcade.key.DOWN: -1j}


class Character(arcade.Sprite):
    """Picks its picture by the way that its agent goes."""

    def __init__(self, folder, name, position):
        path = f"{IMAGES}/animated_characters/{folder}/{name}"
        poses = ["idle", "climb0", "climb1", *(f"walk{frame}" for frame in range(8))]
        self.poses = {pose: arcade.load_texture(f"{path}_{pose}.png") for pose in poses}
        super().__init__(self.poses["idle"], 0.45, *position)

    def animate(self, agent, time):
        frame, pose = int(time * 12), "idle"
        if any(agent.velocity):
            pose = f"climb{frame // 3 % 2}" if agent.direction == "up" else f"walk{frame % 8}"
        self.texture = self.poses[pose]
        self.scale_x = -0.45 if agent.direction == "left" else 0.45


class Area:
    """One map, with its own `Navigation`."""

    def __init__(self, picture, colour):
        self.rows, self.colour = picture.split()[::-1], colour
        grid = pathing.Grid(self.mask("#~"), cell_size=TILE, terrain={"water": self.mask("~")})
        self.nav = pathing.Navigation(pathing.GridManager(grid))
        self.nav.gizmos.enabled = False
        self.tiles, self.zombies = arcade.SpriteList(), []
        for mark, image in TILES.items():
            for place in self.places(mark):
                self.tiles.append(arcade.Sprite(f"{IMAGES}/{image}.png", TILE / 128, *place))

    def mask(self, marks):
        return [[mark in marks for mark in row] for row in self.rows]

    def places(self, mark):
        cells = [
            (x, y) for y, row in enumerate(self.rows) for x, at in enumerate(row) if at == mark
        ]
        return [self.nav.grid.center_of(cell) for cell in cells]

    def add(self, folder, name, position, speed, **options):
        return self.nav.add_agent(
            Character(folder, name, position), speed=speed, radius=14, **options
        )


class Game(arcade.View):
    def __init__(self):
        super().__init__()
        self.town, self.cave = Area(TOWN, (96, 150, 84)), Area(CAVE, (70, 60, 66))
        self.area = town = self.town
        start = town.places("@")[0]
        self.hero = town.add("female_adventurer", "femaleAdventurer", start, SPEED, priority=1)
        self.robot = town.add("robot", "robot", (start[0], start[1] + TILE), SPEED * 1.1)
        self.robot.follow(self.hero.sprite, near=50, far=110)
        for home in town.places("v"):
            town.add("female_person", "femalePerson", home, 50).wander(
                around=home, distance=110, pause=(1, 3)
            )
        corners = [town.places("p")[index] for index in (0, 1, 3, 2)]
        town.add("male_person", "malePerson", corners[0], 80).patrol(corners, wait=1.5)
        for area in (town, self.cave):
            area.zombies = [self.add_zombie(area, home) for home in area.places("z")]
        self.gem = arcade.Sprite(f"{IMAGES}/items/gemBlue.png", 0.5, *self.cave.places("*")[0])
        self.cave.tiles.append(self.gem)
        self.keys, self.health, self.stun_time = set(), 100.0, 0.0
        self.label = arcade.Text("", 12, 14, font_size=16)

    def add_zombie(self, area, home):
        zombie = area.add("zombie", "zombie", home, 110).wander(around=home, distance=70)
        zombie.chase(self.hero.sprite, sight_range=240, leash=330, see_over="water")
        zombie.push_handlers(
            on_target_spotted=lambda agent: setattr(agent.sprite, "color", (255, 130, 130)),
            on_target_lost=lambda agent: setattr(agent.sprite, "color", arcade.color.WHITE),
        )
        return zombie

    def on_key_press(self, key, modifiers):
        self.keys.add(key)
        if key == arcade.key.SPACE and self.stun_time < -1:
            self.stun_time = 2
            for agent in self.area.nav.agents_near(self.hero.position, 120):
                if agent in self.area.zombies:
                    agent.speed = 0
        if key == arcade.key.G:
            self.area.nav.gizmos.enabled = not self.area.nav.gizmos.enabled

    def on_key_release(self, key, modifiers):
        self.keys.discard(key)
        if key in STEPS:
            self.hero.stop()

    def on_mouse_press(self, x, y, button, modifiers):
        self.hero.go_to((x, y))

    def on_update(self, delta_time):
        area, hero = self.area, self.hero
        if step := sum(STEPS.get(key, 0) for key in self.keys):
            hero.go_to((hero.position[0] + step.real * 16, hero.position[1] + step.imag * 16))
        area.nav.update(delta_time)
        self.stun_time -= delta_time
        for agent in area.nav.agents:
            agent.sprite.animate(agent, area.nav.time)
        for zombie in area.zombies:
            if self.stun_time < 0:
                zombie.speed = 110
            if zombie.speed and zombie.sprite.collides_with_sprite(hero.sprite):
                self.health -= 15 * delta_time
        if area is self.cave and hero.sprite.collides_with_sprite(self.gem):
            self.gem.kill()
        if self.health <= 0:
            self.health = 100
            self.enter(self.town, self.town.places("@")[0])
        elif area is self.town and hero.position[0] > 21 * TILE:
            self.enter(self.cave, self.cave.places("@")[0])
        elif area is self.cave and hero.position[0] < TILE:
            self.enter(self.town, (19.5 * TILE, 4.5 * TILE))

    def enter(self, area, place):
        self.area = area
        area.nav.adopt(self.hero, place)
        area.nav.adopt(self.robot, (place[0], place[1] + TILE))

    def on_draw(self):
        self.clear(self.area.colour)
        self.area.tiles.draw()
        for agent in sorted(self.area.nav.agents, key=lambda agent: -agent.position[1]):
            arcade.draw_sprite(agent.sprite)
        self.area.nav.draw_gizmos()
        task = "Fetch the gem from the cave" if self.gem.sprite_lists else "You have the gem!"
        self.label.text = f"{task}   Health: {self.health:.0f}"
        self.label.draw()


if __name__ == "__main__":
    arcade.Window(22 * TILE, 12 * TILE, "An RPG").run(Game())
