"""The gRPC server and its Python client. `enfilade_service.batches` is public too."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from enfilade_service.client import Client, RemoteGame, ServiceError, Toward, command
    from enfilade_service.remote_bot import RemoteBot, play_seat
    from enfilade_service.server import Server, serving, serving_in_thread
    from enfilade_service.settings import Limits, Settings, SettingsError
    from enfilade_service.store import StoreError
else:

    def __getattr__(name: str) -> object:
        """On first use, so that a batch loads no gRPC, and a client no rules."""
        for module in ("settings", "client", "remote_bot", "store", "server") * (name in __all__):
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Client",
    "Limits",
    "RemoteBot",
    "RemoteGame",
    "Server",
    "ServiceError",
    "Settings",
    "SettingsError",
    "StoreError",
    "Toward",
    "command",
    "play_seat",
    "serving",
    "serving_in_thread",
]
