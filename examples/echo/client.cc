// Sends its standard input to a server, and prints what comes back until the server closes the connection.
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <thread>

#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/netty.h"

using namespace netty;

namespace {

class PrintHandler : public SimpleChannelInboundHandler<ByteBuf> {
 public:
  explicit PrintHandler(Promise<void> done) : done_(std::move(done)) {}

  // A slow reader of our output blocks the loop. With one connection, that is just the backpressure we want.
  void channelRead0(ChannelHandlerContext& ctx, ByteBuf& bytes) override {
    const std::string_view text = bytes.readableView();
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
      throw IOException("writing standard output", {errno, std::generic_category()});
    }
  }

  void channelInactive(ChannelHandlerContext& ctx) override { done_.trySuccess(); }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    done_.tryFailure(cause);
    ctx.close();
  }

 private:
  const Promise<void> done_;
};

// Waits for each write, so that memory stays bounded however much there is.
void sendInput(const Ref<Channel>& channel, const Promise<void>& done) try {
  for (;;) {
    ByteBuf chunk = channel->alloc().buffer(64 * 1024);
    const ssize_t count = read(STDIN_FILENO, chunk.writableSpan().data(), chunk.writableBytes());
    if (count < 0) throw IOException("reading standard input", {errno, std::generic_category()});
    if (count == 0) break;
    chunk.writerIndex(static_cast<int32_t>(count));
    channel->writeAndFlush(std::move(chunk)).sync();
  }
  channel.cast<DuplexChannel>().shutdownOutput();
} catch (...) {
  done.tryFailure(Throwable::current());
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Sends its standard input to a server, and prints what comes back.", [] {
    example::Transport transport;
    const Promise<void> done = transport.group().next().newPromise();
    Bootstrap b = transport.client();
    b.handler(make<PrintHandler>(done));
    const ChannelFuture connected = b.connect(example::address()).await();
    if (connected.isSuccess()) {
      // Detached, because the server may close while that thread waits for input.
      std::thread(sendInput, Ref(connected.channel()), done).detach();
    } else {
      done.tryFailure(connected.cause());
    }
    done.sync();
    return 0;
  });
}
