// Names that nobody can guess, for boundaries and temporary files. Internal.
#pragma once

#include <sys/random.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "absl/strings/escaping.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

// 32 hexadecimal digits.
inline std::string newRandomToken() {
  char bytes[16];
  if (::getentropy(bytes, sizeof bytes) != 0) throw IOException("getentropy", {errno, std::generic_category()});
  return absl::BytesToHexString({bytes, sizeof bytes});
}

}  // namespace netty::internal
