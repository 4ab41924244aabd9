from django import template

from core.localization import localized

register = template.Library()
register.filter(localized)


@register.filter
def percent(share: float | None) -> str:
    return "—" if share is None else f"{share:.0%}"
