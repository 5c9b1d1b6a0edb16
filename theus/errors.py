"""The errors that Theus expects, as opposed to its bugs."""


class TheusError(Exception):
    """Something the user can put right. The message gives the cause and the way out."""
