// ChannelInitializer, a handler that sets a channel up once it is registered, and then removes itself.
//
//   bootstrap.childHandler([](SocketChannel& ch) { ch.pipeline().addLast(make<MyHandler>()); });
//
// One initializer serves many channels, on several threads at once. If it throws, the channel is closed.
#pragma once

#include <concepts>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty {
namespace internal {

class ChannelInitializerBase : public ChannelInboundHandlerAdapter {
 public:
  bool isSharable() const override { return true; }
  void handlerAdded(ChannelHandlerContext& ctx) override;
  void channelRegistered(ChannelHandlerContext& ctx) final;
  // Logs the cause and closes the channel.
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

 protected:
  [[noreturn]] static void failWrongChannel(Channel& channel, const std::type_info& wanted);

 private:
  virtual void initAnyChannel(Channel& channel) = 0;
  void initAndRemove(ChannelHandlerContext& ctx);
};

}  // namespace internal

template <class C = Channel>
class ChannelInitializer : public internal::ChannelInitializerBase {
 protected:
  virtual void initChannel(C& ch) = 0;

 private:
  void initAnyChannel(Channel& channel) final {
    C* typed = channel.as<C>();
    if (typed == nullptr) failWrongChannel(channel, typeid(C));
    initChannel(*typed);
  }
};

namespace internal {

template <class R, class C>
C channelParameterOf(R (*)(C&));
template <class R, class F, class C>
C channelParameterOf(R (F::*)(C&));
template <class R, class F, class C>
C channelParameterOf(R (F::*)(C&) const);

// The kind of channel that a callable asks for. A generic lambda gets Channel.
template <class F>
auto initializedChannelOf() {
  if constexpr (requires { &F::operator(); }) {
    return std::type_identity<decltype(channelParameterOf(&F::operator()))>();
  } else if constexpr (std::is_pointer_v<F>) {
    return std::type_identity<decltype(channelParameterOf(F()))>();
  } else {
    return std::type_identity<Channel>();
  }
}

template <class F, class C = typename decltype(initializedChannelOf<F>())::type>
class CallableInitializer final : public ChannelInitializer<C> {
 public:
  explicit CallableInitializer(F callable) : callable_(std::move(callable)) {}

 private:
  void initChannel(C& ch) override { callable_(ch); }

  F callable_;
};

}  // namespace internal

// Makes an initializer from a callable that takes a reference to a channel. Bootstraps do this by themselves.
template <class F>
Ref<ChannelHandler> makeInitializer(F callable) {
  return make<internal::CallableInitializer<F>>(std::move(callable));
}

}  // namespace netty
