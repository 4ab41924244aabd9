from django.urls import path, re_path

from review.reports import pages

urlpatterns = [
    path("reports/", pages.report, name="reports"),
    re_path(r"^reports/(?P<section>rules|patterns|learning)/$", pages.report, name="reports"),
    path("reports/cases/", pages.cases, name="report-cases"),
    path("reports/months/", pages.months, name="report-months"),
    path("reports/months/<int:year>/<int:month>/", pages.month_report, name="report-month"),
    re_path(
        r"^reports/(?P<section>overview|rules|patterns|learning|month)/(?P<name>[a-z-]+)\.(?P<extension>csv|xlsx)$",
        pages.export,
        name="report-export",
    ),
]
