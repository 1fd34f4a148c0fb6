"""The RPCs, free of any transport. Each takes a `Call` and a request message."""
