class StartError(Exception):
    """Why HCP cannot start, in one sentence that says what to do."""
