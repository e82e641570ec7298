"""Slimes chase the player in a game that uses `arcade.PymunkPhysicsEngine`.

Arrow keys move. The five lines marked `# pathing` are all that was added.
"""

import arcade

import pathing  # pathing

IMAGES = ":resources:images"
KEYS = {
    arcade.key.LEFT: arcade.Vec2(-1, 0),
    arcade.key.RIGHT: arcade.Vec2(1, 0),
    arcade.key.UP: arcade.Vec2(0, 1),
    arcade.key.DOWN: arcade.Vec2(0, -1),
}


class Game(arcade.View):
    def __init__(self):
        super().__init__(background_color=arcade.color.AMAZON)
        self.scene, self.heading = arcade.Scene(), arcade.Vec2()
        self.engine = arcade.PymunkPhysicsEngine(damping=0.002)
        walls = arcade.SpriteList()
        for x, door in [(208, 496), (400, 112), (592, 400)]:
            for y in range(16, 608, 32):
                if abs(y - door) > 32:
                    walls.append(arcade.Sprite(f"{IMAGES}/tiles/boxCrate_double.png", 0.25, x, y))
        self.scene.add_sprite_list("Walls", sprite_list=walls)
        self.engine.add_sprite_list(walls, body_type=self.engine.STATIC)
        self.player = arcade.Sprite(f"{IMAGES}/alien/alienBlue_front.png", 0.2, 100, 100)
        self.scene.add_sprite("Player", self.player)
        self.engine.add_sprite(self.player, moment_of_inertia=self.engine.MOMENT_INF)

        manager = pathing.GridManager.from_sprites(walls, cell_size=32, size=(25, 19))  # pathing
        self.nav = pathing.Navigation(manager, physics=self.engine)  # pathing
        for y in (100, 200, 300):
            slime = arcade.Sprite(f"{IMAGES}/enemies/slimeBlock.png", 0.25, 700, y)
            self.scene.add_sprite("Enemies", slime)
            self.engine.add_sprite(slime, moment_of_inertia=self.engine.MOMENT_INF)
            self.nav.add_agent(slime, speed=140).chase(self.player)  # pathing

    def on_key_press(self, key, modifiers):
        self.heading += KEYS.get(key, arcade.Vec2())

    def on_key_release(self, key, modifiers):
        self.heading -= KEYS.get(key, arcade.Vec2())

    def on_update(self, delta_time):
        self.engine.apply_force(self.player, self.heading * 1500)
        self.nav.update(delta_time)  # pathing
        self.engine.step(delta_time)

    def on_draw(self):
        self.clear()
        self.scene.draw()


if __name__ == "__main__":
    arcade.Window(800, 608, "Chasers with pymunk").run(Game())
