"""What the time module has with GNU's C library, and lacks with this one."""

import time

from .kernel import call

c_strftime = time.strftime


class Strftime:
    """The C library answers a whole format with "" if it does not know one field. See threads.Sleep for the class."""

    __name__ = __qualname__ = "strftime"

    def __call__(self, format, /, *moment):
        if not isinstance(format, str):
            return c_strftime(format, *moment)
        text = c_strftime(format, *moment)
        if text or not format:
            return text
        import re

        moment = moment or [time.localtime()]
        return re.sub(r"%([-_0^#]*)(\d*)[EO]?(.?)", lambda match: field(*match.group(0, 1, 2, 3), *moment), format)


def field(whole, flags, width, letter, moment):
    if letter == "P":
        text = c_strftime("%p", moment).lower()
    elif letter in ("k", "l"):
        text = c_strftime("%_H" if letter == "k" else "%_I", moment)
    else:
        text = c_strftime("%" + letter, moment)
    if not text:
        return "" if letter in ("z", "Z") else whole
    if text.strip().isdigit():
        fill = "0" if "0" in flags or (text[0] != " " and "_" not in flags) else " "
        return str(int(text)).rjust(int(width or (0 if "-" in flags else len(text))), fill)
    if "^" in flags or "#" in flags:
        text = text.lower() if "#" in flags and letter in "pZ" else text.upper()
    return text.rjust(int(width or 0))


def tzset():
    from os import environ

    call("setZone", environ.get("TZ"))
    year = time.gmtime().tm_year
    seasons = [time.localtime(time.mktime((year, month, 1, 0, 0, 0, 0, 0, -1))) for month in (1, 7)]
    winter, summer = sorted(seasons, key=lambda moment: moment.tm_gmtoff)
    time.timezone, time.altzone = -winter.tm_gmtoff, -summer.tm_gmtoff
    time.daylight = int(time.timezone != time.altzone)
    time.tzname = (winter.tm_zone, summer.tm_zone)


def install():
    vars(time).update(
        strftime=Strftime(), tzset=tzset, thread_time=time.process_time, thread_time_ns=time.process_time_ns
    )
