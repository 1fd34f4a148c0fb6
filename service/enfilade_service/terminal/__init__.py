"""The terminal client. It knows the public API, and nothing of any rulebook."""

from enfilade_service.terminal.console import Console
from enfilade_service.terminal.sitting import Sitting

__all__ = ["Console", "Sitting"]
