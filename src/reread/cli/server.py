"""Start the server, and tell the teacher how to get in."""

import gc
import signal
import socket
import sys
import threading
import webbrowser
from ipaddress import ip_address

from reread.cli.terminal import say
from reread.course.hosting import Host
from reread.errors import InputError

_USUAL_PORTS = range(8000, 8020)


def run(
    served: Host,
    host: str,
    port: int | None,
    url: str,
    *,
    browser: bool,
    with_student: bool = False,
) -> None:
    """Serve until stopped. `with_student` adds a link for the student with the most gaps."""
    import uvicorn

    from reread.web import create_app

    database = served.database
    database.prepare()  # a file restored from a backup may have lost its write-ahead log mode
    with _listen(host, port) as listener:
        host, port = listener.getsockname()[:2]
        bound = ip_address(host)
        own = _origin("127.0.0.1" if host == "0.0.0.0" else "::1" if host == "::" else host, port)
        shared = [_origin(found, port) for found in _network_addresses()]
        shared = shared if bound.is_unspecified else [own]
        app = create_app(database, url or ("" if bound.is_loopback else "".join(shared[:1])))
        address = served.sign_in_link(url or own)
        say(f"Serving {database.name}. Press Ctrl+C to stop.")
        if url or not bound.is_loopback:
            say(f"Students go to {url or ' or '.join(shared) or own}")
        else:
            say("Only this computer can reach it. To let a classroom in, add --host 0.0.0.0")
        if not url.startswith("https:"):
            say(
                "Nothing is encrypted. Beyond a network that you trust, put TLS in front and add "
                "--url https://NAME: see docs/serving.md."
            )
        say("This link signs you in as the teacher, once. `reread sign-in` gives another.")
        print(address, flush=True)
        if with_student and (student := served.sample_student_link(own)):
            name, link = student
            say(f"This one shows what {name} sees:\n{link}")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the course is closed
        # A request waits this long after each query while another thread computes.
        sys.setswitchinterval(0.0005)
        # An access log would hold sign-in links, and who read what.
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            ws="none",
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        gc.freeze()  # else each full collection walks every module, while students wait
        gc.set_threshold(10_000, 5, 100)  # and each load of a large course would set one off
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    for number in _USUAL_PORTS if port is None else [port]:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = socket.create_server((host, number), family=family)
        except OSError as error:
            cause = error.strerror
            continue
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else replies lag 40 ms
        return listener
    raise InputError(f"Can't listen on {host}: {cause}. Choose another --port or --host.")


def _origin(host: str, port: int | None) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _network_addresses() -> list[str]:
    """This computer's. Those of home and school networks come before containers' and VPNs'."""
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    usable = [
        str(address) for address in found if not (address.is_loopback or address.is_link_local)
    ]
    return sorted(usable, key=lambda address: not address.startswith(("192.168.", "10.")))
