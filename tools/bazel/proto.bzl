"""C++ classes from a .proto file."""

load(":defs.bzl", "netty_cc_library")

def netty_cc_proto_library(name, src, **kwargs):
    """A library whose header, for PACKAGE/NAME.proto, is included as "netty_cpp/PACKAGE/NAME.pb.h".

    Args:
      name: The target's name.
      src: A .proto file of this package that imports no other.
      **kwargs: Passed to netty_cc_library.
    """
    stem = src[:-len(".proto")]
    native.genrule(
        name = name + "_sources",
        srcs = [src],
        outs = [stem + ".pb.cc", stem + ".pb.h"],
        cmd = "$(execpath @protobuf//:protoc) --proto_path=$$(dirname $<) --cpp_out=$(RULEDIR) $<",
        tools = ["@protobuf//:protoc"],
    )
    netty_cc_library(
        name = name,
        srcs = [stem + ".pb.cc"],
        hdrs = [stem + ".pb.h"],
        copts = ["-w"],
        deps = ["//:protobuf"],
        **kwargs
    )
