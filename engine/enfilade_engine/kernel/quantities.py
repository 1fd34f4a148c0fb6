"""Whole-number quantities, and the annotations that tell the scenario reader how to read them."""

from typing import Annotated

from msgspec import Meta

ONE = 1000
"""One inch, centimetre or victory point, in the thousandths that the engine counts in."""

FARTHEST = 10_000 * ONE
"""No coordinate or length is larger, which keeps products of two within 64 bits."""

Length = Annotated[int, Meta(ge=0, le=FARTHEST, extra={"thousandths": True})]
Coordinate = Annotated[int, Meta(ge=-FARTHEST, le=FARTHEST, extra={"thousandths": True})]
PointValue = Annotated[int, Meta(ge=-(10**9), le=10**9, extra={"thousandths": True})]
Degrees = Annotated[int, Meta(ge=0, le=359)]
Count = Annotated[int, Meta(ge=0, le=1000)]
Label = Annotated[str, Meta(max_length=200)]


def key_of(catalogue: str) -> Meta:
    """Marks text as a key of `catalogue`: "profiles", "terrain", "units", "sides" or a chart."""
    return Meta(extra={"catalogue": catalogue})


def divide_up(amount: int, divisor: int) -> int:
    return -(-amount // divisor)


def decimal(thousandths: int) -> str:
    """1500 reads "1.5"."""
    whole, part = divmod(abs(thousandths), ONE)
    return f"{'-' * (thousandths < 0)}{whole}.{part:03}".rstrip("0").rstrip(".")
