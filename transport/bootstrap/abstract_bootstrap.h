// AbstractBootstrap, what Bootstrap and ServerBootstrap share.
//
// A bootstrap is a copyable value, which the channels that it makes do not need afterwards. Configure it on one thread;
// any number may then bind or connect with it. It keeps no reference to a group, so either may be destroyed first.
// A missing group, channel class or handler throws IllegalStateException; every other failure goes to the future.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/concurrent/event_executor_chooser.h"
#include "netty_cpp/transport/bootstrap/bootstrap_config.h"
#include "netty_cpp/transport/channel_initializer.h"
#include "netty_cpp/transport/resolver/address_resolver.h"

namespace netty {
namespace internal {

// A handler, or a callable that initializes a channel.
template <class H>
Ref<ChannelHandler> toHandler(H&& handler) {
  if constexpr (HandlerArgument<H>) {
    return std::forward<H>(handler);
  } else if constexpr (RawHandler<H>) {
    return refuseRawHandler<Ref<ChannelHandler>, H>();
  } else {
    return makeInitializer(std::forward<H>(handler));
  }
}

class BootstrapBase {
 public:
  // Gives a registered channel that is neither bound nor connected.
  ChannelFuture registerChannel() const;

  // The channel is closed if binding fails. A host name is looked up off the loop.
  ChannelFuture bind(const SocketAddress& localAddress) const;
  ChannelFuture bind(int32_t port) const { return bind(InetSocketAddress(port)); }
  ChannelFuture bind(std::string_view host, int32_t port) const { return bind(InetSocketAddress(host, port)); }
  ChannelFuture bind(const InetAddress& host, int32_t port) const { return bind(InetSocketAddress(host, port)); }
  // To the address given to localAddress().
  ChannelFuture bind() const;

  // The next loop of the group.
  EventLoop& nextEventLoop() const;

 protected:
  // An operation runs in a task on the channel's loop, and is given its promise and at least one address.
  using Operation = std::function<void(const ChannelPromise&, const std::vector<SocketAddress>&)>;

  BootstrapBase() = default;
  BootstrapBase(const BootstrapBase&) = default;
  BootstrapBase& operator=(const BootstrapBase&) = default;
  ~BootstrapBase() = default;

  // Throws IllegalStateException for the first thing that is missing.
  virtual void checkComplete() const;
  // Adds the handlers.
  virtual void init(Channel& channel) const = 0;

  AbstractBootstrapConfig commonConfig() const;
  // "NAME(localAddress: ..., handler: ...)", of those that are set and with `more` at the end.
  std::string describe(std::string_view name, std::vector<std::string> more) const;

  static void setGroup(Ref<EventExecutorChooser>& slot, EventLoopGroup& group);
  // Makes and registers a channel, resolves the address, and runs the operation. Any failure closes the channel.
  ChannelFuture start(const SocketAddress& address, Operation operation) const;

  Ref<EventExecutorChooser> group_;
  ChannelFactory<> channelFactory_;
  SocketAddress localAddress_;
  ChannelSettings settings_;
  Ref<ChannelHandler> handler_;
  Ref<AddressResolver> resolver_;  // Null for the default.
  bool resolves_ = true;
};

}  // namespace internal

template <class B, class C>
class AbstractBootstrap : public internal::BootstrapBase {
 public:
  // Throws IllegalStateException the second time. An EventLoop counts as a group.
  B& group(EventLoopGroup& group) {
    setGroup(group_, group);
    return self();
  }

  template <std::derived_from<C> T>
  B& channel() {
    return channelFactory([] { return make<T>(); });
  }
  B& channelFactory(ChannelFactory<C> factory) {
    channelFactory_ = std::move(factory);
    return self();
  }

  // A handler, which must be sharable if this bootstrap makes several channels, or a callable such as
  // `[](SocketChannel& ch) { ... }`, which several threads may run at once.
  template <class H>
  B& handler(H&& handler) {
    handler_ = internal::toHandler(std::forward<H>(handler));
    return self();
  }

  // An option that the channel refuses is logged.
  template <class Key>
  B& option(const Key& option, typename Key::Argument value) {
    settings_.setOption(option.name(), option.wrap(std::move(value)));
    return self();
  }
  template <class T>
  B& attr(AttributeKey<T> key, typename Attribute<T>::Value value) {
    settings_.setAttr(key, std::move(value));
    return self();
  }

  B& localAddress(SocketAddress address) {
    localAddress_ = std::move(address);
    return self();
  }
  B& localAddress(int32_t port) { return localAddress(InetSocketAddress(port)); }
  B& localAddress(std::string_view host, int32_t port) { return localAddress(InetSocketAddress(host, port)); }

  // Throws now what bind() or connect() would for a missing group, channel class or handler.
  B& validate() {
    checkComplete();
    return self();
  }
  B clone() const { return static_cast<const B&>(*this); }

 private:
  B& self() { return static_cast<B&>(*this); }
};

}  // namespace netty
