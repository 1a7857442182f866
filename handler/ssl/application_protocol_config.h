// ApplicationProtocolConfig, the protocols that one side offers by ALPN, best first. The server's order decides.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/util/requirements.h"

namespace netty {

struct ApplicationProtocolNames {
  static constexpr const char* kHttp2 = "h2";
  static constexpr const char* kHttp11 = "http/1.1";
};

class ApplicationProtocolConfig {
 public:
  enum class Protocol : uint8_t { kAlpn };
  // What a server does if the client offers none of its protocols: go on without one, or fail the handshake.
  enum class SelectorFailureBehavior : uint8_t { kNoAdvertise, kFatalAlert };
  // A client goes on if the server picks none.
  enum class SelectedListenerFailureBehavior : uint8_t { kAccept };

  explicit ApplicationProtocolConfig(std::vector<std::string> protocols = {}) : protocols_(std::move(protocols)) {}
  ApplicationProtocolConfig(Protocol, SelectorFailureBehavior onMismatch, SelectedListenerFailureBehavior,
                            std::vector<std::string> protocols)
      : protocols_(std::move(protocols)), onMismatch_(onMismatch) {}

  const std::vector<std::string>& supportedProtocols() const { return protocols_; }
  SelectorFailureBehavior selectorFailureBehavior() const { return onMismatch_; }

 private:
  std::vector<std::string> protocols_;
  SelectorFailureBehavior onMismatch_ = SelectorFailureBehavior::kNoAdvertise;
};

}  // namespace netty
