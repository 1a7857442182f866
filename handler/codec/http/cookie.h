// Cookie, a value: a name and a value with the attributes of RFC 6265. The encoders check what it holds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/util/durations.h"
#include "netty_cpp/util/formatting.h"

namespace netty {

class Cookie {
 public:
  enum class SameSite : uint8_t { kLax, kStrict, kNone };
  // The cookie lasts as long as the browser's session.
  static constexpr int64_t kUndefinedMaxAge = INT64_MIN;

  Cookie(std::string_view name, std::string_view value) : name_(name), value_(value) {}

  const std::string& name() const { return name_; }
  const std::string& value() const { return value_; }
  void setValue(std::string_view value) { value_ = value; }
  // Whether the value is in double quotes on the wire.
  bool wrap() const { return wrap_; }
  void setWrap(bool wrap) { wrap_ = wrap; }

  // Empty if there is none.
  const std::string& domain() const { return domain_; }
  void setDomain(std::string_view domain) { domain_ = domain; }
  const std::string& path() const { return path_; }
  void setPath(std::string_view path) { path_ = path; }
  // In seconds. Zero or less deletes the cookie.
  int64_t maxAge() const { return maxAge_; }
  void setMaxAge(InSeconds<int64_t> maxAge) { maxAge_ = maxAge; }
  bool isSecure() const { return secure_; }
  void setSecure(bool secure) { secure_ = secure; }
  bool isHttpOnly() const { return httpOnly_; }
  void setHttpOnly(bool httpOnly) { httpOnly_ = httpOnly; }
  std::optional<SameSite> sameSite() const { return sameSite_; }
  void setSameSite(std::optional<SameSite> sameSite) { sameSite_ = sameSite; }
  bool isPartitioned() const { return partitioned_; }
  void setPartitioned(bool partitioned) { partitioned_ = partitioned; }

  // For logs. It leaves out the value, which is often a secret.
  std::string toString() const;
  // Compares every field.
  bool operator==(const Cookie&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const Cookie& cookie) {
    return H::combine(std::move(state), cookie.name_, cookie.value_, cookie.domain_, cookie.path_);
  }

 private:
  std::string name_;
  std::string value_;
  std::string domain_;
  std::string path_;
  int64_t maxAge_ = kUndefinedMaxAge;
  std::optional<SameSite> sameSite_;
  bool wrap_ = false;
  bool secure_ = false;
  bool httpOnly_ = false;
  bool partitioned_ = false;
};

using DefaultCookie = Cookie;

}  // namespace netty
