// File regions and progress, on every stream socket.
#include <filesystem>
#include <fstream>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

std::string fileWith(const std::string& content) {
  std::string path = testing::TempDir() + "/region";
  std::filesystem::remove(path);
  std::ofstream(path) << content;
  return path;
}

class ProgressLog final : public ChannelProgressiveFutureListener {
 public:
  explicit ProgressLog(int64_t total) : total_(total) {}
  void operationProgressed(const ChannelFuture& future, int64_t progress, int64_t total) override {
    EXPECT_TRUE(total == total_ && progress > last_ && !future.isDone()) << progress << " of " << total;
    last_ = progress;
    ++steps;
  }
  void operationComplete(const ChannelFuture& future) override {
    EXPECT_TRUE(future.isSuccess() && last_ == total_);
    done.countDown();
  }

  int steps = 0;
  Latch done;

 private:
  const int64_t total_;
  int64_t last_ = 0;
};

TEST_P(StreamContract, RegionsKeepTheirPlaceAndReportProgress) {
  const std::string data = randomBytes(12'000'000);
  const std::string path = fileWith(data);
  connectPeer([](Channel&) {});
  const auto whole = make<DefaultFileRegion>(path);
  const auto ofFile = make<ProgressLog>(data.size());
  const auto ofBuffer = make<ProgressLog>(data.size());
  channel->write(bytes("<"));
  channel->write(whole, channel->newProgressivePromise().addListener(ofFile));
  channel->write(make<DefaultFileRegion>(path, 5, 0));
  channel->write(bytes(data), channel->newProgressivePromise().addListener(ofBuffer));
  channel->write(make<DefaultFileRegion>(path, 100, 7));
  channel->writeAndFlush(bytes(">")).addListener(ChannelFutureListener::kClose);
  settle();
  EXPECT_TRUE(peer.receiveAll() == "<" + data + data + data.substr(100, 7) + ">");
  ofFile->done.await();
  ofBuffer->done.await();
  EXPECT_GT(std::min(ofFile->steps, ofBuffer->steps), 1);
  EXPECT_EQ(whole->transferred(), data.size());
}

TEST_P(StreamContract, AFileThatIsTooShortFailsAndCloses) {
  connectPeer([](Channel&) {});
  const ChannelFuture future = channel->writeAndFlush(make<DefaultFileRegion>(fileWith("short"), 1, 100));
  EXPECT_EQ(peer.receiveAll(), "hort");
  EXPECT_THAT(future.await().cause().what(), HasSubstr("the file ends at 5"));
  EXPECT_THAT(thrownBy([] { make<DefaultFileRegion>("/no/such/file"); }), HasSubstr("/no/such/file"));
}

TEST_P(StreamContract, ARegionEndsWithItsChannelOrItsPeer) {
  const std::string path = fileWith(std::string(size_t{32} << 20, 'x'));
  for (const bool peerGoes : {true, false}) {
    connectPeer([](Channel& ch) { ch.config().setAutoRead(false); });
    const ChannelFuture future = channel->writeAndFlush(make<DefaultFileRegion>(path));
    peer.receive(100'000);
    peerGoes ? peer.close() : static_cast<void>(channel->close());
    EXPECT_EQ(outcomeOf(future), peerGoes ? "SocketException" : "ClosedChannelException");
  }
}

TEST_P(StreamContract, ARegionWaitsQuietlyForAPeerThatHasShutItsOutput) {
  const std::string data = randomBytes(12'000'000);
  connectPeer([](Channel& ch) { ch.config().setAutoRead(false); });
  peer.shutdownOutput();
  const ChannelFuture future = channel->writeAndFlush(make<DefaultFileRegion>(fileWith(data)));
  idleCpuTime();  // Fills the socket.
  EXPECT_LT(idleCpuTime(), 20ms);
  EXPECT_FALSE(future.isDone());
  EXPECT_TRUE(peer.receive(data.size()) == data);
  EXPECT_EQ(outcomeOf(future), "ok");
}

TEST_P(StreamContract, AProgressListenerMayClose) {
  connectPeer([](Channel&) {});
  const ChannelPromise promise = channel->newProgressivePromise().addProgressListener(
      [](const ChannelFuture& future, int64_t, int64_t) { future.channel().close(); });
  channel->writeAndFlush(make<DefaultFileRegion>(fileWith(std::string(size_t{8} << 20, 'x'))), promise);
  EXPECT_EQ(outcomeOf(promise), "ClosedChannelException");
}

}  // namespace
}  // namespace netty::test
