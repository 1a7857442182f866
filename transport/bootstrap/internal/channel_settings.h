// The options and attributes that a bootstrap gives to each new channel. A copyable value; any number of threads may
// apply one at once.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/transport/channel.h"

namespace netty::internal {

class ChannelSettings {
 public:
  // Options are applied in the order in which they were first set.
  void setOption(std::string_view name, Message value);
  template <class T>
  std::optional<T> option(const ChannelOptionKey<T>& key) const {
    for (const std::shared_ptr<Option>& option : options_) {
      if (option->name == key.name()) return key.unwrap(option->value);
    }
    return std::nullopt;
  }
  template <class T>
  void setAttr(AttributeKey<T> key, typename Attribute<T>::Value value) {
    attrs_[key.id()] = [key, value = std::move(value)](Channel& channel) { channel.attr(key).set(value); };
  }

  // An option that is refused is logged, but only the first time: every connection would do the same.
  void applyTo(Channel& channel) const;

 private:
  struct Option {
    const std::string name;
    const Message value;
    std::atomic<bool> logged = false;
  };

  std::vector<std::shared_ptr<Option>> options_;
  std::map<int32_t, std::function<void(Channel&)>> attrs_;
};

}  // namespace netty::internal
