// Sends each line of its input to the server, and prints the answer.
#include <chrono>
#include <cstdio>
#include <iostream>
#include <optional>
#include <string>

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

std::optional<std::string> readInputLine() {
  std::string line;
  return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
}

// Reading the terminal blocks, so that is done on another thread.
Task<> converse(Bootstrap bootstrap, EventExecutorGroup& terminal) {
  AsyncChannel<std::string> ch(co_await bootstrap.connect(example::address()));
  while (auto line = co_await terminal.submit(&readInputLine)) {
    co_await ch.write(*line + "\n");
    const std::optional<std::string> answer = co_await withTimeout(5s, ch.read());
    if (!answer) throw IOException("the server has hung up");
    fmt::print("{}\n", *answer);
    std::fflush(stdout);
  }
  co_await ch.close();
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Sends each line of its input, and prints the answer.", [] {
    DefaultEventExecutorGroup terminal(1);
    example::Transport transport;
    // The task and its channel must share a loop, and nothing may be read before the AsyncChannel is there.
    EventLoop& loop = transport.group().next();
    Bootstrap b = transport.client().clone(loop);
    b.option(ChannelOption::kAutoRead, false).handler([](SocketChannel& ch) {
      ch.pipeline().addLast(make<LineBasedFrameDecoder>(8192), make<StringDecoder>(), make<StringEncoder>());
    });
    spawn(loop, converse(b, terminal)).sync();
    return 0;
  });
}
