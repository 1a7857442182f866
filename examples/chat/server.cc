// Passes each line on to everybody else. Join with `nc 127.0.0.1 8007` or `telnet 127.0.0.1 8007`; leave with "bye".
#include <atomic>
#include <chrono>
#include <string>

#include "absl/flags/flag.h"
#include "absl/strings/ascii.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/codec/string_decoder.h"
#include "netty_cpp/handler/codec/string_encoder.h"
#include "netty_cpp/handler/timeout/idle_state_handler.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/transport/group/channel_group.h"

ABSL_FLAG(double, idle_seconds, 300, "How long a user may say nothing before being dropped; 0 means for ever");

using namespace netty;

namespace {

constexpr int32_t kMaxLine = 8192;
constexpr int32_t kMaxBacklog = 1024 * 1024;

class ChatHandler : public SimpleChannelInboundHandler<std::string> {
 public:
  ChatHandler(const ChannelGroup& room, std::string name) : room_(room), name_(std::move(name)) {}

  void channelActive(ChannelHandlerContext& ctx) override {
    announce(ctx, "* " + name_ + " joined");
    room_.add(ctx.channel());
    ctx.writeAndFlush(fmt::format("Welcome, {}.\r\n", name_));
  }

  void channelRead0(ChannelHandlerContext& ctx, std::string& line) override {
    if (!ctx.channel().isActive()) return;
    if (absl::AsciiStrToLower(absl::StripAsciiWhitespace(line)) == "bye") return dismiss(ctx, "Goodbye.");
    announce(ctx, "[" + name_ + "] " + withoutControls(line));
  }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (event.is<IdleStateEvent>()) dismiss(ctx, "You have been idle for too long.");
    if (event.is<ChannelDrainEvent>()) dismiss(ctx, "The server is stopping.");
  }

  void channelInactive(ChannelHandlerContext& ctx) override { announce(ctx, "* " + name_ + " left"); }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (cause.is<TooLongFrameException>()) {
      ctx.writeAndFlush(fmt::format("That line was not sent: the limit is {} bytes.\r\n", kMaxLine));
      return;
    }
    fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }

 private:
  void announce(ChannelHandlerContext& ctx, const std::string& line) {
    room_.writeAndFlush(line + "\r\n", ChannelMatchers::isNot(ctx.channel()));
  }

  // It does not wait for the farewell to be sent, which a user who is not reading would put off for ever.
  static void dismiss(ChannelHandlerContext& ctx, const std::string& farewell) {
    ctx.writeAndFlush(farewell + "\r\n");
    ctx.close();
  }

  // Control characters, ASCII's or the 32 after them, would let one user steer the others' terminals.
  static std::string withoutControls(std::string_view utf8) {
    std::string text;
    for (const char c : utf8) {
      if (text.ends_with('\xC2') && static_cast<uint8_t>(c) < 0xA0) {
        text.back() = ' ';
      } else {
        text += absl::ascii_iscntrl(c) ? ' ' : c;
      }
    }
    return text;
  }

  const ChannelGroup room_;
  const std::string name_;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "A chat room for nc and telnet.", [] {
    const std::chrono::duration<double> idle(absl::GetFlag(FLAGS_idle_seconds));
    if (!(idle.count() >= 0)) throw IllegalArgumentException("--idle_seconds must be 0 or more");
    const DefaultChannelGroup room(ImmediateEventExecutor::instance());
    std::atomic<int64_t> users = 0;

    example::Transport transport;
    ServerBootstrap b = transport.server();
    // A user who falls this far behind is dropped, since waiting for one would hold up everybody.
    b.childOption(ChannelOption::kMaxPendingWriteBytes, kMaxBacklog).childHandler([&](SocketChannel& ch) {
      ch.pipeline().addLast(make<IdleStateHandler>(idle, Duration(), Duration()), make<LineBasedFrameDecoder>(kMaxLine),
                            make<StringDecoder>(), make<StringEncoder>(),
                            make<ChatHandler>(room, fmt::format("user{}", ++users)));
    });
    return transport.serve(b);
  });
}
