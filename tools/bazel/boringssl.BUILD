load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "ssl",
    hdrs = glob(["openssl/*.h"]),
    includes = ["."],
    linkopts = [
        "-l:android/libssl.so",
        "-l:android/libcrypto.so",
        "-Wl,-rpath,/usr/$$LIB/android",
    ],
    visibility = ["//visibility:public"],
)
