import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "hcp_site.settings"
application = get_wsgi_application()
# Before the server forks, so that its processes share the views and no request waits for them.
import_module("hcp_site.urls")
