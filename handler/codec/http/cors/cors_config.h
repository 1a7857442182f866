// CorsConfig: what a CorsHandler grants to some origins. It comes from a CorsConfigBuilder. It is a value that never
// changes and is cheap to copy, and any number of threads may use it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http/http_headers.h"
#include "netty_cpp/handler/codec/http/http_method.h"

namespace netty {
namespace internal {

struct CorsSettings {
  std::vector<std::string> origins;
  std::vector<std::string> exposedHeaders;
  std::vector<std::string> requestHeaders;
  std::vector<HttpMethod> requestMethods;
  std::vector<std::pair<std::string, std::function<std::vector<std::string>()>>> preflightHeaders;
  int64_t maxAge = 0;
  bool anyOrigin = false;
  bool nullOrigin = false;
  bool enabled = true;
  bool credentials = false;
  bool privateNetwork = false;
  bool shortCircuit = false;
};

}  // namespace internal

class CorsConfig {
 public:
  // For CorsConfigBuilder.
  explicit CorsConfig(internal::CorsSettings settings)
      : settings_(std::make_shared<const internal::CorsSettings>(std::move(settings))) {}

  bool isCorsSupportEnabled() const { return settings_->enabled; }
  bool isAnyOriginSupported() const { return settings_->anyOrigin; }
  bool isNullOriginAllowed() const { return settings_->nullOrigin; }
  bool isCredentialsAllowed() const { return settings_->credentials; }
  bool isPrivateNetworkAllowed() const { return settings_->privateNetwork; }
  bool isShortCircuit() const { return settings_->shortCircuit; }
  // The first of origins(), or "*" for any origin.
  std::string origin() const { return settings_->anyOrigin ? "*" : origins().empty() ? "" : origins().front(); }
  // As browsers spell them.
  const std::vector<std::string>& origins() const { return settings_->origins; }
  const std::vector<std::string>& exposedHeaders() const { return settings_->exposedHeaders; }
  const std::vector<std::string>& allowedRequestHeaders() const { return settings_->requestHeaders; }
  const std::vector<HttpMethod>& allowedRequestMethods() const { return settings_->requestMethods; }
  // In seconds.
  int64_t maxAge() const { return settings_->maxAge; }
  // Calls the generators.
  HttpHeaders preflightResponseHeaders() const;

  std::string toString() const;

 private:
  std::shared_ptr<const internal::CorsSettings> settings_;
};

}  // namespace netty
