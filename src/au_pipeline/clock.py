"""Clock times, as options and label tables write them."""

import re

_CLOCK = re.compile(r"(?:([0-9]+):(?=[0-5]?[0-9]:))?([0-9]+):([0-5][0-9](?:[.,][0-9]+)?)")


def clock_seconds(text: str) -> float | None:
    """The seconds in ``M:SS`` or ``H:MM:SS``, with any fraction, or None if the text is neither."""
    clock = _CLOCK.fullmatch(text)
    return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", ".")) if clock else None
