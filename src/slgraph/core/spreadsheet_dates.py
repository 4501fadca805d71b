"""Gene symbols that a spreadsheet turned into dates, such as SEPT2 into 2-Sep."""

import re
from collections.abc import Iterable

# What a spreadsheet reads as each month.
MONTH_SPELLINGS = (
    ("JAN",), ("FEB",), ("MARCH", "MARC", "MAR"), ("APR", "APRIL"), ("MAY",), ("JUN",), ("JUL",), ("AUG",),
    ("SEPT", "SEP"), ("OCT",), ("NOV",), ("DEC",),
)  # fmt: skip
MONTHS = {spelling: spellings for spellings in MONTH_SPELLINGS for spelling in spellings}
_MONTH = "|".join(MONTHS)
DAY_FIRST = re.compile(rf"(?P<number>\d\d?)[-./ ]+(?P<month>{_MONTH})\.?([-/ ]\d{{2,4}})?", re.IGNORECASE)
MONTH_FIRST = re.compile(rf"(?P<month>{_MONTH})[-/ ](?P<number>\d\d?)", re.IGNORECASE)
ISO = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)([ T]00:00(:00)?)?")
EITHER_ORDER = re.compile(r"(\d\d?)[/.](\d\d?)[/.](\d{4}|\d\d)")


def numbers_became_years(names: Iterable[str]) -> bool:
    """Whether these dates hold the gene's number in the year (2005-03-01 for MARCH5), not in the day."""
    dates = [match for name in names if (match := ISO.fullmatch(name))]
    return len({date[1] for date in dates}) > 1 and all(int(date[3]) == 1 for date in dates)


def symbols_behind(text: str, *, in_years: bool = False) -> list[list[str]]:
    """For each way to read `text` as a date, the symbols that a spreadsheet could have turned into it."""
    if match := DAY_FIRST.fullmatch(text) or MONTH_FIRST.fullmatch(text):
        return [[f"{month}{int(match['number'])}" for month in MONTHS[match["month"].upper()]]]
    if match := ISO.fullmatch(text):
        dates = [(int(match[1]), int(match[2]), int(match[3]))]
    elif match := EITHER_ORDER.fullmatch(text):
        first, second, year = (int(part) for part in match.groups())
        dates = [(year, first, second), (year, second, first)]
    else:
        return []
    return [
        [f"{spelling}{number}" for spelling in MONTH_SPELLINGS[month - 1]]
        for year, month, day in dates
        if 1 <= month <= 12
        for number in ([year % 100] if in_years else [day, year % 100] if day == 1 else [day])
    ]
