// A TCP proxy: each connection gets one of its own to --target=HOST:PORT. The handler is in relay.h.
#include <string>

#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/proxy/relay.h"
#include "netty_cpp/netty.h"

ABSL_FLAG(std::string, target, "", "Where to forward connections to, as HOST:PORT");

using namespace netty;

namespace {

// `inbound` is not read until the target has answered.
void connectToTarget(SocketChannel& inbound, const Bootstrap& client) {
  Bootstrap b = client.clone(inbound.eventLoop());
  b.handler([inbound = Ref(inbound)](SocketChannel& outbound) {
    inbound->pipeline().addLast(make<example::Relay>(outbound));
    outbound.pipeline().addLast(make<example::Relay>(*inbound));
  });
  b.connect().addListener([inbound = Ref(inbound)](const ChannelFuture& connected) {
    if (connected.isSuccess()) {
      inbound->config().setAutoRead(true);
    } else {
      fmt::print(stderr, "{}: {}\n", *inbound, connected.cause());
      inbound->close();
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Forwards TCP connections to --target=HOST:PORT.", [] {
    if (absl::GetFlag(FLAGS_target).empty()) throw IllegalArgumentException("--target=HOST:PORT is required");
    example::Transport transport;
    Bootstrap client = transport.client();
    client.option(ChannelOption::kAllowHalfClosure, true)
        .remoteAddress(InetSocketAddress::parse(absl::GetFlag(FLAGS_target)));

    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kAllowHalfClosure, true)
        .childOption(ChannelOption::kAutoRead, false)
        .childHandler([client](SocketChannel& ch) { connectToTarget(ch, client); });
    return transport.serve(b);
  });
}
