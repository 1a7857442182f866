// Handlers that report each callback to a ChannelScript.

#include "netty_cpp/tests/conformance/cpp/channel_script.h"
#include "netty_cpp/transport/channel_initializer.h"

namespace netty::conformance {
namespace {

using Context = ChannelHandlerContext;

class ScriptedHandler : public ChannelHandler {
 public:
  ScriptedHandler(ChannelScript& script, std::string name) : script_(script), name_(std::move(name)) {}

  bool isSharable() const override { return name_.starts_with("shared"); }
  void handlerAdded(Context& ctx) override {
    script_.keep(name_, ctx);
    report("handlerAdded", [] {});
  }
  void handlerRemoved(Context& ctx) override {
    report("handlerRemoved", [] {});
  }

 protected:
  void report(const char* event, const std::function<void()>& passOn, const std::string& detail = "") {
    script_.callback(name_, event, detail, passOn);
  }

 private:
  ChannelScript& script_;
  const std::string name_;
};

// clang-format off
class ScriptedInbound : public ScriptedHandler {
 public:
  using ScriptedHandler::ScriptedHandler;

  void channelRegistered(Context& ctx) override { report("channelRegistered", [&] { ctx.fireChannelRegistered(); }); }
  void channelUnregistered(Context& ctx) override {
    report("channelUnregistered", [&] { ctx.fireChannelUnregistered(); });
  }
  void channelActive(Context& ctx) override { report("channelActive", [&] { ctx.fireChannelActive(); }); }
  void channelInactive(Context& ctx) override { report("channelInactive", [&] { ctx.fireChannelInactive(); }); }
  void channelRead(Context& ctx, Message msg) override {
    report("channelRead", [&] { ctx.fireChannelRead(std::move(msg)); }, ChannelScript::describe(msg));
  }
  void channelReadComplete(Context& ctx) override {
    report("channelReadComplete", [&] { ctx.fireChannelReadComplete(); });
  }
  void userEventTriggered(Context& ctx, Message event) override {
    report("userEventTriggered", [&] { ctx.fireUserEventTriggered(std::move(event)); }, ChannelScript::describe(event));
  }
  void channelWritabilityChanged(Context& ctx) override {
    report("channelWritabilityChanged", [&] { ctx.fireChannelWritabilityChanged(); },
           ctx.channel().isWritable() ? "true" : "false");
  }
  void exceptionCaught(Context& ctx, const Throwable& cause) override {
    report("exceptionCaught", [&] { ctx.fireExceptionCaught(cause); }, nameOf(cause));
  }
};

template <class Base>
class WithOutbound final : public Base {
 public:
  using Base::Base;

  void bind(Context& ctx, const SocketAddress& local, const ChannelPromise& promise) override {
    this->report("bind", [&] { ctx.bind(local, promise); });
  }
  void connect(Context& ctx, const SocketAddress& remote, const SocketAddress& local,
               const ChannelPromise& promise) override {
    this->report("connect", [&] { ctx.connect(remote, local, promise); });
  }
  void disconnect(Context& ctx, const ChannelPromise& promise) override {
    this->report("disconnect", [&] { ctx.disconnect(promise); });
  }
  void close(Context& ctx, const ChannelPromise& promise) override {
    this->report("close", [&] { ctx.close(promise); });
  }
  void deregister(Context& ctx, const ChannelPromise& promise) override {
    this->report("deregister", [&] { ctx.deregister(promise); });
  }
  void read(Context& ctx) override { this->report("read", [&] { ctx.read(); }); }
  void write(Context& ctx, Message msg, const ChannelPromise& promise) override {
    written_.push_back(promise);
    this->report("write", [&] { ctx.write(std::move(msg), promise); }, ChannelScript::describe(msg));
  }
  void flush(Context& ctx) override { this->report("flush", [&] { ctx.flush(); }); }

 private:
  std::vector<ChannelPromise> written_;  // So that a swallowed write stays pending, as in Java.
};
// clang-format on

}  // namespace

Ref<ChannelHandler> makeScriptedHandler(ChannelScript& script, const std::string& name) {
  if (name.starts_with("init")) {
    return makeInitializer([&script, name](Channel& channel) {
      script.keep(name, *channel.pipeline().firstContext());
      script.callback(name, "initChannel", "", [] {});
    });
  }
  if (name.starts_with("in")) return make<ScriptedInbound>(script, name);
  if (name.starts_with("out")) return make<WithOutbound<ScriptedHandler>>(script, name);
  return make<WithOutbound<ScriptedInbound>>(script, name);
}

}  // namespace netty::conformance
