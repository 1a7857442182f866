#include "netty_cpp/transport/bootstrap/internal/channel_settings.h"

#include <algorithm>

#include "netty_cpp/transport/bootstrap/server_channel_option.h"
#include "netty_cpp/transport/server_channel.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {

void ChannelSettings::setOption(std::string_view name, Message value) {
  std::shared_ptr<Option> option(new Option{std::string(name), std::move(value)});
  const auto same = std::ranges::find_if(options_, [&](const auto& other) { return other->name == name; });
  (same != options_.end() ? *same : options_.emplace_back()) = std::move(option);
}

void ChannelSettings::applyTo(Channel& channel) const {
  static constexpr InternalLogger kLogger("netty.Bootstrap");
  for (const std::shared_ptr<Option>& option : options_) {
    // The ServerBootstrap gives this option to its acceptor.
    if (option->name == ServerChannelOption::kMaxConnections.name() && channel.is<ServerChannel>()) continue;
    std::string refusal;
    try {
      if (channel.config().setOptionValue(option->name, option->value)) continue;
      refusal = "a " + simpleTypeName(typeid(channel)) + " has no such option";
    } catch (...) {
      refusal = Throwable::current().toString();
    }
    if (!option->logged.exchange(true)) kLogger.warn("Could not set {} on {}: {}", option->name, channel, refusal);
  }
  for (const auto& [id, setAttr] : attrs_) setAttr(channel);
}

}  // namespace netty::internal
