// What a bootstrap's config() gives: a copy of its settings at that moment. What has not been set is null or empty.
#pragma once

#include <optional>
#include <utility>

#include "netty_cpp/transport/bootstrap/internal/channel_settings.h"
#include "netty_cpp/transport/channel_factory.h"
#include "netty_cpp/transport/event_loop_group_view.h"
#include "netty_cpp/transport/resolver/address_resolver.h"

namespace netty {

class AbstractBootstrapConfig {
 public:
  AbstractBootstrapConfig() = default;
  AbstractBootstrapConfig(Ref<EventExecutorChooser> group, ChannelFactory<> channelFactory, SocketAddress localAddress,
                          internal::ChannelSettings settings, Ref<ChannelHandler> handler)
      : group_(std::move(group)),
        channelFactory_(std::move(channelFactory)),
        localAddress_(std::move(localAddress)),
        settings_(std::move(settings)),
        handler_(std::move(handler)) {}

  // Throws IllegalStateException if there is none.
  EventLoopGroupView group() const { return viewOf(group_); }
  ChannelFactory<> channelFactory() const { return channelFactory_; }
  SocketAddress localAddress() const { return localAddress_; }
  Ref<ChannelHandler> handler() const { return handler_; }
  template <class T>
  std::optional<T> option(const ChannelOptionKey<T>& option) const {
    return settings_.option(option);
  }

 protected:
  static EventLoopGroupView viewOf(const Ref<EventExecutorChooser>& group);

 private:
  Ref<EventExecutorChooser> group_;
  ChannelFactory<> channelFactory_;
  SocketAddress localAddress_;
  internal::ChannelSettings settings_;
  Ref<ChannelHandler> handler_;
};

class BootstrapConfig : public AbstractBootstrapConfig {
 public:
  BootstrapConfig() = default;
  BootstrapConfig(AbstractBootstrapConfig common, SocketAddress remoteAddress, Ref<AddressResolver> resolver)
      : AbstractBootstrapConfig(std::move(common)),
        remoteAddress_(std::move(remoteAddress)),
        resolver_(std::move(resolver)) {}

  SocketAddress remoteAddress() const { return remoteAddress_; }
  // Null if it is disabled.
  Ref<AddressResolver> resolver() const { return resolver_; }

 private:
  SocketAddress remoteAddress_;
  Ref<AddressResolver> resolver_;
};

class ServerBootstrapConfig : public AbstractBootstrapConfig {
 public:
  ServerBootstrapConfig() = default;
  ServerBootstrapConfig(AbstractBootstrapConfig common, Ref<EventExecutorChooser> childGroup,
                        Ref<ChannelHandler> childHandler, internal::ChannelSettings childSettings)
      : AbstractBootstrapConfig(std::move(common)),
        childGroup_(std::move(childGroup)),
        childHandler_(std::move(childHandler)),
        childSettings_(std::move(childSettings)) {}

  EventLoopGroupView childGroup() const { return viewOf(childGroup_); }
  Ref<ChannelHandler> childHandler() const { return childHandler_; }
  template <class T>
  std::optional<T> childOption(const ChannelOptionKey<T>& option) const {
    return childSettings_.option(option);
  }

 private:
  Ref<EventExecutorChooser> childGroup_;
  Ref<ChannelHandler> childHandler_;
  internal::ChannelSettings childSettings_;
};

}  // namespace netty
