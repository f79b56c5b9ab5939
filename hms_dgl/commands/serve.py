"""hms serve"""

import argparse
import ipaddress
import socket
import sys

import uvicorn

from hms_dgl.commands.loading import load_solver
from hms_dgl.errors import SettingError
from hms_dgl.web.app import create_app

# While a long request runs, a short one waits this long after each of its hundreds of calls into a library.
_SWITCH_SECONDS = 1e-4


def run(arguments: argparse.Namespace) -> None:
    with _listening(arguments.host, arguments.port) as listener:
        address, port = listener.getsockname()[:2]
        is_local = ipaddress.ip_address(address).is_loopback
        host = f"[{address}]" if ":" in address else address
        hosts = ["localhost", host, arguments.host] if is_local else None
        app = create_app(load_solver(arguments), hosts, lambda: server.should_exit)
        server: uvicorn.Server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
        print(f"Serving on http://{host}:{port}/ until Ctrl-C.", flush=True)
        if not is_local:
            print("Anyone who can reach this address can use it: there is no password.", flush=True)
        sys.setswitchinterval(_SWITCH_SECONDS)
        server.run([listener])


def _listening(host: str, port: int) -> socket.socket:
    """Before the models load, so that a port in use is told at once."""
    if not 0 <= port < 2**16:
        raise SettingError(f"--port {port}: choose from 0 to 65535")
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=512
        )
    except OSError as error:
        raise SettingError(
            f"cannot listen on {host}, port {port}: {(error.strerror or '').partition(' (')[0]}"
        ) from error
