// A line server as a coroutine: it answers each line in capitals, and drops a client that is silent for a minute.
#include <chrono>
#include <string>

#include "absl/strings/ascii.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/line_based_frame_decoder.h"
#include "netty_cpp/handler/codec/string_decoder.h"
#include "netty_cpp/handler/codec/string_encoder.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/transport/coroutine/async_channel.h"
#include "netty_cpp/transport/coroutine/spawn.h"
#include "netty_cpp/transport/coroutine/timing.h"

using namespace netty;
using namespace std::chrono_literals;

namespace {

// Reading waits while the client does not take its answers, and returning closes the connection.
Task<> shout(AsyncChannel<std::string> ch) {
  ch.endInputOnDrain();
  try {
    while (auto line = co_await withTimeout(60s, ch.read())) co_await ch.write(absl::AsciiStrToUpper(*line) + "\n");
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", ch.channel(), error.what());
  }
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Answers each line in capitals.", [] {
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childHandler([](SocketChannel& ch) {
      ch.pipeline().addLast(make<LineBasedFrameDecoder>(8192), make<StringDecoder>(), make<StringEncoder>());
      spawn(ch.eventLoop(), shout(AsyncChannel<std::string>(ch)));
    });
    return transport.serve(b);
  });
}
