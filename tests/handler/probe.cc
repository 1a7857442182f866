#include "netty_cpp/tests/handler/probe.h"

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/transport/channel_duplex_handler.h"

namespace netty::test {
namespace {

class Front final : public ChannelDuplexHandler {
 public:
  explicit Front(Record& record) : record_(record) {}

  void read(ChannelHandlerContext& ctx) override { ++record_.readRequests; }
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    const std::string text = textOf(msg);
    record_.add(">" + text);
    ctx.write(std::move(msg), promise);
    if (record_.onWrite) record_.onWrite(ctx, text);
  }
  void flush(ChannelHandlerContext& ctx) override {
    record_.add("flush");
    if (!record_.holdFlushes) ctx.flush();
  }
  void close(ChannelHandlerContext& ctx, const ChannelPromise& promise) override {
    record_.add("close");
    ctx.close(promise);
  }

 private:
  Record& record_;
};

class Back final : public ChannelDuplexHandler {
 public:
  explicit Back(Record& record) : record_(record) {}

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    const std::string text = textOf(msg);
    record_.add(text.empty() ? "''" : text);
    if (record_.onRead) record_.onRead(ctx, text);
  }
  void channelReadComplete(ChannelHandlerContext& ctx) override { ++record_.readCompletes; }
  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override { record_.add(event.toString()); }
  void channelInactive(ChannelHandlerContext& ctx) override { record_.add("inactive"); }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    record_.lastError = cause;
    record_.add(internal::simpleTypeName(cause.type()));
    if (record_.onError) record_.onError(ctx);
  }

 private:
  Record& record_;
};

}  // namespace

std::string textOf(const Message& msg) {
  const auto* bytes = msg.as<ByteBuf>();
  return bytes != nullptr ? std::string(bytes->readableView()) : msg.toString();
}

void Record::add(std::string_view word) { words.append(words.empty() ? "" : " ").append(word); }

void Probed::setUp(std::initializer_list<Ref<ChannelHandler>> handlers) {
  freezeTime();
  pipeline().addLast("front", make<Front>(*this)).addLast("back", make<Back>(*this));
  for (const Ref<ChannelHandler>& handler : handlers) pipeline().addBefore("back", "", handler);
}

Probed::~Probed() {
  // What they captured may be gone by now.
  onRead = onWrite = nullptr;
  onError = nullptr;
}

std::string Probed::feed(std::string_view bytes) {
  writeInbound(Unpooled::copiedBuffer(bytes));
  return take();
}

std::string Probed::after(Duration time) {
  advanceTimeBy(time);
  runPendingTasks();
  return take();
}

std::string Probed::end() {
  finish();
  return take();
}

}  // namespace netty::test
