// The steps of scenarios/codec.txt.

#include <map>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/tests/conformance/cpp/codecs.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {
namespace {

Message codecMessage(const std::string& word) {
  if (word.starts_with("int:")) return std::stoi(word.substr(4));
  if (word.starts_with("text:")) return unescapeBytes(word.substr(5));
  return Unpooled::copiedBuffer(unescapeBytes(word));
}

std::string escaped(const Message& msg) {
  if (msg.is<int32_t>()) return "(int:" + msg.toString() + ")";
  if (const auto* text = msg.as<std::string>()) return "(text:" + escaped(Unpooled::copiedBuffer(*text)) + ")";
  std::string result;
  for (const unsigned char byte : msg.as<ByteBuf>()->readableView()) {
    result += byte > ' ' && byte < 127 ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:02x}", byte);
  }
  return result;
}

class CodecFamily final : public Family {
 public:
  CodecFamily() { pipeline_.addLast("front", make<Front>()).addLast("back", make<Back>(*this)); }
  ~CodecFamily() override { ended_ = true; }

  void run(const Step& step) override {
    embedded_.eventLoop().execute([&] { attempt([&] { perform(step); }); });
    embedded_.runPendingTasks();
  }

 private:
  class Front final : public ChannelHandler {
    void read(ChannelHandlerContext& ctx) override {
      if (!ctx.channel().config().isAutoRead() && ctx.channel().isOpen()) trace("read");
    }
    void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
      unflushed_ += escaped(msg);
      ctx.write(std::move(msg), promise);
    }
    void flush(ChannelHandlerContext& ctx) override {
      if (ctx.channel().isOpen()) trace("flush [" + std::exchange(unflushed_, {}) + "]");
      ctx.flush();
    }

    std::string unflushed_;
  };

  class Back final : public ChannelHandler {
   public:
    explicit Back(CodecFamily& family) : family_(family) {}

    void channelRead(ChannelHandlerContext&, Message msg) override {
      family_.note("message [" + escaped(msg) + "]");
      const auto rule = family_.rules_.find(++messages_);
      if (rule != family_.rules_.end() && !family_.ended_) attempt([&] { family_.perform(rule->second); });
    }
    void channelReadComplete(ChannelHandlerContext&) override { family_.note("complete"); }
    void channelInactive(ChannelHandlerContext&) override { family_.note("inactive"); }
    void userEventTriggered(ChannelHandlerContext&, Message) override { family_.note("event"); }
    void exceptionCaught(ChannelHandlerContext&, const Throwable& cause) override {
      ++family_.errors_;
      family_.note(nameOf(cause) + (cause.cause() ? " from " + nameOf(cause.cause()) : ""));
    }

   private:
    CodecFamily& family_;
    int32_t messages_ = 0;
  };

  // Only here does the channel close when the scenario ends.
  void note(const std::string& line) const {
    if (!ended_) trace(line);
  }

  void perform(const Step& step) {
    const std::string& verb = step[0];
    if (verb == "add") {
      pipeline_.addBefore("back", step[1], makeCodec(step.slice(1)));
    } else if (verb == "replace") {
      pipeline_.replace(step[1], step[2], makeCodec(step.slice(2)));
    } else if (verb == "remove") {
      pipeline_.remove(step[1]);
    } else if (verb == "on") {
      rules_.insert_or_assign(step.integer(1), step.slice(2));
    } else if (verb == "in" || verb == "fire") {
      for (size_t i = 1; i < step.size(); ++i) pipeline_.fireChannelRead(codecMessage(step[i]));
      if (verb == "in") pipeline_.fireChannelReadComplete();
    } else if (verb == "drain") {
      for (int32_t before = -1; std::exchange(before, errors_) != errors_;)
        pipeline_.fireChannelRead(Unpooled::buffer());
    } else if (verb == "out" || verb == "write") {
      const auto report = [this](const ChannelFuture& future) { note("written " + outcomeOf(future)); };
      for (size_t i = 1; i < step.size(); ++i) pipeline_.write(codecMessage(step[i])).addListener(report);
      if (verb == "out") pipeline_.flush();
    } else if (verb == "flush") {
      pipeline_.flush();
    } else if (verb == "read") {
      pipeline_.read();
    } else if (verb == "close") {
      pipeline_.close();
    } else if (verb == "error") {
      pipeline_.fireExceptionCaught(IllegalStateException("scripted"));
    } else if (verb == "shutdown") {
      pipeline_.fireUserEventTriggered(ChannelInputShutdownEvent());
    } else if (verb == "autoRead") {
      embedded_.config().setAutoRead(step.flag(1));
    } else if (verb == "writable") {
      embedded_.channel().unsafe().outboundBuffer()->setUserDefinedWritability(1, step.flag(1));
    } else {
      throw BadStep{"unknown step " + verb};
    }
  }

  bool ended_ = false;
  int32_t errors_ = 0;
  std::map<int32_t, Step> rules_;
  EmbeddedChannel embedded_;
  ChannelPipeline& pipeline_ = embedded_.pipeline();
};

const bool kCodecRegistered = registerFamily<CodecFamily>("codec");

}  // namespace
}  // namespace netty::conformance
