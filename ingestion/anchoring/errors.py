class AnchorError(Exception):
    """A witness could not be reached, refused, or gave a receipt that does not hold. The text holds no secret."""
