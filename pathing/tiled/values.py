"""The plain values that a map is made of."""

Point = tuple[float, float]
Rectangle = tuple[int, int, int, int]  # of tiles: first column, first row, columns, rows
Color = tuple[int, int, int, int]
WHITE: Color = (255, 255, 255, 255)


class ObjectReference(int):
    """The value of an object property: the id of the object that it points at, or 0."""
