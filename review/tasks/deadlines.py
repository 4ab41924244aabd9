"""When a task falls due, on the clock or in working hours."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import holidays

from review.models import DeskSettings, Task

BEIJING = ZoneInfo("Asia/Shanghai")


def after_working(start: datetime, length: timedelta, opens: time, closes: time) -> datetime:
    """The moment when this much working time has passed, by China's calendar."""
    calendar = holidays.country_holidays("CN")
    day = start.astimezone(BEIJING).date()
    while True:
        begins = max(start, datetime.combine(day, opens, BEIJING))
        available = datetime.combine(day, closes, BEIJING) - begins
        if available > timedelta(0) and calendar.is_working_day(day):
            if length <= available:
                return begins + length
            length -= available
        day += timedelta(days=1)


def after(settings: DeskSettings, start: datetime, length: timedelta) -> datetime:
    if settings.working_hours:
        return after_working(start, length, settings.day_starts, settings.day_ends)
    return start + length


def set_deadline(task: Task, settings: DeskSettings, start: datetime) -> None:
    allowance = settings.allowance(task.level)
    notice = min(timedelta(minutes=settings.warning_minutes), allowance / 2)
    task.due_at = task.escalate_at = after(settings, start, allowance)
    task.warn_at = after(settings, start, allowance - notice)
