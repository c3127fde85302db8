class Refusal(ValueError):
    """A request that cannot be met. Its text is for the user: the cause, then the fix."""
