"""The strategies that play only Uranium."""
