"""C++ classes from a .proto file."""

load(":defs.bzl", "netty_cc_library")
load(":libraries.bzl", "default_label")

def netty_cc_proto_library(name, src, lite = False, **kwargs):
    """A library whose header, for PACKAGE/NAME.proto, is included as "netty_cpp/PACKAGE/NAME.pb.h".

    Args:
      name: The target's name.
      src: A .proto file of this package that imports no other.
      lite: Whether the file says `option optimize_for = LITE_RUNTIME`.
      **kwargs: Passed to netty_cc_library.
    """
    stem = src[:-len(".proto")]
    protoc = default_label("@protobuf//:protoc")
    native.genrule(
        name = name + "_sources",
        srcs = [src],
        outs = [stem + ".pb.cc", stem + ".pb.h"],
        cmd = "$(execpath {}) --proto_path=$$(dirname $<) --cpp_out=$(RULEDIR) $<".format(protoc),
        tools = [protoc],
    )
    netty_cc_library(
        name = name,
        srcs = [stem + ".pb.cc"],
        hdrs = [stem + ".pb.h"],
        copts = ["-w"],
        deps = ["//:protobuf" if lite else default_label("@protobuf//:protobuf")],
        **kwargs
    )
