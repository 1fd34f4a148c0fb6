"""The gRPC server and its Python client."""

from enfilade_service.client import Client, RemoteGame, ServiceError, Toward, command
from enfilade_service.remote_bot import RemoteBot, play_seat, random_remote_bot
from enfilade_service.server import Server, serving, serving_in_thread
from enfilade_service.settings import Limits, Settings

__all__ = [
    "Client",
    "Limits",
    "RemoteBot",
    "RemoteGame",
    "Server",
    "ServiceError",
    "Settings",
    "Toward",
    "command",
    "play_seat",
    "random_remote_bot",
    "serving",
    "serving_in_thread",
]
