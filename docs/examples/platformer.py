"""Collect the coins while a robot and a zombie hunt you, and a worm keeps watch on its ledge.

Arrow keys run, jump and climb. G shows the gizmos, and a click then picks an enemy.
The lines marked `# pathing` are all the navigation that there is.
"""

import arcade

import pathing  # pathing

IMAGES = ":resources:images"
GRAVITY, SPEED, JUMP_SPEED = 1, 6, 20
KEYS = arcade.key


class Character(arcade.Sprite):
    """Picks its picture by what it is doing."""

    def __init__(self, folder, name, position):
        poses = ["idle", "jump", "fall", "climb0", "climb1", *(f"walk{at}" for at in range(8))]
        path = f"{IMAGES}/animated_characters/{folder}/{name}"
        self.poses = {pose: arcade.load_texture(f"{path}_{pose}.png") for pose in poses}
        super().__init__(self.poses["idle"], 0.6, *position)

    def animate(self, motion):
        strides = {
            "walk": f"walk{self.center_x // 12 % 8:.0f}",
            "climb": f"climb{self.center_y // 24 % 2:.0f}",
        }
        self.texture = self.poses.get(strides.get(motion, motion), self.poses["idle"])
        if self.change_x:
            self.scale_x = 0.6 if self.change_x > 0 else -0.6


class Game(arcade.View):
    def __init__(self):
        super().__init__(background_color=arcade.color.CORNFLOWER_BLUE)
        tile_map = arcade.load_tilemap(":resources:tiled_maps/map_with_ladders.json", scaling=0.5)
        self.scene = scene = arcade.Scene.from_tilemap(tile_map)
        scene["Moving Platforms"][0].change_y = 3  # The map's own lift is slow.
        self.player = Character("female_adventurer", "femaleAdventurer", (128, 110))
        self.engine = arcade.PhysicsEnginePlatformer(
            self.player, scene["Moving Platforms"], GRAVITY, scene["Ladders"], scene["Platforms"]
        )
        robot = Character("robot", "robot", (1000, 1000))
        zombie = Character("zombie", "zombie", (720, 110))
        worm = arcade.Sprite(f"{IMAGES}/enemies/wormGreen.png", 0.4, 220, 480)
        for sprite in (robot, zombie, worm):
            scene.add_sprite("Enemies", sprite)
        scene.add_sprite("Player", self.player)

        self.nav = pathing.PlatformNavigation.from_engine(self.engine)  # pathing
        self.hunters = [
            self.nav.add_agent(robot, speed=3, jump_speed=20).chase(self.player),  # pathing
            self.nav.add_agent(zombie, speed=2, jump_speed=20).chase(self.player),  # pathing
        ]
        self.nav.add_agent(worm, speed=1, jump_speed=0).wander()  # pathing
        self.nav.gizmos.enabled, self.nav.gizmos.panel_corner = False, "top left"  # pathing

        self.worm, self.keys, self.caught = worm, set(), 0
        self.starts = {sprite: sprite.position for sprite in (self.player, robot, zombie)}
        self.camera = arcade.Camera2D(position=(640, 540), zoom=self.window.height / 1100)
        self.label = arcade.Text("", 16, 12, font_size=16)

    def on_key_press(self, key, modifiers):
        self.keys.add(key)
        if key == KEYS.UP and self.engine.can_jump() and not self.engine.is_on_ladder():
            self.engine.jump(JUMP_SPEED)
        if key == KEYS.G:
            self.nav.gizmos.enabled = not self.nav.gizmos.enabled  # pathing

    def on_key_release(self, key, modifiers):
        self.keys.discard(key)

    def on_mouse_press(self, x, y, button, modifiers):
        self.nav.gizmos.pick(self.camera.unproject((x, y)))  # pathing

    def on_fixed_update(self, delta_time):
        self.move_player()
        self.nav.update()  # pathing
        for hunter in self.hunters:
            hunter.sprite.animate(hunter.motion)
        if self.worm.change_x:
            self.worm.scale_x = -0.4 if self.worm.change_x > 0 else 0.4
        for coin in self.player.collides_with_list(self.scene["Coins"]):
            coin.kill()
        if self.player.collides_with_list(self.scene["Enemies"]) or self.player.top < 0:
            self.caught += 1
            for sprite, start in self.starts.items():
                sprite.position, sprite.change_y = start, 0

    def move_player(self):
        player, keys, is_climbing = self.player, self.keys, self.engine.is_on_ladder()
        player.change_x = SPEED * ((KEYS.RIGHT in keys) - (KEYS.LEFT in keys))
        if is_climbing:
            player.change_y = SPEED * ((KEYS.UP in keys) - (KEYS.DOWN in keys))
        self.engine.update()
        if self.engine.can_jump():
            player.animate("walk" if player.change_x else "stand")
        else:
            player.animate("climb" if is_climbing else "jump" if player.change_y > 0 else "fall")

    def on_draw(self):
        self.clear()
        with self.camera.activate():
            self.scene.draw()
            self.nav.draw_gizmos()  # pathing
        left = len(self.scene["Coins"])
        self.label.text = f"{f'{left} to collect' if left else 'You win!'}   Caught: {self.caught}"
        self.label.draw()


if __name__ == "__main__":
    arcade.Window(900, 760, "Enemies that jump, climb and ride").run(Game())
