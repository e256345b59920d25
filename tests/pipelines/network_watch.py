"""As `sitecustomize`, this cuts a Python process off from other machines, and notes each attempt in $NETWORK_LOG."""

import os
import sys

_ADDRESS_AT = {"socket.connect": 1, "socket.sendto": 1, "socket.getaddrinfo": 0, "socket.gethostbyname": 0}


def _watch(event, arguments):
    if event not in _ADDRESS_AT:
        return
    host = arguments[_ADDRESS_AT[event]]
    if _ADDRESS_AT[event]:
        host = host[0] if isinstance(host, tuple) else None  # or else it is a Unix socket's path
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        with open(os.environ["NETWORK_LOG"], "a") as log:  # noqa: PTH123
            print(sys.argv, event, host, file=log)
        raise OSError("The network is cut.")


if "NETWORK_LOG" in os.environ:
    sys.addaudithook(_watch)
