"""The error that users are meant to read."""


class UserError(Exception):
    """A fault in the user's input or set-up. Commands print it without a traceback.

    The message names the file or setting, the cause, and the remedy.
    """
