// A handler that adds each inbound event to an Events, runs the test's hook for it, and passes it on.
//
// The events are added, registered, active, read:TEXT, readComplete, event:TYPE, writable, unwritable, exception:TYPE,
// inactive, unregistered and removed. A hook's key is the part before the colon.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "netty_cpp/tests/support/events.h"
#include "netty_cpp/transport/channel_inbound_handler_adapter.h"

namespace netty::test {

class Recorder final : public ChannelInboundHandlerAdapter {
 public:
  using Hooks = std::map<std::string, std::function<void(ChannelHandlerContext&)>>;

  // With a `prefix`, it passes exceptions on too; without, it is meant to be the last handler.
  explicit Recorder(Events& events, Hooks hooks = {}, std::string prefix = "")
      : events_(events), hooks_(std::move(hooks)), prefix_(std::move(prefix)) {}

  void handlerAdded(ChannelHandlerContext& ctx) override;
  void handlerRemoved(ChannelHandlerContext& ctx) override;
  void channelRegistered(ChannelHandlerContext& ctx) override;
  void channelUnregistered(ChannelHandlerContext& ctx) override;
  void channelActive(ChannelHandlerContext& ctx) override;
  void channelInactive(ChannelHandlerContext& ctx) override;
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override;

 private:
  void record(ChannelHandlerContext& ctx, const std::string& event, const std::string& detail = "");

  Events& events_;
  const Hooks hooks_;
  const std::string prefix_;
};

// Sends back what it reads, with backpressure.
class Echo final : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override;
  void channelReadComplete(ChannelHandlerContext& ctx) override;
  void channelWritabilityChanged(ChannelHandlerContext& ctx) override;
};

}  // namespace netty::test
