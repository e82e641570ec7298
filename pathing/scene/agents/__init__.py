"""What every kind of agent has in common: orders, statuses, events, and hearing of kills."""
