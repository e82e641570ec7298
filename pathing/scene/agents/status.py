"""The statuses and events of an agent."""

from enum import StrEnum

# In the order in which they fire within one update.
EVENTS = (
    "on_path_changed",
    "on_waypoint_reached",
    "on_stuck",
    "on_link_reached",
    "on_target_reached",
    "on_navigation_finished",
)
# Those that come from an order, rather than from moving.
ORDER_EVENTS = ("on_target_spotted", "on_target_lost")


class Status(StrEnum):
    """What an agent is doing, or why it is not moving."""

    IDLE = "idle"  # It has no order, or pauses on a patrol or between wanderings.
    PLANNING = "planning"  # Its path is not ready yet.
    MOVING = "moving"
    WAITING = "waiting"  # Others are in its way.
    STUCK = "stuck"  # It has got nowhere for three seconds, and keeps trying.
    ARRIVED = "arrived"
    UNREACHABLE = "unreachable"  # It is as near its target as it can get.
    ON_LINK = "on_link"  # The game is taking it across a link.
    WATCHING = "watching"  # The sprite that it is to chase is out of sight.
    SAFE = "safe"  # It has fled as far as it needs to, or can.


# The statuses of an agent that is not on its way anywhere.
AT_REST = (Status.IDLE, Status.ARRIVED, Status.UNREACHABLE)
