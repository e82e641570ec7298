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
    """What an agent is doing. Each equals its name in lower case: `agent.status == "moving"`.

    Attributes:
        IDLE: It has no order, or it pauses on a patrol or between wanderings.
        PLANNING: Its path is not ready yet. It usually is after the next update.
        MOVING: It is on its way.
        WAITING: Other agents are in its way, or its speed is 0.
        STUCK: Neither it nor the queue ahead of it has moved for three seconds. It keeps trying.
        ARRIVED: It is at its target, or at the edge of a group that has gathered there.
        UNREACHABLE: There is no way, and it is as near as it can get. It goes on if a way opens.
        ON_LINK: Your game is taking it across a link.
        WATCHING: The sprite that it is to chase is out of sight.
        SAFE: It has fled as far as it needs to, or as far as it can.
    """

    IDLE = "idle"
    PLANNING = "planning"
    MOVING = "moving"
    WAITING = "waiting"
    STUCK = "stuck"
    ARRIVED = "arrived"
    UNREACHABLE = "unreachable"
    ON_LINK = "on_link"
    WATCHING = "watching"
    SAFE = "safe"


# The statuses of an agent that is not on its way anywhere.
AT_REST = (Status.IDLE, Status.ARRIVED, Status.UNREACHABLE)
