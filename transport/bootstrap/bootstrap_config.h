// What a bootstrap's config() gives: a copy of its settings at that moment. What has not been set is null or empty.
#pragma once

#include <optional>

#include "netty_cpp/transport/bootstrap/internal/channel_settings.h"
#include "netty_cpp/transport/channel_factory.h"
#include "netty_cpp/transport/event_loop_group_view.h"
#include "netty_cpp/transport/resolver/address_resolver.h"

namespace netty {
namespace internal {

class BootstrapBase;

}  // namespace internal

class AbstractBootstrapConfig {
 public:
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
  friend class internal::BootstrapBase;

  Ref<EventExecutorChooser> group_;
  ChannelFactory<> channelFactory_;
  SocketAddress localAddress_;
  internal::ChannelSettings settings_;
  Ref<ChannelHandler> handler_;
};

class BootstrapConfig : public AbstractBootstrapConfig {
 public:
  SocketAddress remoteAddress() const { return remoteAddress_; }
  // Null if it is disabled.
  Ref<AddressResolver> resolver() const { return resolver_; }

 private:
  friend class Bootstrap;

  SocketAddress remoteAddress_;
  Ref<AddressResolver> resolver_;
};

class ServerBootstrapConfig : public AbstractBootstrapConfig {
 public:
  EventLoopGroupView childGroup() const { return viewOf(childGroup_); }
  Ref<ChannelHandler> childHandler() const { return childHandler_; }
  template <class T>
  std::optional<T> childOption(const ChannelOptionKey<T>& option) const {
    return childSettings_.option(option);
  }

 private:
  friend class ServerBootstrap;

  Ref<EventExecutorChooser> childGroup_;
  Ref<ChannelHandler> childHandler_;
  internal::ChannelSettings childSettings_;
};

}  // namespace netty
