"""The gizmos' colours, as red, green, blue and alpha."""

Color = tuple[int, int, int, int]

PATH: Color = (80, 230, 255, 190)
WAYPOINT: Color = (200, 245, 255, 230)
PICKED: Color = (255, 222, 70, 255)
BODY: Color = (255, 255, 255, 210)
VELOCITY: Color = (130, 255, 150, 240)
FLOW: Color = (255, 255, 255, 150)
VISITED: Color = (255, 240, 130, 150)
LINK: Color = (235, 130, 255, 255)
LINK_OFF: Color = (165, 165, 175, 220)
X_AXIS: Color = (255, 85, 85, 255)
Y_AXIS: Color = (95, 235, 95, 255)
SHADOW: Color = (10, 12, 20, 150)
SURFACE: Color = (110, 255, 130, 255)
LADDER: Color = (255, 200, 110, 255)
JUMP: Color = (255, 255, 255, 190)
DROP: Color = (255, 140, 30, 210)

BLOCKED: Color = (255, 70, 90, 255)
OBSTACLE: Color = (255, 165, 40, 255)
COSTLY: Color = (255, 140, 30, 255)
CHEAP: Color = (70, 255, 150, 255)
TERRAINS: list[Color] = [
    (70, 170, 255, 255),
    (150, 235, 80, 255),
    (200, 140, 255, 255),
    (60, 230, 210, 255),
    (255, 130, 200, 255),
    (240, 230, 140, 255),
]

PANEL: Color = (14, 16, 24, 225)
ERROR_PANEL: Color = (110, 20, 28, 240)
TEXT: Color = (235, 238, 245, 255)
DIM_TEXT: Color = (160, 168, 185, 255)
