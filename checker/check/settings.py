from ..search.settings import settings_text, under_every_reading, versions

__all__ = ["settings_text", "under_every_reading", "versions"]
