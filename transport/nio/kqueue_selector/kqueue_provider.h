// Where a NioEventLoop gets its selectors on macOS and FreeBSD, and where the kqueue transport gets them everywhere.
#pragma once

#include "netty_cpp/transport/nio/selector.h"
#include "netty_cpp/util/ref.h"

namespace netty::internal {

// Null if the library was built with no kqueue: that is, on Linux, unless the flag //:kqueue names libkqueue.
Ref<SelectorProvider> kqueueSelectorProvider();

}  // namespace netty::internal
