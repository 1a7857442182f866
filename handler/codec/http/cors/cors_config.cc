#include "netty_cpp/handler/codec/http/cors/cors_config.h"

#include <algorithm>
#include <chrono>

#include "netty_cpp/handler/codec/http/cors/cors_config_builder.h"
#include "netty_cpp/handler/codec/http/date_formatter.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/internal/http_origin.h"

namespace netty {
namespace {

template <class T>
void addOnce(std::vector<T>& list, const T& value) {
  if (std::ranges::find(list, value) == list.end()) list.push_back(value);
}

void checkHeaderName(std::string_view name) {
  if (!internal::http::isToken(name))
    throw IllegalArgumentException(internal::http::excerpt(name) + " is not a header name");
}

}  // namespace

HttpHeaders CorsConfig::preflightResponseHeaders() const {
  HttpHeaders headers;
  for (const auto& [name, values] : settings_->preflightHeaders) {
    for (const std::string& value : values()) headers.add(name, value);
  }
  return headers;
}

std::string CorsConfig::toString() const {
  std::string text = isAnyOriginSupported() ? "CorsConfig(any origin" : "CorsConfig(origins";
  for (const std::string& each : origins()) text += " " + each;
  return text + (isCredentialsAllowed() ? ", with credentials" : "") + (isCorsSupportEnabled() ? ")" : ", disabled)");
}

CorsConfigBuilder CorsConfigBuilder::forAnyOrigin() {
  CorsConfigBuilder builder;
  builder.settings_.anyOrigin = true;
  return builder;
}

CorsConfigBuilder CorsConfigBuilder::forOrigins(const Texts& origins) {
  CorsConfigBuilder builder;
  for (const std::string& origin : origins) addOnce(builder.settings_.origins, internal::http::canonicalOrigin(origin));
  return builder;
}

CorsConfigBuilder& CorsConfigBuilder::disable() {
  settings_.enabled = false;
  return *this;
}

CorsConfigBuilder& CorsConfigBuilder::maxAge(InSeconds<int64_t> seconds) {
  settings_.maxAge = seconds;
  return *this;
}

CorsConfigBuilder& CorsConfigBuilder::allowedRequestMethods(const std::vector<HttpMethod>& methods) {
  for (const HttpMethod& method : methods) addOnce(settings_.requestMethods, method);
  return *this;
}

// People also give several names as one list, which a browser reads in the same way.
CorsConfigBuilder& CorsConfigBuilder::addNames(Texts& list, const Texts& names) {
  for (std::string_view rest : names) {
    while (!rest.empty()) {
      const std::string_view name = internal::http::takeElement(rest);
      checkHeaderName(name);
      addOnce(list, std::string(name));
    }
  }
  return *this;
}

CorsConfigBuilder& CorsConfigBuilder::preflightResponseHeader(std::string_view name, const Texts& values) {
  // Adding a value checks it, so a bad one shows now and not when a browser comes.
  for (const std::string& value : values) HttpHeaders().add(name, value);
  return setPreflightHeader(name, [values] { return values; });
}

CorsConfigBuilder& CorsConfigBuilder::preflightResponseHeader(std::string_view name,
                                                              std::function<std::string()> generator) {
  if (!generator) throw NullPointerException("a preflight header's generator is empty");
  return setPreflightHeader(name, [generator = std::move(generator)] { return Texts{generator()}; });
}

CorsConfigBuilder& CorsConfigBuilder::setPreflightHeader(std::string_view name, std::function<Texts()> values) {
  checkHeaderName(name);
  std::erase_if(settings_.preflightHeaders,
                [name](const auto& header) { return AsciiString::contentEqualsIgnoreCase(header.first, name); });
  settings_.preflightHeaders.emplace_back(name, std::move(values));
  return *this;
}

CorsConfig CorsConfigBuilder::build() const {
  using namespace std::chrono;
  CorsConfigBuilder complete = *this;
  if (settings_.preflightHeaders.empty() && !omitsDefaultHeaders_) {
    complete
        .preflightResponseHeader(HttpHeaderNames::kDate,
                                 [] { return DateFormatter::format(floor<seconds>(system_clock::now())); })
        .preflightResponseHeader(HttpHeaderNames::kContentLength, "0");
  }
  return CorsConfig(std::move(complete.settings_));
}

}  // namespace netty
