import json
import logging
import re
import traceback
from datetime import UTC, datetime

PASSWORD_LINK = re.compile(r"(?<=/password/reset/key/)\S+")


class JsonFormatter(logging.Formatter):
    """One JSON object a line. An exception gives its type and place, not its message, which may quote a document."""

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
        }
        message = record.getMessage()
        if record.exc_info and (error := record.exc_info[1]):
            for quoted in filter(None, (repr(error), str(error))):
                message = message.replace(quoted, "…")
            frames = traceback.walk_tb(error.__traceback__)
            entry["exception"] = type(error).__qualname__
            entry["stack"] = [f"{frame.f_code.co_filename}:{line} {frame.f_code.co_name}" for frame, line in frames]
        if task := getattr(record, "data", None):
            # Celery writes its own abridged copy of the exception into the message.
            message = f"Task {task.get('name')} {task.get('args')} {task.get('description', 'ran')}"
        return json.dumps(entry | {"message": PASSWORD_LINK.sub("…", message)}, ensure_ascii=False)
