"""Offers the service over Connect and gRPC-Web, beside the browser client. Needs the web extra."""

from enfilade_service.http_transport.listening import listening

__all__ = ["listening"]
