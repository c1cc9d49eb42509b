"""Jupyter announces its address a moment before it listens there."""

import socket
from urllib.parse import urlsplit


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(address).port)) == 0
