"""The strategies that play only Casino."""
