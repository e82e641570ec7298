"""The keys, and how the screen describes them."""

from arcade import key

MOVES = {
    **dict.fromkeys((key.W, key.UP), (0, 1)),
    **dict.fromkeys((key.S, key.DOWN), (0, -1)),
    **dict.fromkeys((key.A, key.LEFT), (-1, 0)),
    **dict.fromkeys((key.D, key.RIGHT), (1, 0)),
}

# By the key that flips it: a switch of `nav.gizmos`, and its caption.
GIZMO_SWITCHES = {
    "1": ("grid", "Grid"),
    "2": ("blocked", "Blocked cells"),
    "3": ("costs", "Costs"),
    "4": ("regions", "Regions"),
    "5": ("links", "Links"),
    "6": ("paths", "Paths"),
    "7": ("flow", "Flow field"),
    "8": ("bodies", "Bodies"),
    "9": ("visited", "Cells searched"),
    "0": ("timing", "Timing"),
    "T": ("terrain", "Terrain"),
}
GIZMO_KEYS = {ord(name.lower()): switch for name, (switch, _) in GIZMO_SWITCHES.items()}

KEY_STRIP = [
    ("WASD", "Move"),
    ("Space", "Dash"),
    ("E", "Door"),
    ("Mouse", "Walls"),
    ("G", "Gizmos"),
    ("R", "Restart"),
    ("P", "Pause, all keys"),
]
KEY_TABLE = [
    [
        ("WASD", "Move (or the arrows)"),
        ("Space", "Dash, squashing beetles"),
        ("E", "Open or shut a door"),
        ("Left click", "Put down a wall"),
        ("Right click", "Pick up a blue wall"),
        ("Wheel", "Zoom"),
        ("M", "Sound on or off"),
        ("P", "Go on playing"),
    ],
    [
        ("G", "Gizmos on or off"),
        ("1 to 0, T", "Each gizmo"),
        ("Shift click", "Inspect a creature"),
        ("F5", "Reload (saving does too)"),
        ("R", "Restart"),
        ("N", "Skip to the next level"),
        ("F11", "Full screen"),
        ("Q", "Quit"),
    ],
]
