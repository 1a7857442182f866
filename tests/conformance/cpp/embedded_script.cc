#include "netty_cpp/tests/conformance/cpp/embedded_script.h"

#include <chrono>
#include <utility>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"
#include "netty_cpp/transport/channel_shutdown_events.h"

namespace netty::conformance {

class EmbeddedScript::Front final : public ChannelHandler {
 public:
  explicit Front(EmbeddedScript& script) : script_(script) {}

  void read(ChannelHandlerContext& ctx) override {
    if (!script_.ended_) script_.onRead();
  }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    if (!script_.ended_) script_.onWrite(msg);
    ctx.write(std::move(msg), promise);
  }
  void flush(ChannelHandlerContext& ctx) override {
    if (!script_.ended_) script_.onFlush();
    ctx.flush();
  }

 private:
  EmbeddedScript& script_;
};

class EmbeddedScript::Back final : public ChannelHandler {
 public:
  explicit Back(EmbeddedScript& script) : script_(script) {}

  void channelRead(ChannelHandlerContext&, Message msg) override {
    if (script_.ended_) return;
    script_.onMessage(msg);
    const auto rule = script_.rules_.find(++messages_);
    if (rule != script_.rules_.end()) attempt([&] { script_.perform(rule->second); });
  }
  void channelReadComplete(ChannelHandlerContext&) override {
    if (!script_.ended_) script_.onReadComplete();
  }
  void channelWritabilityChanged(ChannelHandlerContext&) override {
    if (!script_.ended_) script_.onWritabilityChanged();
  }
  void channelInactive(ChannelHandlerContext&) override { script_.note("inactive"); }
  void userEventTriggered(ChannelHandlerContext&, Message event) override {
    if (script_.ended_) return;
    if (const std::string line = script_.describeEvent(event); !line.empty()) trace(line);
  }
  void exceptionCaught(ChannelHandlerContext&, const Throwable& cause) override {
    ++script_.errors_;
    if (!script_.ended_) script_.onError(cause);
  }

 private:
  EmbeddedScript& script_;
  int32_t messages_ = 0;
};

EmbeddedScript::EmbeddedScript() {
  embedded_.freezeTime();
  pipeline().addLast("front", make<Front>(*this)).addLast("back", make<Back>(*this));
}

void EmbeddedScript::run(const Step& step) {
  embedded_.eventLoop().execute([&] { attempt([&] { perform(step); }); });
  embedded_.runPendingTasks();
}

void EmbeddedScript::note(const std::string& line) const {
  if (!ended_) trace(line);
}

void EmbeddedScript::end() {
  ended_ = true;
  embedded_.unsafe().close(embedded_.voidPromise());
  embedded_.runPendingTasks();
}

Message EmbeddedScript::makeMessage(const std::string& word) {
  if (word.starts_with("int:")) return std::stoi(word.substr(4));
  if (word.starts_with("text:")) return unescapeBytes(word.substr(5));
  return Unpooled::copiedBuffer(unescapeBytes(word));
}

std::string EmbeddedScript::describe(const Message& msg) {
  if (msg.is<int32_t>()) return "(int:" + msg.toString() + ")";
  if (const auto* text = msg.as<std::string>()) return "(text:" + escapeBytes(*text) + ")";
  const auto* bytes = msg.as<ByteBuf>();
  return bytes != nullptr ? escapeBytes(bytes->readableView()) : "(unknown)";
}

void EmbeddedScript::onRead() {
  if (!embedded_.config().isAutoRead() && embedded_.isOpen()) trace("read");
}

void EmbeddedScript::onFlush() {
  const std::string written = std::exchange(unflushed_, {});
  if (embedded_.isOpen()) trace("flush [" + written + "]");
}

void EmbeddedScript::write(Message msg) {
  pipeline().write(std::move(msg)).addListener([this](const ChannelFuture& future) {
    note("written " + outcomeOf(future));
  });
}

void EmbeddedScript::perform(const Step& step) {
  const std::string& verb = step[0];
  if (verb == "add") {
    pipeline().addBefore("back", step[1], makeHandler(step.slice(1)));
  } else if (verb == "replace") {
    pipeline().replace(step[1], step[2], makeHandler(step.slice(2)));
  } else if (verb == "remove") {
    pipeline().remove(step[1]);
  } else if (verb == "on") {
    rules_.insert_or_assign(step.integer(1), step.slice(2));
  } else if (verb == "in" || verb == "fire") {
    for (size_t i = 1; i < step.size(); ++i) pipeline().fireChannelRead(makeMessage(step[i]));
    if (verb == "in") pipeline().fireChannelReadComplete();
  } else if (verb == "drain") {
    for (int32_t before = -1; std::exchange(before, errors_) != errors_;)
      pipeline().fireChannelRead(Unpooled::buffer());
  } else if (verb == "out" || verb == "write") {
    for (size_t i = 1; i < step.size(); ++i) write(makeMessage(step[i]));
    if (verb == "out") pipeline().flush();
  } else if (verb == "flush") {
    pipeline().flush();
  } else if (verb == "read") {
    pipeline().read();
  } else if (verb == "close") {
    pipeline().close();
  } else if (verb == "error") {
    pipeline().fireExceptionCaught(IllegalStateException("scripted"));
  } else if (verb == "shutdown") {
    pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  } else if (verb == "hangUp") {
    embedded_.unsafe().close(embedded_.voidPromise());
  } else if (verb == "autoRead") {
    embedded_.config().setAutoRead(step.flag(1));
  } else if (verb == "writable") {
    embedded_.unsafe().outboundBuffer()->setUserDefinedWritability(1, step.flag(1));
  } else if (verb == "advance") {
    embedded_.advanceTimeBy(std::chrono::milliseconds(step.number(1)));
  } else {
    throw BadStep{"unknown step " + verb};
  }
}

}  // namespace netty::conformance
