// ChannelId, a value that tells a channel from every other of this process and, very likely, of any other.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "netty_cpp/util/formatting.h"

namespace netty {

class ChannelId {
 public:
  static ChannelId newInstance();

  // 8 hexadecimal digits, for logs. They repeat after 2^32 channels.
  std::string asShortText() const;
  // 16 digits.
  std::string asLongText() const;
  std::string toString() const { return asShortText(); }

  auto operator<=>(const ChannelId&) const = default;
  uint64_t hashCode() const noexcept { return value_; }

 private:
  explicit ChannelId(uint64_t value) : value_(value) {}

  uint64_t value_;
};

template <class H>
H AbslHashValue(H state, const ChannelId& id) {
  return H::combine(std::move(state), id.hashCode());
}

}  // namespace netty

template <>
struct std::hash<netty::ChannelId> {
  size_t operator()(const netty::ChannelId& id) const noexcept { return id.hashCode(); }
};
