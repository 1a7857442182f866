// A server sends a client one byte over loopback.
#include <cstdint>
#include <future>

#include "netty_cpp/netty.h"

using namespace netty;

class Greeter : public ChannelInboundHandlerAdapter {
 public:
  void channelActive(ChannelHandlerContext& ctx) override { ctx.writeAndFlush(Unpooled::copiedBuffer("!")); }
};

class Reader : public SimpleChannelInboundHandler<ByteBuf> {
 public:
  explicit Reader(std::promise<int8_t>& first) : first_(first) {}

 protected:
  void channelRead0(ChannelHandlerContext& ctx, ByteBuf& msg) override { first_.set_value(msg.readByte()); }

 private:
  std::promise<int8_t>& first_;
};

int main() {
  std::promise<int8_t> first;
  NioEventLoopGroup group(1);
  ServerBootstrap server;
  server.group(group).channel<NioServerSocketChannel>().childHandler(
      [](SocketChannel& ch) { ch.pipeline().addLast(make<Greeter>()); });
  const Ref<Channel> listener = server.bind("127.0.0.1", 0).sync().channel();
  Bootstrap client;
  client.group(group).channel<NioSocketChannel>().handler(make<Reader>(first));
  const Ref<Channel> connection = client.connect(listener->localAddress()).sync().channel();
  fmt::print("{} {}\n", Version::artifactId(), Version::artifactVersion());
  return first.get_future().get() == '!' ? 0 : 1;
}
