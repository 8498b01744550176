"""The system's certificate authorities, which are loaded only for a server that needs them.

Loading them takes about as long as a whole kubectl command, and most kubeconfigs bring their own.
"""

import importlib
import os
import ssl
from functools import cache

_BUNDLE = "SSL_CERT_FILE"


@cache
def system_trust() -> ssl.SSLContext:
    """Every connection is given this context or one of its own, and never aiohttp's default."""
    return ssl.create_default_context()


def import_aiohttp_without_them() -> None:
    """aiohttp loads them into its default context as it is imported, so it is shown none."""
    named = os.environ.get(_BUNDLE)
    os.environ[_BUNDLE] = os.devnull
    try:
        importlib.import_module("aiohttp")
    finally:
        del os.environ[_BUNDLE]
        if named is not None:
            os.environ[_BUNDLE] = named
