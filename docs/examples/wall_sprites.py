"""Slimes chase the player in a game whose walls are just a `SpriteList`.

Arrow keys move. The five lines marked `# pathing` are all that was added.
"""

import arcade

import pathing  # pathing

IMAGES = ":resources:images"
KEYS = {
    arcade.key.LEFT: arcade.Vec2(-4, 0),
    arcade.key.RIGHT: arcade.Vec2(4, 0),
    arcade.key.UP: arcade.Vec2(0, 4),
    arcade.key.DOWN: arcade.Vec2(0, -4),
}


class Game(arcade.View):
    def __init__(self):
        super().__init__(background_color=arcade.color.AMAZON)
        self.scene = arcade.Scene()
        walls = arcade.SpriteList(use_spatial_hash=True)
        for x, door in [(208, 496), (400, 112), (592, 400)]:
            for y in range(16, 608, 32):
                if abs(y - door) > 32:
                    walls.append(arcade.Sprite(f"{IMAGES}/tiles/boxCrate_double.png", 0.25, x, y))
        self.scene.add_sprite_list("Walls", sprite_list=walls)
        self.player = arcade.Sprite(f"{IMAGES}/alien/alienBlue_front.png", 0.2, 100, 100)
        self.scene.add_sprite("Player", self.player)
        self.engine = arcade.PhysicsEngineSimple(self.player, walls)

        manager = pathing.GridManager.from_sprites(walls, cell_size=32, size=(25, 19))  # pathing
        self.nav = pathing.Navigation(manager)  # pathing
        for y in (100, 200, 300):
            slime = arcade.Sprite(f"{IMAGES}/enemies/slimeBlock.png", 0.25, 700, y)
            self.scene.add_sprite("Enemies", slime)
            self.nav.add_agent(slime, speed=140).chase(self.player)  # pathing

    def on_key_press(self, key, modifiers):
        self.player.velocity += KEYS.get(key, arcade.Vec2())

    def on_key_release(self, key, modifiers):
        self.player.velocity -= KEYS.get(key, arcade.Vec2())

    def on_update(self, delta_time):
        self.engine.update()
        self.nav.update(delta_time)  # pathing

    def on_draw(self):
        self.clear()
        self.scene.draw()


if __name__ == "__main__":
    arcade.Window(800, 608, "Chasers among wall sprites").run(Game())
