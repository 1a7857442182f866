// ChannelMatcher picks the members of a ChannelGroup that an operation is for. Any such callable will do.
#pragma once

#include <functional>
#include <utility>

#include "netty_cpp/transport/server_channel.h"

namespace netty {

using ChannelMatcher = std::function<bool(Channel&)>;

struct ChannelMatchers {
  static ChannelMatcher all() {
    return [](Channel&) { return true; };
  }
  static ChannelMatcher is(const Channel& channel) {
    return [id = channel.id()](Channel& other) { return other.id() == id; };
  }
  static ChannelMatcher isNot(const Channel& channel) { return invert(is(channel)); }
  template <class T>
  static ChannelMatcher isInstanceOf() {
    return [](Channel& channel) { return channel.is<T>(); };
  }
  template <class T>
  static ChannelMatcher isNotInstanceOf() {
    return invert(isInstanceOf<T>());
  }
  static ChannelMatcher isServerChannel() { return isInstanceOf<ServerChannel>(); }
  static ChannelMatcher isNonServerChannel() { return isNotInstanceOf<ServerChannel>(); }
  static ChannelMatcher invert(ChannelMatcher matcher) { return std::not_fn(std::move(matcher)); }
  // Matches what all of them match.
  template <class... Matchers>
  static ChannelMatcher compose(Matchers... matchers) {
    return [=](Channel& channel) { return (matchers(channel) && ...); };
  }
};

}  // namespace netty
