// Each event of a pipeline, for Dispatcher: which callback it calls, where an exception from that callback goes, and,
// if the caller should not get RejectedExecutionException, what happens when the handler's executor has shut down.
// The frequent outbound ones also say what they do at the head, which spares them a virtual call.
#pragma once

#include <cstdint>
#include <utility>

#include "netty_cpp/transport/channel_handler.h"
#include "netty_cpp/transport/internal/channel_unsafe.h"

namespace netty::internal {

// To the same handler's exceptionCaught().
void reportToHandler(ChannelHandlerContext& ctx, const Throwable& cause);
void failPromise(const ChannelPromise& promise, const Throwable& cause);

template <uint32_t kBit, void (ChannelHandler::*kCallback)(ChannelHandlerContext&)>
struct PlainEvent {
  static constexpr uint32_t kMask = kBit;
  static void call(ChannelHandler& handler, ChannelHandlerContext& ctx) { (handler.*kCallback)(ctx); }
  static void threw(ChannelHandlerContext& ctx, const Throwable& cause) { reportToHandler(ctx, cause); }
};

using RegisteredEvent = PlainEvent<kMaskChannelRegistered, &ChannelHandler::channelRegistered>;
using UnregisteredEvent = PlainEvent<kMaskChannelUnregistered, &ChannelHandler::channelUnregistered>;
using ActiveEvent = PlainEvent<kMaskChannelActive, &ChannelHandler::channelActive>;
using InactiveEvent = PlainEvent<kMaskChannelInactive, &ChannelHandler::channelInactive>;
using ReadCompleteEvent = PlainEvent<kMaskChannelReadComplete, &ChannelHandler::channelReadComplete>;
using WritabilityEvent = PlainEvent<kMaskChannelWritabilityChanged, &ChannelHandler::channelWritabilityChanged>;

// Requests that mean nothing to an executor that has shut down.
template <uint32_t kBit, void (ChannelHandler::*kCallback)(ChannelHandlerContext&)>
struct DroppableEvent : PlainEvent<kBit, kCallback> {
  static void rejected(ChannelHandlerContext&, const Throwable&) {}
};

struct ReadRequestEvent : DroppableEvent<kMaskRead, &ChannelHandler::read> {
  static void atHead(ChannelUnsafe& unsafe) { unsafe.beginRead(); }
};

struct FlushEvent : DroppableEvent<kMaskFlush, &ChannelHandler::flush> {
  static void atHead(ChannelUnsafe& unsafe) { unsafe.flush(); }
};

template <uint32_t kBit, void (ChannelHandler::*kCallback)(ChannelHandlerContext&, Message)>
struct MessageEvent {
  static constexpr uint32_t kMask = kBit;
  [[gnu::always_inline]] static void call(ChannelHandler& handler, ChannelHandlerContext& ctx, Message& msg) {
    (handler.*kCallback)(ctx, std::move(msg));
  }
  static void threw(ChannelHandlerContext& ctx, const Throwable& cause, const Message&) { reportToHandler(ctx, cause); }
};

using ReadEvent = MessageEvent<kMaskChannelRead, &ChannelHandler::channelRead>;
using UserEvent = MessageEvent<kMaskUserEventTriggered, &ChannelHandler::userEventTriggered>;

struct ExceptionEvent {
  static constexpr uint32_t kMask = kMaskExceptionCaught;
  static void call(ChannelHandler& handler, ChannelHandlerContext& ctx, const Throwable& cause) {
    handler.exceptionCaught(ctx, cause);
  }
  static void threw(ChannelHandlerContext& ctx, const Throwable& thrown, const Throwable& cause);
  static void rejected(ChannelHandlerContext& ctx, const Throwable& rejection, const Throwable& cause);
};

template <uint32_t kBit, auto kCallback, class... Addresses>
struct OperationEvent {
  static constexpr uint32_t kMask = kBit;
  static void call(ChannelHandler& handler, ChannelHandlerContext& ctx, const Addresses&... addresses,
                   const ChannelPromise& promise) {
    (handler.*kCallback)(ctx, addresses..., promise);
  }
  static void threw(ChannelHandlerContext&, const Throwable& cause, const Addresses&...,
                    const ChannelPromise& promise) {
    failPromise(promise, cause);
  }
  static void rejected(ChannelHandlerContext&, const Throwable& cause, const Addresses&...,
                       const ChannelPromise& promise) {
    failPromise(promise, cause);
  }
};

using BindEvent = OperationEvent<kMaskBind, &ChannelHandler::bind, SocketAddress>;
using ConnectEvent = OperationEvent<kMaskConnect, &ChannelHandler::connect, SocketAddress, SocketAddress>;
using DisconnectEvent = OperationEvent<kMaskDisconnect, &ChannelHandler::disconnect>;
using DeregisterEvent = OperationEvent<kMaskDeregister, &ChannelHandler::deregister>;

struct CloseEvent : OperationEvent<kMaskClose, &ChannelHandler::close> {
  // A channel can always be closed: the request goes around handlers that can no longer run.
  static void rejected(ChannelHandlerContext& ctx, const Throwable& cause, const ChannelPromise& promise);
};

struct WriteEvent {
  static constexpr uint32_t kMask = kMaskWrite;
  [[gnu::always_inline]] static void call(ChannelHandler& handler, ChannelHandlerContext& ctx, Message& msg,
                                          const ChannelPromise& promise) {
    handler.write(ctx, std::move(msg), promise);
  }
  static void atHead(ChannelUnsafe& unsafe, Message& msg, const ChannelPromise& promise) {
    unsafe.write(std::move(msg), promise);
  }
  static void threw(ChannelHandlerContext&, const Throwable& cause, const Message&, const ChannelPromise& promise) {
    failPromise(promise, cause);
  }
};

struct WriteAndFlushEvent : WriteEvent {};

}  // namespace netty::internal
