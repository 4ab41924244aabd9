from typing import Any

from django.apps import AppConfig
from django.utils.module_loading import import_string


class AmendmentsConfig(AppConfig):
    name = "grounding.amendments"

    def ready(self) -> None:
        """The verifier is imported on first use, so that commands start quickly."""
        from ingestion.documents.erasure import document_erased
        from ingestion.documents.readings import reading_adopted
        from ingestion.documents.standing import lapse_finders

        def link(document: Any, reading: Any, **_: Any) -> None:
            import_string(f"{self.name}.linking.link_document")(document, reading)

        def erase(document: Any, **_: Any) -> None:
            import_string(f"{self.name}.profiles.erase_profiles")(document)

        reading_adopted.connect(link, weak=False)
        document_erased.connect(erase, weak=False)
        lapse_finders.append(lambda pin: import_string(f"{self.name}.lapses.lapses_by_amendment")(pin))
