"""Bees chase the player through a platformer made with `arcade.load_tilemap`.

Arrow keys run and jump. The five lines marked `# pathing` are all that was added.
"""

import arcade

import pathing  # pathing

IMAGES = ":resources:images"


class Game(arcade.View):
    def __init__(self):
        super().__init__(background_color=arcade.color.SKY_BLUE)
        tile_map = arcade.load_tilemap(":resources:tiled_maps/level_2.json", scaling=0.25)
        self.scene = arcade.Scene.from_tilemap(tile_map)
        self.player = arcade.Sprite(f"{IMAGES}/alien/alienBlue_front.png", 0.2, 130, 70)
        self.scene.add_sprite("Player", self.player)
        self.engine = arcade.PhysicsEnginePlatformer(self.player, walls=self.scene["Platforms"])

        manager = pathing.GridManager.from_tilemap(tile_map, ["Platforms"])  # pathing
        self.nav = pathing.Navigation(manager)  # pathing
        for x in (600, 660, 720):
            bee = arcade.Sprite(f"{IMAGES}/enemies/bee.png", 0.2, x, 464)
            self.scene.add_sprite("Enemies", bee)
            self.nav.add_agent(bee, speed=110).chase(self.player)  # pathing

    def on_key_press(self, key, modifiers):
        if key == arcade.key.UP and self.engine.can_jump():
            self.engine.jump(14)
        self.player.change_x += 4 * ((key == arcade.key.RIGHT) - (key == arcade.key.LEFT))

    def on_key_release(self, key, modifiers):
        self.player.change_x -= 4 * ((key == arcade.key.RIGHT) - (key == arcade.key.LEFT))

    def on_update(self, delta_time):
        self.engine.update()
        self.nav.update(delta_time)  # pathing

    def on_draw(self):
        self.clear()
        self.scene.draw()


if __name__ == "__main__":
    arcade.Window(800, 640, "Chasers on a tile map").run(Game())
