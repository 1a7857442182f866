// CorsConfigBuilder, a value that makes a CorsConfig.
//
//   CorsConfigBuilder::forOrigins("https://app.example").allowedRequestMethods(HttpMethod::kPut).maxAge(600).build()
//
// An origin is "SCHEME://HOST[:PORT]", in any case, and may have its default port or a last slash. Any other origin,
// and a header's name that is no token, throws IllegalArgumentException where it is given. Lists grow with each call.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/http/cors/cors_config.h"
#include "netty_cpp/util/durations.h"

namespace netty {

class CorsConfigBuilder {
 public:
  using Texts = std::vector<std::string>;

  static CorsConfigBuilder forAnyOrigin();
  // "*" is any origin.
  static CorsConfigBuilder forOrigin(std::string_view origin) {
    return origin == "*" ? forAnyOrigin() : forOrigins(origin);
  }
  static CorsConfigBuilder forOrigins(const Texts& origins);
  static CorsConfigBuilder forOrigins(const std::convertible_to<std::string_view> auto&... origins) {
    return forOrigins(textsOf(origins...));
  }

  // Local files and sandboxed pages have the origin "null", and so any site can take it.
  CorsConfigBuilder& allowNullOrigin() { return turnOn(settings_.nullOrigin); }
  // With forAnyOrigin(), every site can then act as the user who visits it.
  CorsConfigBuilder& allowCredentials() { return turnOn(settings_.credentials); }
  CorsConfigBuilder& allowPrivateNetwork() { return turnOn(settings_.privateNetwork); }
  // Answers a request from any other origin with 403, in place of passing it on.
  CorsConfigBuilder& shortCircuit() { return turnOn(settings_.shortCircuit); }
  // Grants nothing to these origins.
  CorsConfigBuilder& disable();
  // How long a browser may keep the answer to a preflight.
  CorsConfigBuilder& maxAge(InSeconds<int64_t> seconds);

  CorsConfigBuilder& allowedRequestMethods(const std::vector<HttpMethod>& methods);
  CorsConfigBuilder& allowedRequestMethods(const std::same_as<HttpMethod> auto&... methods) {
    return allowedRequestMethods(std::vector<HttpMethod>{methods...});
  }
  CorsConfigBuilder& allowedRequestHeaders(const Texts& names) { return addNames(settings_.requestHeaders, names); }
  CorsConfigBuilder& allowedRequestHeaders(const std::convertible_to<std::string_view> auto&... names) {
    return allowedRequestHeaders(textsOf(names...));
  }
  // The response's headers that a page may read, besides those that any page may.
  CorsConfigBuilder& exposeHeaders(const Texts& names) { return addNames(settings_.exposedHeaders, names); }
  CorsConfigBuilder& exposeHeaders(const std::convertible_to<std::string_view> auto&... names) {
    return exposeHeaders(textsOf(names...));
  }

  // A header for the answer to a preflight. Without any, that has Date. A generator is called for each answer, on the
  // channels' threads.
  CorsConfigBuilder& preflightResponseHeader(std::string_view name, const Texts& values);
  CorsConfigBuilder& preflightResponseHeader(std::string_view name,
                                             const std::convertible_to<std::string_view> auto&... values) {
    return preflightResponseHeader(name, textsOf(values...));
  }
  CorsConfigBuilder& preflightResponseHeader(std::string_view name, std::function<std::string()> generator);
  CorsConfigBuilder& noPreflightResponseHeaders() { return turnOn(omitsDefaultHeaders_); }

  CorsConfig build() const;

 private:
  CorsConfigBuilder() = default;

  static Texts textsOf(const auto&... texts) { return {std::string(std::string_view(texts))...}; }
  CorsConfigBuilder& turnOn(bool& flag) {
    flag = true;
    return *this;
  }
  CorsConfigBuilder& addNames(Texts& list, const Texts& names);
  CorsConfigBuilder& setPreflightHeader(std::string_view name, std::function<Texts()> values);

  internal::CorsSettings settings_;
  bool omitsDefaultHeaders_ = false;
};

}  // namespace netty
