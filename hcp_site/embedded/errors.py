from django.core.management import CommandError


class StartError(CommandError):
    """Why HCP cannot start, in one sentence that says what to do."""
