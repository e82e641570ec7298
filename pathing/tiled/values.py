"""The plain values that a map is made of."""

from pytiled_parser import Color as Color  # what `arcade.load_tilemap` gives a game

Point = tuple[float, float]
Rectangle = tuple[int, int, int, int]  # of tiles: first column, first row, columns, rows
WHITE = Color(255, 255, 255, 255)


class ObjectReference(int):
    """The value of an object property: the id of the object that it points at, or 0."""


class EnumNumber(int):
    """The value of an enum that is saved as a number. `label` is what the editor shows."""

    label = ""

    @classmethod
    def of(cls, number: int, label: str) -> "EnumNumber":
        value = cls(number)
        value.label = label
        return value
