// Makes one call for each line of its input, and prints each answer or error as it comes. A line that starts with a
// number and a space, as in "250 hello", asks the server to take that many milliseconds.
#include <charconv>
#include <chrono>
#include <iostream>
#include <semaphore>
#include <unordered_map>

#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/rpc/protocol.h"

ABSL_FLAG(uint32_t, timeout_ms, 5000, "How long a call may take, connecting included");

using namespace netty;

namespace {

struct Call {
  rpc::Request request;
  Promise<std::string> result;
};

// Takes Calls, and matches the responses of one connection to them.
class CallHandler : public ChannelDuplexHandler {
 public:
  void write(ChannelHandlerContext& ctx, Message msg, const ChannelPromise& promise) override {
    Call call = msg.take<Call>();
    const uint64_t id = ++lastId_;
    call.request.set_id(id);
    pending_.emplace(id, call.result);
    // However the call ends, by its timeout too, it leaves the map.
    call.result.addListener(ctx.pin([this, id](const Future<std::string>&) { pending_.erase(id); }));
    ctx.write(std::move(call.request), promise);
  }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    const rpc::Response response = msg.take<rpc::Response>();
    const auto call = pending_.extract(response.id());
    if (!call) return;  // It has timed out.
    if (response.error().empty()) {
      call.mapped().trySuccess(response.text());
    } else {
      call.mapped().tryFailure(RuntimeException(response.error()));
    }
  }

  void channelInactive(ChannelHandlerContext& ctx) override {
    failAll(ClosedChannelException("the connection closed"));
  }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    failAll(cause);
    ctx.close();
  }

 private:
  // Out of the map first, because their listeners change it.
  void failAll(const Throwable& cause) {
    for (const auto& [id, result] : std::exchange(pending_, {})) result.tryFailure(cause);
  }

  std::unordered_map<uint64_t, Promise<std::string>> pending_;
  uint64_t lastId_ = 0;
};

// Connects whenever a call finds no connection. Any thread may call; its own state stays on one loop.
class Client : public ReferenceCounted {
 public:
  Client(const Bootstrap& bootstrap, EventLoop& loop) : bootstrap_(bootstrap.clone(loop)), loop_(loop) {
    bootstrap_.handler(
        [](SocketChannel& ch) { rpc::addCodecs<rpc::Response>(ch.pipeline()).addLast(make<CallHandler>()); });
  }

  Future<std::string> call(rpc::Request request, Duration timeout) {
    const Promise<std::string> result = loop_->newPromise<std::string>();
    const ScheduledFuture timer =
        loop_->schedule([result] { result.tryFailure(TimeoutException("timed out")); }, timeout);
    result.addListener([timer](const Future<std::string>&) { timer.cancel(); });
    loop_->execute(
        [self = Ref(*this), call = Call{std::move(request), result}]() mutable { self->send(std::move(call)); });
    return result;
  }

 private:
  void send(Call call) {
    if (!connection_ || !connection_.channel().isOpen()) connection_ = bootstrap_.connect();
    connection_.addListener([call = std::move(call)](const ChannelFuture& connected) mutable {
      if (call.result.isDone()) return;
      const auto failCall = [result = call.result](const ChannelFuture& step) {
        if (!step.isSuccess()) result.tryFailure(step.cause());
      };
      failCall(connected);
      if (connected.isSuccess()) connected.channel().writeAndFlush(std::move(call)).addListener(failCall);
    });
  }

  Bootstrap bootstrap_;
  const Ref<EventLoop> loop_;
  ChannelFuture connection_;
};

rpc::Request parse(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  rpc::Request request;
  uint32_t millis = 0;
  const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), millis);
  if (const std::string_view rest = line.substr(end - line.data()); error == std::errc() && rest.starts_with(' ')) {
    request.set_work_millis(millis);
    line = rest.substr(1);
  }
  request.set_text(std::string(line));
  return request;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Makes one call for each line of its input.", [] {
    constexpr int kWindow = 64;
    std::counting_semaphore<> room(kWindow);
    bool failed = false;

    example::Transport transport;
    const auto client = make<Client>(transport.client().remoteAddress(example::address()), transport.group().next());
    for (std::string line; std::getline(std::cin, line);) {
      room.acquire();
      client->call(parse(line), std::chrono::milliseconds(absl::GetFlag(FLAGS_timeout_ms)))
          .addListener([&](const Future<std::string>& result) {
            failed |= !result.isSuccess();
            fmt::print("{}\n", result.isSuccess() ? result.get() : fmt::format("error: {}", result.cause().what()));
            std::fflush(stdout);
            room.release();
          });
    }
    for (int i = 0; i < kWindow; ++i) room.acquire();
    return failed ? 1 : 0;
  });
}
