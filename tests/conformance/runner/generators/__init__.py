"""Seeded scenarios. A module here is named after its family, and has COUNT and `generate(random) -> list[str]`."""
