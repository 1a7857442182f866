// The library's version, which is also that of its Bazel module.
//
//   fmt::print("{} {}\n", Version::artifactId(), Version::artifactVersion());
//
// Netty has a Version for each jar, which identify() finds. This library is one artifact, so the methods are static.
#pragma once

#include <string_view>

#include "netty_cpp/util/requirements.h"

// For #if, in code that must build with several releases: MAJOR * 10000 + MINOR * 100 + PATCH.
#define NETTY_CPP_VERSION 100

namespace netty {

class Version {
 public:
  Version() = delete;

  static constexpr std::string_view artifactId() { return "netty_cpp"; }
  // MAJOR.MINOR.PATCH.
  static constexpr std::string_view artifactVersion() { return "0.1.0"; }
};

}  // namespace netty
