"""The monthly health report: made when a month ends, and emailed to those who oversee the project."""

from datetime import date
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation

from accounts.models import Project, Role
from audit.log import record
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from review.incidents.filters import start_of
from review.integrations import deliveries
from review.integrations.deliveries import DeliveryError
from review.notifications import people_with
from review.reports import sections
from review.reports.models import MonthlyReport
from review.reports.periods import DAY, Period, today
from review.reports.tables import Scope

READERS = (Role.ADMIN, Role.PARTNER, Role.ENGINEER, Role.AUDITOR)
NO_EMAIL = Bilingual("未设置邮件服务器（HCP_EMAIL_URL）。", "No mail server is set (HCP_EMAIL_URL).")
NOT_SENT = Bilingual("邮件服务器无法连接或拒收。", "The mail server could not be reached, or refused the message.")


def report_path(project: Project, month: date) -> str:
    return reverse("report-month", args=[project.slug, month.year, month.month])


def produce_due_reports() -> None:
    """Last month's, for each project that existed by then."""
    this_month = today().replace(day=1)
    month = (this_month - DAY).replace(day=1)
    for project in Project.objects.filter(created_at__lt=start_of(this_month)).exclude(monthly_reports__month=month):
        with changing(project.pk):
            report, is_new = project.monthly_reports.get_or_create(month=month)
            if is_new:
                record(project.pk, "report.produced", report, actor=None, month=f"{month:%Y-%m}")
                report.wake_worker()


def email_report(report_id: str) -> None:
    with jobs.leased(MonthlyReport, report_id) as report:
        if report is None:
            return
        if "dummy" in settings.EMAIL_BACKEND:
            report.finish(("no_email", NO_EMAIL))
        elif _send(report):
            report.finish()
        else:
            deliveries.retry_or_give_up(report, DeliveryError("not_sent", NOT_SENT))


def _send(report: MonthlyReport) -> bool:
    """False if someone is still to get it."""
    subject = " ".join(f"[HCP · {report.project}] {report.month:%Y-%m} 月度健康报告 / Monthly health report".split())
    text, html = _bodies(report)
    waiting = [
        user for user in people_with(report.project_id, *READERS) if user.email and user.pk not in report.sent_to
    ]
    for user in waiting:
        try:
            send_mail(subject, text, None, [user.email], html_message=html)
        except SMTPRecipientsRefused:
            continue
        except OSError:
            return False
        report.sent_to.append(user.pk)
        report.save(update_fields=["sent_to"])
    return all(user.pk in report.sent_to for user in waiting)


def _bodies(report: MonthlyReport) -> tuple[str, str]:
    """In both languages. Email leaves the installation, so tables that quote documents stay on the page."""
    scope = Scope(report.project, Period.month_of(report.month))
    texts, pages = [], []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            tables = [*sections.overview(scope), *sections.rules(scope)]
            context = {
                "report": report,
                "headlines": sections.headlines(scope, tables),
                "tables": [table for table in tables if table.rows and not table.is_over_time],
                "url": settings.HCP_URL + report_path(report.project, report.month),
            }
            texts.append(render_to_string("reports/email.txt", context))
            pages.append(render_to_string("reports/email.html", context))
    return "\n".join(texts), "<hr>".join(pages)
