"""The lengths of months, in the Gregorian calendar."""


def isleap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def _length(year, month):
    return 28 + isleap(year) if month == 2 else 30 + (month + month // 8) % 2


def _ordinal(year, month, day):
    """Years are counted from March, so that a leap day comes last."""
    year, month = year - (month < 3), (month + 9) % 12
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day - 306


def monthrange(year, month):
    if not 1 <= month <= 12:
        raise ValueError("a month is from 1 to 12")
    return (_ordinal(year, month, 1) - 1) % 7, _length(year, month)
