// The share of the processors that Linux's control groups, of either version, allow this process. Thread-safe.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

// The tightest quota of the process's group and its ancestors, in processors, rounded up. Empty if there is none, or if
// none can be read. `root` goes before every path, so that tests can supply the files.
std::optional<int64_t> cpuQuota(const std::string& root = "");

}  // namespace netty::internal
