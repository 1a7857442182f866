// The handlers that need a real peer.
#include <sstream>

#include "gtest/gtest.h"
#include "netty_cpp/handler/ipfilter/ip_subnet_filter_rule.h"
#include "netty_cpp/handler/ipfilter/rule_based_ip_filter.h"
#include "netty_cpp/handler/stream/chunked_stream.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/handler/traffic/global_traffic_shaping_handler.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/tests/handler/probe.h"
#include "netty_cpp/tests/support/raw_socket.h"
#include "netty_cpp/tests/support/thrown.h"

namespace netty::test {
namespace {

using enum IpFilterRuleType;

// Streams its text to each peer, and closes.
class Sender final : public ChannelInboundHandlerAdapter {
 public:
  explicit Sender(std::string text) : text_(std::move(text)) {}

  void channelActive(ChannelHandlerContext& ctx) override {
    ctx.writeAndFlush(make<ChunkedStream>(std::make_unique<std::istringstream>(text_)))
        .addListener(ChannelFutureListener::kClose);
  }

 private:
  const std::string text_;
};

class HandlerSocketTest : public testing::Test {
 protected:
  SocketAddress serve(const Ref<ChannelHandler>& shared, const std::string& text) {
    ServerBootstrap bootstrap;
    bootstrap.group(group).channel<NioServerSocketChannel>().childHandler([shared, text](SocketChannel& ch) {
      ch.pipeline().addLast(shared, make<ChunkedWriteHandler>(), make<Sender>(text));
    });
    return bootstrap.bind(InetSocketAddress("127.0.0.1", 0)).sync().channel()->localAddress();
  }

  template <class... Args>
  bool admits(Args... args) {
    return RawSocket::connect(serve(make<RuleBasedIpFilter>(args...), "hello")).receiveAll() == "hello";
  }

  NioEventLoopGroup group{2};
};

Ref<IpSubnetFilterRule> rule(std::string_view subnet, IpFilterRuleType type = kAccept) {
  return make<IpSubnetFilterRule>(subnet, type);
}

TEST_F(HandlerSocketTest, TheFirstMatchingRuleDecides) {
  EXPECT_FALSE(admits(rule("127.0.0.0/8", kReject), rule("127.0.0.1/32")));
  EXPECT_TRUE(admits(rule("127.0.0.1/32"), rule("127.0.0.0/8", kReject)));
  EXPECT_TRUE(admits(rule("10.0.0.0/8", kReject)));
  EXPECT_FALSE(admits(false, rule("10.0.0.0/8")));
}

TEST_F(HandlerSocketTest, ShapedStreamsOnTwoLoopsArriveWhole) {
  const std::string text = randomBytes(2'000'000);
  const auto shaper = make<GlobalTrafficShapingHandler>(group, 20'000'000, 0, Duration());
  shaper->setMaxWriteSize(100'000);
  const SocketAddress address = serve(shaper, text);
  const RawSocket peers[] = {RawSocket::connect(address), RawSocket::connect(address)};
  for (const RawSocket& peer : peers) EXPECT_TRUE(peer.receiveAll() == text);
  EXPECT_EQ(shaper->trafficCounter().cumulativeWrittenBytes(), 4'000'000);
}

TEST(IpFilterTest, SubnetsMatchToTheBit) {
  const auto matches = [](const char* subnet, const char* ip) { return rule(subnet)->matches({ip, 1}); };
  EXPECT_TRUE(matches(" 192.168.5.9 / 22\r\n", "192.168.7.255"));
  EXPECT_FALSE(matches("192.168.5.9/22", "192.168.8.0"));
  EXPECT_FALSE(matches("192.168.5.9/22", "192.168.3.255"));
  EXPECT_TRUE(matches("0.0.0.0/0", "::ffff:1.2.3.4"));
  EXPECT_FALSE(matches("0.0.0.0/0", "::1"));
  EXPECT_TRUE(matches("2001:DB8::/127", "2001:db8::1"));
  EXPECT_FALSE(matches("2001:db8::/128", "2001:db8::1"));
  EXPECT_EQ(thrownBy([] { rule("10.0.0.0/33"); }),
            "IllegalArgumentException: the prefix of 10.0.0.0 must be in 0 to 32, not 33");
  for (const char* bad : {"10.0.0.0", "10.0.0.0/", "10.0.0.0/-1", "host/8"}) {
    EXPECT_THROW(rule(bad), IllegalArgumentException) << bad;
  }
}

TEST(IpFilterTest, ClosesAChannelThatItCannotJudge) {
  Probed channel(make<RuleBasedIpFilter>());
  channel.pipeline().fireChannelActive();
  EXPECT_FALSE(channel.isOpen());
  EXPECT_STREQ(channel.lastError.what(), "RuleBasedIpFilter cannot judge the address embedded");
}

}  // namespace
}  // namespace netty::test
