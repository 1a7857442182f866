// Answers protobuf requests (rpc.proto). The work blocks, so it runs on a thread pool, and the answer is written later.
#include <chrono>
#include <thread>

#include "absl/strings/ascii.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/rpc/protocol.h"

using namespace netty;

namespace {

class RequestHandler : public SimpleChannelInboundHandler<rpc::Request> {
 public:
  explicit RequestHandler(EventExecutorGroup& pool) : pool_(pool) {}

  void channelRead0(ChannelHandlerContext& ctx, rpc::Request& request) override {
    if (draining_) return;  // The client fails that call when the connection closes.
    ++inFlight_;
    updateAutoRead(ctx);
    // pin() keeps this handler and `ctx` valid, even if the connection closes meanwhile.
    pool_.execute(ctx.pin([this, &ctx, request = std::move(request)] {
      if (!ctx.channel().isActive()) return;
      // Any thread may write. The listener runs on the loop.
      ctx.writeAndFlush(answer(request)).addListener(ctx.pin([this, &ctx](const ChannelFuture& written) {
        if (!written.isSuccess()) {
          ctx.close();
          return;
        }
        --inFlight_;
        updateAutoRead(ctx);
        closeIfDrained(ctx);
      }));
    }));
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    draining_ |= event.is<ChannelDrainEvent>();
    closeIfDrained(ctx);
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }

 private:
  static constexpr int32_t kMaxInFlight = 64;
  static constexpr uint32_t kMaxWorkMillis = 10'000;

  // A request counts until its answer is sent, so this holds back both a fast sender and a slow reader.
  void updateAutoRead(ChannelHandlerContext& ctx) const {
    ctx.channel().config().setAutoRead(inFlight_ < kMaxInFlight);
  }

  void closeIfDrained(ChannelHandlerContext& ctx) const {
    if (draining_ && inFlight_ == 0) ctx.close();
  }

  static rpc::Response answer(const rpc::Request& request) {
    rpc::Response response;
    response.set_id(request.id());
    if (request.work_millis() > kMaxWorkMillis) {
      response.set_error(fmt::format("work_millis is over {}", kMaxWorkMillis));
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(request.work_millis()));
      response.set_text(absl::AsciiStrToUpper(request.text()));
    }
    return response;
  }

  EventExecutorGroup& pool_;
  int32_t inFlight_ = 0;
  bool draining_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers protobuf requests on a thread pool.", [] {
    DefaultEventExecutorGroup pool(8);
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childHandler(
        [&](SocketChannel& ch) { rpc::addCodecs<rpc::Request>(ch.pipeline()).addLast(make<RequestHandler>(pool)); });
    return transport.serve(b);
  });
}
