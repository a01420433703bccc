"""A figure with its unit."""


def with_unit(shown: object, unit: str) -> str:
    """A figure as it is shown, with its unit: "1 minute", "1.5 minutes" or "1.0 minutes"."""
    return f"{shown} {unit}" if str(shown) == "1" else f"{shown} {unit}s"
