load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "ssl",
    hdrs = glob(["openssl/*.h"]),
    includes = ["."],
    linkopts = [
        "-L/usr/lib/aarch64-linux-gnu/android",
        "-L/usr/lib/x86_64-linux-gnu/android",
        "-lssl",
        "-lcrypto",
        "-Wl,-rpath,/usr/$$LIB/android",
    ],
    visibility = ["//visibility:public"],
)
