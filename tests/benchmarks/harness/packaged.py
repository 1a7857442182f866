"""Debian's nginx, h2o and nghttpd as peers: each on one thread, with no access log, and no limit that a load meets."""

import json
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .process import Launcher, Server, serve_on
from .scripts import BODY
from .tls import certificate
from .toolchain import JavaNetty, Program, Toolchain
from .upstream import UPSTREAM, before_upstream


@dataclass(frozen=True)
class Site:
    protocol: str
    port: int
    folder: Path  # The server's own. Its folder `files` has the file `plaintext`.
    identity: tuple[str, str] | None  # The paths of the certificate and its key, for TLS.
    upstream_port: int | None  # For a gateway.


def _nginx(site: Site) -> list[str]:
    listen = f"127.0.0.1:{site.port} backlog=4096"
    listen += " ssl" * bool(site.identity) + " http2" * ("http2" in site.protocol)
    tls = "ssl_protocols TLSv1.3; ssl_certificate {}; ssl_certificate_key {};"
    folders = "".join(f"{use}_temp_path .; " for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    upstream, location = "", f'= /plaintext {{ return 200 "{BODY.decode()}"; }}'
    if site.upstream_port is not None:
        keep_alive = "keepalive 1024; keepalive_requests 1000000000;"
        upstream = f"upstream up {{ server 127.0.0.1:{site.upstream_port}; {keep_alive} }}"
        # These are the headers that our gateway sends.
        headers = {"Connection": '""', "Host": "$http_host"}
        headers |= {"X-Forwarded-For": "$remote_addr", "X-Forwarded-Proto": "$scheme"}
        settings = "".join(f"proxy_set_header {name} {value}; " for name, value in headers.items())
        location = f"/ {{ proxy_pass http://up; proxy_http_version 1.1; {settings} }}"
    (config := site.folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; error_log stderr crit;
        events {{ worker_connections 8192; }}
        http {{
          access_log off; server_tokens off; keepalive_requests 1000000000; default_type text/plain; {folders}
          {upstream}
          server {{
            listen {listen}; {tls.format(*site.identity) if site.identity else ""}
            location {location}
          }}
        }}"""
    )
    return ["/usr/sbin/nginx", "-e", "stderr", "-p", str(site.folder), "-c", str(config)]


def _h2o(site: Site) -> list[str]:
    listen: dict[str, object] = {"host": "127.0.0.1", "port": site.port}
    if site.identity:
        # Its key would otherwise be used in another process, whose time we do not count.
        files = dict(zip(("certificate-file", "key-file"), site.identity))
        listen["ssl"] = {**files, "neverbleed": "OFF", "ocsp-update-interval": 0}
    settings = {
        "listen": listen,
        "num-threads": 1,
        "max-connections": 8192,
        "http1-request-timeout": 600,
        "http2-idle-timeout": 600,
        "error-log": str(site.folder / "errors"),
        "file.etag": "OFF",
        "hosts": {"default": {"paths": {"/": {"file.dir": str(site.folder / "files")}}}},
    }
    (config := site.folder / "h2o.conf").write_text(json.dumps(settings))
    return ["h2o", "-c", str(config)]


def _nghttpd(site: Site) -> list[str]:
    options = ["--address=127.0.0.1", f"--htdocs={site.folder / 'files'}"]
    if site.protocol == "grpc":
        options += ["--echo-upload", "--trailer=grpc-status: 0"]
    return ["/usr/sbin/nghttpd", *options, str(site.port), *(site.identity[::-1] if site.identity else ["--no-tls"])]


@dataclass(frozen=True)
class PackagedServer:
    configure: Callable[[Site], list[str]]  # Gives the command.
    protocols: tuple[str, ...]

    def can_run(self, java: JavaNetty | None) -> bool:
        return True

    def programs(self, protocol: str) -> list[Program]:
        return [UPSTREAM] * (protocol == "gateway")

    def launcher(self, name: str, protocol: str, tools: Toolchain) -> Launcher:
        identity = certificate(tools.scratch) if protocol in ("https", "http2_tls") else None
        if protocol == "gateway":
            return before_upstream(tools, lambda port: partial(self._serve, name, protocol, None, port))
        return partial(self._serve, name, protocol, identity, None)

    @contextmanager
    def _serve(
        self, name: str, protocol: str, identity: tuple[str, str] | None, upstream_port: int | None, *cpus: int
    ) -> Iterator[Server]:
        with tempfile.TemporaryDirectory(prefix=f"netty_cpp_{name}.") as folder:
            (files := Path(folder, "files")).mkdir()
            (files / "plaintext").write_bytes(BODY)
            for path in (files.parent, files, files / "plaintext"):
                path.chmod(0o755)  # When root starts h2o, it becomes nobody.
            with socket.create_server(("127.0.0.1", 0)) as placeholder:
                port = placeholder.getsockname()[1]
            site = Site(protocol, port, files.parent, identity, upstream_port)
            with serve_on(port, name, self.configure(site), *cpus) as server:
                yield server


PACKAGED_SERVERS = {
    "nginx": PackagedServer(_nginx, ("http", "https", "http2", "http2_tls", "gateway")),
    "h2o": PackagedServer(_h2o, ("http", "https", "http2", "http2_tls")),
    "nghttpd": PackagedServer(_nghttpd, ("http2", "http2_tls", "grpc")),
}
