// An echo server on Asio, with callbacks, one thread, and the hint that lets it leave its locks out.

#include <array>
#include <memory>
#include <utility>

#include "asio/io_context.hpp"
#include "asio/ip/tcp.hpp"
#include "asio/write.hpp"
#include "netty_cpp/tests/benchmarks/loopback.h"

namespace netty::benchmark {
namespace {

using asio::ip::tcp;
// Naming the executor spares each operation a type-erased one.
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;
using Acceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;

struct Session {
  explicit Session(Socket accepted) : socket(std::move(accepted)) {}

  Socket socket;
  std::array<char, 32 << 10> bytes;
};

void echo(std::unique_ptr<Session> owner) {
  Session& session = *owner;
  auto onRead = [&session, owner = std::move(owner)](std::error_code readError, size_t size) mutable {
    if (readError) return;
    auto onWritten = [owner = std::move(owner)](std::error_code writeError, size_t) mutable {
      if (!writeError) echo(std::move(owner));
    };
    asio::async_write(session.socket, asio::buffer(session.bytes, size), std::move(onWritten));
  };
  session.socket.async_read_some(asio::buffer(session.bytes), std::move(onRead));
}

void acceptNext(Acceptor& acceptor) {
  acceptor.async_accept([&acceptor](std::error_code error, Socket socket) {
    if (error) errx(1, "accept: %s", error.message().c_str());
    socket.set_option(tcp::no_delay(true));
    echo(std::make_unique<Session>(std::move(socket)));
    acceptNext(acceptor);
  });
}

}  // namespace
}  // namespace netty::benchmark

int main() {
  asio::io_context context(ASIO_CONCURRENCY_HINT_UNSAFE);
  netty::benchmark::Acceptor acceptor(context, {asio::ip::address_v4::loopback(), 0});
  netty::benchmark::announce(acceptor.local_endpoint().port());
  netty::benchmark::acceptNext(acceptor);
  context.run();
}
