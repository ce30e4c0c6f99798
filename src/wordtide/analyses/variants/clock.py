"""How the values of a set's predictor read in a sentence: as years, as days, or in the units of a column."""

from calendar import isleap
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from wordtide.phrasing import number, signed
from wordtide.stats.inference import Estimate


@dataclass(frozen=True)
class Clock:
    """The wording of values, and of distances between them."""

    column: str  # "" where they are years
    decimals: int  # enough for a thirtieth of the span
    days: bool = False  # periods are shorter than a year
    years: str = "Year"  # the label of an axis of years

    @property
    def label(self) -> str:
        """Of the axis."""
        return self.column or self.years

    @property
    def unit(self) -> str:
        """What a slope is per."""
        return f"unit of {self.column}" if self.column else "year"

    def value(self, time: float, extra_decimals: int = 0) -> str:
        """A fitted value, rounded."""
        if self.days and 1 <= time < 9999:
            return str(date(int(time), 1, 1) + timedelta((365 + isleap(int(time))) * (time % 1)))
        decimals = self.decimals + extra_decimals
        return f"{round(time, decimals) + 0:.{decimals}f}"

    def at(self, when: str) -> str:
        """Such as "in 1790–1824" or "at F1 520–610"."""
        if self.column:
            return f"at {self.column} {when}"
        if " to " in when:
            return f"between {when.replace(' to ', ' and ')}"
        return f"{'on' if when.count('-') > 1 else 'in'} {when}"

    def within(self, when: str) -> str:
        """For something that happens once in a span."""
        if self.column:
            return f"within {self.column} {when}"
        return f"within {when}" if "–" in when else self.at(when)

    def length(self, span: float, limits: Estimate | None = None) -> str:
        """A distance with its unit, and any 95% interval."""
        scale, unit = (
            (365.25, "day") if self.days and abs(span) < 1 else (1, "unit" if self.column else "year")
        )
        amount = number(scale * span)
        text = f"{amount} {unit}{'s' * (amount != '1')}{self.column and f' of {self.column}'}"
        if limits is None or np.isnan(limits.low):
            return text
        return f"{text} (95% CI {signed(scale * limits.low)} to {signed(scale * limits.high)})"
