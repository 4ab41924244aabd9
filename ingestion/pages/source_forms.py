import re
from ipaddress import ip_network

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from core.outbound import validate_url
from ingestion.sources.url_download import host_of

MAX_URLS = 1000
MAX_ENTRIES = 100
SEPARATORS = re.compile(r"[\s,，;；、]+")
HEADER = re.compile(r"([A-Za-z][A-Za-z0-9_-]*)\s*[:：]\s*([ -~]+)")
TRANSPORT_HEADERS = ("host", "content-length", "transfer-encoding", "connection")


def _distinct(entries: list[str], limit: int) -> list[str]:
    if len(entries) > limit:
        raise ValidationError(_("List at most %d.") % limit)
    return list(dict.fromkeys(entries))


class SourceForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("Such as the contract archive."))


class PushForm(forms.Form):
    networks = forms.CharField(
        label=_("Allowed addresses"),
        widget=forms.Textarea({"rows": 3}),
        help_text=_("IP addresses or ranges, one a line, such as 203.0.113.7 or 10.2.0.0/16."),
    )
    may_seal = forms.BooleanField(label=_("A new key may also seal snapshots"), required=False)

    def clean_networks(self) -> list[str]:
        networks = []
        for entry in filter(None, SEPARATORS.split(self.cleaned_data["networks"])):
            try:
                network = ip_network(entry, strict=False)
            except ValueError:
                raise ValidationError(_("%s is not an IP address or range.") % entry[:64]) from None
            if network.prefixlen == 0:
                raise ValidationError(_("%s would let every address in.") % entry)
            networks.append(str(network.network_address if network.num_addresses == 1 else network)[:64])
        if not networks:
            raise ValidationError(_("List at least one address."))
        return _distinct(networks, MAX_ENTRIES)


class PullForm(forms.Form):
    urls = forms.CharField(
        label=_("URLs to pull"),
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("One file or ZIP a line. HCP fetches exactly these, and follows no links."),
    )
    redirect_hosts = forms.CharField(
        label=_("Other hosts that they may redirect to"),
        required=False,
        help_text=_("Such as files.example.com. These hosts never get the credential."),
    )
    credential = forms.CharField(
        label=_("Credential"),
        required=False,
        max_length=8000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("An HTTP header, such as “Authorization: Bearer …”. It is stored encrypted; empty keeps it."),
    )
    forget_credential = forms.BooleanField(label=_("Forget the stored credential"), required=False)
    every_hours = forms.IntegerField(
        label=_("Hours between pulls"), min_value=1, max_value=8760, required=False, help_text=_("Empty for on demand.")
    )

    def clean_urls(self) -> list[str]:
        urls = _distinct([line.strip() for line in self.cleaned_data["urls"].splitlines() if line.strip()], MAX_URLS)
        for url in urls:
            validate_url(url)
        return urls

    def clean_redirect_hosts(self) -> list[str]:
        entries = filter(None, SEPARATORS.split(self.cleaned_data["redirect_hosts"]))
        urls = [entry if "://" in entry else f"https://{entry}" for entry in entries]
        for url in urls:
            validate_url(url)
        return _distinct([host_of(url)[:300] for url in urls], MAX_ENTRIES)

    def clean_credential(self) -> str | None:
        if not (typed := self.cleaned_data["credential"]):
            return None
        header = HEADER.fullmatch(typed)
        if header is None or header[1].lower() in TRANSPORT_HEADERS:
            raise ValidationError(_("Write the header's name, a colon and its value."))
        return f"{header[1]}: {header[2]}"
