"""A timeline resolves to motion requests, which serve live play, rendering and export alike."""

TIMELINE_SUFFIXES = (".yaml", ".yml")
