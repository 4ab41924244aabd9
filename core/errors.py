class RefusedError(Exception):
    """A change that the rules do not allow. Pages show the message; the API sends it as problem details."""

    def __init__(self, code: str, message: str, status: int = 409) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
