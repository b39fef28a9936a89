"""Connect to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from xlbridge.core.errors import InputError
from xlbridge.core.text import quoted

_CONNECT_SECONDS = 10


@contextmanager
def cluster(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask; install it with: pip install "dask[distributed]"') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {quoted(address)}; check the address, or leave out --scheduler"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"The Dask scheduler at {quoted(address)} has no workers; start some first") from None
        yield client
