"""The TLS libraries that our servers can run on, and the certificate that every server has."""

import functools
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .process import BenchmarkError


@dataclass(frozen=True)
class TlsLibrary:
    title: str
    suffix: str = ""  # Of a server's name.
    install_group: str = "build"  # For tools/install.
    build_flags: tuple[str, ...] = ()
    folder: Path | None = None  # Of shared libraries that replace the system's, so that nothing is compiled again.

    def environment_for(self, program: str) -> dict[str, str] | None:
        """None stands for the harness's own."""
        if self.folder is None:
            return None
        environment = {**os.environ, "LD_LIBRARY_PATH": str(self.folder)}
        loaded = subprocess.run(["ldd", program], env=environment, check=True, capture_output=True, text=True).stdout
        if f"{self.folder}/libssl" not in loaded:
            raise BenchmarkError(f"{program} would not load {self.title} from {self.folder}:\n{loaded}")
        return environment


SYSTEM_TLS = TlsLibrary("the system's OpenSSL")
TLS_LIBRARIES = {
    "system": SYSTEM_TLS,
    "openssl3.5": TlsLibrary(
        "OpenSSL 3.5", "+openssl3.5", "openssl3.5", folder=Path.home() / ".cache/netty_cpp/conda/openssl3.5/lib"
    ),
    "boringssl": TlsLibrary("BoringSSL", "+boringssl", "boringssl", build_flags=("--config=boringssl",)),
}
# HTTP/3 runs on this one alone, whatever --tls says.
QUIC_TLS = TlsLibrary("OpenSSL 3.5", install_group="quic", build_flags=("--config=quic",))


@functools.cache
def certificate(scratch: Path) -> tuple[str, str]:
    """The paths of a self-signed ECDSA P-256 certificate and its key, the same for every server."""
    paths = str(scratch / "certificate.pem"), str(scratch / "key.pem")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost".split()
    subprocess.run([*request, "-out", paths[0], "-keyout", paths[1]], check=True, capture_output=True)
    return paths
