"""The libraries of --config=quic, from where `tools/install quic` has put them."""

_BUILD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "ssl",
    hdrs = glob(["openssl/include/**"]),
    includes = ["openssl/include"],
    linkopts = ["-L{openssl}", "-Wl,-rpath,{openssl}", "-lssl", "-lcrypto"],
)

cc_library(
    name = "ngtcp2",
    srcs = ["quic/lib/libngtcp2_crypto_ossl.a", "quic/lib/libngtcp2.a"],
    hdrs = glob(["quic/include/ngtcp2/*.h"]),
    includes = ["quic/include"],
    deps = [":ssl"],
)

cc_library(
    name = "nghttp3",
    srcs = ["quic/lib/libnghttp3.a"],
    hdrs = glob(["quic/include/nghttp3/*.h"]),
    includes = ["quic/include"],
)
"""

def _quic_libraries_impl(ctx):
    cache = ctx.os.environ["HOME"] + "/.cache/netty_cpp"
    for name, folder in {"openssl": cache + "/conda/openssl3.5", "quic": cache + "/quic"}.items():
        if not ctx.path(folder + "/installed").exists:
            fail("The libraries for QUIC are missing: run `tools/install quic`.")
        ctx.symlink(folder, name)
    ctx.file("BUILD.bazel", _BUILD.format(openssl = cache + "/conda/openssl3.5/lib"))

quic_libraries = repository_rule(implementation = _quic_libraries_impl, environ = ["HOME"], configure = True)
