// The fan-out example, cancelled at every point at which it can wait.
#include "netty_cpp/examples/fan_out/fan_out.h"

#include <set>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/coroutine/async_channel.h"
#include "netty_cpp/transport/coroutine/spawn.h"

namespace netty::test {
namespace {

using example::Upstream;

// Everything is on one loop, and loopback delivers at once. So a number of turns and of tasks names a point in time.
class FanOutTest : public ContractTest {
 protected:
  void SetUp() override {
    ContractTest::SetUp();
    if (IsSkipped()) return;
    group = transport.newGroup(1);
    address = *listen([this](Channel& ch) {
                 ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpObjectAggregator>(1024));
                 spawn(ch.eventLoop(), answerInTwoParts(AsyncChannel<FullHttpRequest>(ch)));
               }).as<InetSocketAddress>();
  }

  Future<void> pass(int turns, int tasks = 0) const {
    const Promise<void> passed = group->next().newPromise();
    countDown(turns, tasks, passed);
    return passed;
  }

  void countDown(int turns, int tasks, const Promise<void>& passed) const {
    if (turns > 0) return group->next().executeNextTurn([=, this] { countDown(turns - 1, tasks, passed); });
    if (tasks > 0) return group->next().execute([=, this] { countDown(0, tasks - 1, passed); });
    passed.setSuccess();
  }

  // The body is the request's path, so an answer that is left on a connection shows in the next exchange.
  Task<> answerInTwoParts(AsyncChannel<FullHttpRequest> ch) {
    ++open;
    stage = std::max(stage, 1);
    try {
      while (const auto request = co_await ch.read()) {
        stage = std::max(stage, 2);
        const std::string path(request->uri());
        const auto head = make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk);
        head->headers().set(HttpHeaderNames::kContentLength, std::to_string(path.size()));
        co_await pass(2);
        co_await ch.write(head);
        stage = std::max(stage, 3);
        co_await pass(2);
        co_await ch.write(make<DefaultLastHttpContent>(bytes(path)));
      }
    } catch (const IOException&) {  // NOLINT(bugprone-empty-catch): the client has given up.
    }
    co_await ch.channel().close();
    --open;
  }

  // Gives whether the request was still under way. With `queued`, it has to wait for another's connections.
  Task<bool> cancelAfter(int turns, int tasks, bool queued) {
    EventLoop& loop = group->next();
    std::vector<Upstream> upstreams;
    upstreams.reserve(3);
    for (int i = 0; i < 3; ++i) upstreams.emplace_back(client([](Channel&) {}), loop, address, 1);
    stage = 0;
    const Future<std::string> first = queued ? spawn(loop, fanOut(upstreams, "/1")) : Future<std::string>();
    const Future<std::string> second = spawn(loop, fanOut(upstreams, "/2"));
    co_await pass(turns, tasks);
    const bool wasCancelled = second.cancel();
    if (wasCancelled) stagesCancelled.insert(stage);
    if (!wasCancelled) {
      EXPECT_EQ(co_await second, "/2/2/2");
    }
    if (queued) {
      EXPECT_EQ(co_await first, "/1/1/1");
    }

    // Each pool has one place, so this would wait for ever if that were lost.
    EXPECT_EQ(co_await fanOut(upstreams, "/3"), "/3/3/3");
    for (const Upstream& upstream : upstreams) {
      while (upstream.pool->acquiredChannelCount() > 0) co_await pass(1);
      co_await upstream.pool->closeAsync();
    }
    while (open > 0) co_await pass(1);
    co_return wasCancelled;
  }

  InetSocketAddress address{0};
  int open = 0;   // The upstreams' connections.
  int stage = 0;  // How far an upstream has come: accepted, asked, and half answered.
  std::set<int> stagesCancelled;
};

INSTANTIATE_TEST_SUITE_P(, FanOutTest, testing::Values(Transport::nio(), Transport::ioUring()),
                         testing::PrintToStringParamName());

TEST_P(FanOutTest, CancellingAtAnyPointLosesNoPlaceAndNoConnection) {
  for (const bool queued : {false, true}) {
    bool wasCancelled = true;
    for (int turns = 0; wasCancelled; ++turns) {
      for (int tasks = 0; tasks < 8; ++tasks) {
        const Future<bool> outcome = spawn(*group, cancelAfter(turns, tasks, queued));
        ASSERT_EQ(outcomeOf(outcome), "ok") << turns << " turns, " << tasks << " tasks, queued: " << queued;
        wasCancelled = outcome.get();
      }
    }
  }
  EXPECT_THAT(stagesCancelled, testing::ElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace netty::test
