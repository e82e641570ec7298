"""The demo: a small game built on the public API of `pathing` alone.

`world` holds the rules and needs no window. `ui` draws it and feeds it input.
"""
