"""Every number that shapes how agents move.

Times are in seconds and lengths in diameters of the agent, never per step, so that a crowd behaves
alike at any frame rate and at any scale. For a pair, a diameter is the sum of their radii.
"""

import numpy as np

# Stepping.
LONGEST_STEP = 1 / 29  # s. A longer update is cut into steps. A frame at 30 Hz is still one.
LOOK_INTERVAL = 0.125  # s between an agent's looks ahead: about a person's time to react.

# Following a route.
WALL_MARGIN = 0.14  # Diameters kept clear of a corner where there is room, so that art is too.
TURN_DRIFT = 0.75  # Diameters that one with `acceleration` may swing wide in a turn.
BRAKING = 0.9  # Of its acceleration. The rest is left for steering.
SHORTCUT_RANGE = 3.0  # Diameters from a waypoint within which it looks for the next one.
WALL_FORESIGHT = 2.0  # Diameters ahead that an agent off its line checks for a wall.
LOST_RADIUS = 0.25  # Of its radius. If even so thin a body hits that wall, it is lost.
COSTLIER = 1.5  # Ground that costs this many times that of its route is not strayed into.
NEW_ROUTE_TIME = 0.1  # s that a route is kept at least, so that no agent plans every tick.
OLD_ROUTE_TIME = 2.5  # s that it is kept at most, if its goal has moved at all.
GOAL_DRIFT = 0.25  # Of the way left. A goal that has moved farther needs a new route.
BETTER_ROUTE = 0.99  # Of the old route's cost. A smaller gain is not worth a change of course.
DETOUR_NEWS = 0.1  # Of a route's length. A field's route that differs less is the same one.

# Lanes. An agent that others press outward before a corner passes that much wider of it.
LANE_RANGE = 16.0  # Diameters from a corner within which it keeps a lane.
WIDEST_LANE = 8.0  # Diameters. Any wider is farther round than it is worth.
LANE_RATE = 4.5  # A second. How fast it takes on the course that it is pressed into.
LANE_TIME = 1.5  # s over which it drifts back in.

# Looking ahead. Each course is scored by the share of full progress that it would make.
LOOK_RANGE = 4.5  # Diameters.
PASSING_ROOM = 1.15  # Diameters between centres that it plans to pass at.
SWERVES = np.radians([-15, 15, -30, 30, -50, 50, -70, 70, -90, 90])
CHANGE_COST = 0.25  # For each radian between a course and the last one: it keeps to its side.
LEFT_COST = 0.04  # For swerving left, so that two who meet both keep right.
RIGHT_BIAS = 0.8  # Radians that it would like to bear right, when traffic is upon it.
FREEDOM_GAIN = 0.4  # For a course clear of those who stand, since waiting for them is no use.
CIRCLING_TIME = 1.0  # s that it tries to go round one that stands before it goes straight at it.
OVERTAKES = 1.1  # Times the pace of another of its group, above which it goes round.
SWERVE_PROBE = 1.5  # Diameters along a new course that must be clear of walls.
STEERING_TIME = 0.1  # s over which it eases into a turn among others.
BRAKE_TIME = 0.055  # s over which it slows. Longer packs a queue too tightly.
RESUME_TIME = 0.01  # s over which it gets going again. Longer leaves gaps in a queue.

# Right of way.
NEAR = 1.3  # Diameters between centres within which two agents mind each other.
OUTWEIGHS = 1.2  # A radius this many times another's has right of way. Nearer sizes are equals.
CLOSING_TIME = 0.24  # s. An agent closes a gap no faster than this.
LEAN = 0.08  # Diameters that the one with right of way presses in, which moves the other.
PUSH_TIME = 0.1  # s over which an overlap is undone. Any less would shake at `LONGEST_STEP`.
WALKING_OVERLAP = 0.02  # Diameters of overlap that cause no push.
DODGE_TIME = 0.3  # s in which one that gives way tries to be out of the other's track.
KEEP_RIGHT = 0.05  # Diameters off centre that a meeting may be and still count as head-on.
VEER = 1.2  # Of the speed that traffic takes from an agent, what it turns to the right.
HELD_BACK = 0.5  # Of its speed. An agent that makes less than this is being held back.
PATIENCE = 0.15  # s that it is held back before it starts to squeeze past.
SQUEEZE_TIME = 0.3  # s after that until it passes right through.
GRIDLOCK_TIME = 0.8  # s that a whole queue stands, after which the nearest to its goal goes first.
BARRED_TIME = 0.5  # s that a queue remembers that someone immovable is at its head.
DETOUR_TIME = 0.6  # s barred before it looks for another way.
SOLID_OVERLAP = 0.02  # Diameters that anyone may be pressed into one that cannot be passed.

# Progress.
STRIDE = 0.25  # Diameters along its way that count as getting somewhere.
STRIDE_TIME = 0.1  # s of its speed that count too, for one that is large or slow.
SETBACK = 2.0  # Diameters of being pushed back that it has to make up.
WAITING_TIME = 0.4  # s without progress before its status is "waiting".
STUCK_TIME = 3.0  # s in which neither it nor its queue has moved before it is "stuck".

# Arriving and resting.
TOUCH = 0.85  # Of the distance at which two hit boxes must overlap. A chaser goes this near.
TOUCH_SLACK = (
    0.07  # Of a stop distance: the drift that a resting chaser ignores, and still touches.
)
REST_SLACK = 0.125  # Diameters that a resting agent may be moved from its goal and stay there.
PHYSICS_LEEWAY = 0.025  # Diameters from its goal that count, for one that we do not move.
PACKING = 0.92  # The share of open ground that a resting crowd covers.
CELL_PACKING = 0.8  # The same between walls, where it cannot go round itself.
WALL_PACKING = 0.19  # Less this for each wall beside a cell, if agents are as wide as the cell.
HEMMED_IN = 1.15  # A crowd that reaches this much farther than in the open is shaped by walls.
ROUNDING_GAIN = 12.0  # A crowd off centre by its radius over this is walked right round.
SHOVE = 0.3  # Diameters that one with no place yet presses into those that have settled.
SEARCHING_RATE = 2.0  # Diameters a second by which one that finds no place gets less choosy.
TOLERANCE_GROWTH = 0.4  # Each time that it walks back to its place, it gets this much less choosy.
REST_OVERLAP = 0.05  # Diameters that two at rest may overlap, so that a packed crowd falls still.
RANK_SHARE = 0.85  # Of the push between two at rest, for the lower rank. A wall may be behind it.
SPREAD_INTERVAL = 0.004  # s in which a push crosses one agent of a resting crowd.
RESTLESS_TIME = 5.0  # s of being jostled after which it ignores twice as much, so that all rest.
STILL_SPEED = 0.03  # Diameters a second. A resting agent ignores a slower push.

# Formations.
MARCH_AHEAD = 3.0  # Diameters along the shared path to the point that a member walks to.
MARCH_DETOUR = 1.5  # Times the straight way to its place. A longer way round is not worth it.
LOST_MARCH = 3.0  # Diameters that it may walk to no purpose before it finds its own way.
SWAP_GAIN = 0.5  # Square diameters by which two must be out of order to trade places.
SWAP_PARTNERS = 20  # Others that each member is compared with at a time. It bounds the work.
LEVEL_TIME = 0.6  # s in which a member tries to draw level with the formation.
REGROUP_TIME = 4.0  # s. The formation slows by the share of this that its last member is late.
SLOWEST_MARCH = 0.6  # Of the slowest member's speed. A slower front would clog a door for the rest.
SLOWEST_MEMBER = 0.25  # Of the formation's pace, for one that is ahead of its place.

# Targets.
TREMBLING = 0.07  # Of its radius. A chased sprite that moves less, as bodies do, is standing.
CREEPING = 0.2  # Of its radius a second. So is one that has slowed to this.
TARGET_SMOOTHING = 0.1  # s over which its velocity is measured.

# Being moved by the game, by obstacles and by physics.
NUDGE = 0.01  # Diameters. The game moving an agent by less is rounding.
TELEPORT_TIME = 0.1  # s of its speed. Moved by this and its radius at once, it plans again.
ESCAPE_SPEED = 8.0  # Diameters a second, at least, at which it gets out from under an obstacle.
KNOCKBACK_TIME = 0.25  # s over which a knock fades.
FELT_SPEED = 0.01  # Of its speed. A smaller change to its body's velocity is rounding.
CONTACT_SPEED = 0.01  # Diameters a second at which a body makes contact: too slow to shove.
CONTACT_GAIN = 0.05  # Of the target's speed, added to that, since its path is not known exactly.

# Turning.
TURNING_TIME = 0.08  # s over which `heading` follows the motion.
INTENT = 0.3  # Of the velocity that it would like, what counts in its heading.
DIRECTION_TIME = 0.2  # s that `direction` keeps a value at least, so that art does not flicker.
DIRECTION_COSINE = 0.6  # It changes when the heading is this far off: 53 degrees, not 45.
