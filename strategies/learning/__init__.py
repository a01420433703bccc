"""The player that teaches itself: its network, its training, and what it has learned."""
