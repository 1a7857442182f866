// Handlers, compiled with exceptions in a build that has none elsewhere.
#include "parser.h"

#include <stdexcept>

#include "netty_cpp/netty.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace mine {
namespace {

using namespace netty;

// Tells that an exception has unwound its frame.
struct Witness {
  ~Witness() { events += "unwound; "; }
  std::string& events;
};

class Parser : public SimpleChannelInboundHandler<ByteBuf> {
 public:
  explicit Parser(std::string& events) : events_(events) {}

 protected:
  void channelRead0(ChannelHandlerContext& ctx, ByteBuf& msg) override {
    const Witness witness{events_};
    msg.readInt();  // The library throws if there are fewer than four bytes.
    throw std::invalid_argument("my own");
  }

 private:
  std::string& events_;
};

class Reporter : public ChannelInboundHandlerAdapter {
 public:
  explicit Reporter(std::string& events) : events_(events) {}

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    try {
      cause.rethrow();
    } catch (const IndexOutOfBoundsException&) {
      events_ += "too short";
    } catch (const std::invalid_argument& error) {
      events_ += error.what();
    }
  }

 private:
  std::string& events_;
};

}  // namespace

std::string parse(std::string_view text) noexcept {
  std::string events;
  try {
    EmbeddedChannel channel(make<Parser>(events), make<Reporter>(events));
    channel.writeInbound(Unpooled::copiedBuffer(text));
  } catch (...) {
    return "an exception has left the pipeline";
  }
  return events;
}

}  // namespace mine
