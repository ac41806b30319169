"""`warnings` for rule files, which is silent."""


def warn(message, category=None, stacklevel=1):
    pass


def simplefilter(action, category=None, lineno=0, append=False):
    filterwarnings(action)


def filterwarnings(action, message="", category=None, module="", lineno=0, append=False):
    if action == "error":
        _refuse("a rule file cannot turn warnings into errors", None)
