"""The arbiter: many motion requests in, one pose out. docs/requests.md states its rules."""
