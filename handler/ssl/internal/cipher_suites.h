// The cipher suites that the TLS library has on. Thread-safe. Internal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty::internal {

struct CipherSuite {
  std::string standardName;
  std::string openSslName;
  bool isTls13;
};

const std::vector<CipherSuite>& cipherSuites();
// By either name, in any case and with any blanks around it. Null if there is none.
const CipherSuite* findCipherSuite(std::string_view name);

}  // namespace netty::internal
