"""`logging` for rule files, which is silent. The module itself stands for every logger, handler and
formatter, so that the compiler can leave their calls out."""

handlers = ()


def getLogger(name=None):
    import logging

    return logging


def Logger(name, level=0):
    return getLogger()


def NullHandler(level=0):
    return getLogger()


def StreamHandler(stream=None):
    return getLogger()


def Formatter(fmt=None, datefmt=None, style="%"):
    return getLogger()


def isEnabledFor(level):
    return False


def basicConfig(**options):
    if "filename" in options:
        _refuse("a rule file cannot log to a file", None)


def addHandler(hdlr):
    pass


def setFormatter(fmt):
    pass


def setLevel(level):
    pass


def disable(level=50):
    pass


def log(level, msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
    pass


def debug(msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
    pass


def info(msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
    pass


def warning(msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
    pass


def error(msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
    pass


def exception(msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
    pass


def critical(msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
    pass
