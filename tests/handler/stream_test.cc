#include <fcntl.h>

#include <fstream>
#include <sstream>

#include "gtest/gtest.h"
#include "netty_cpp/handler/stream/chunked_file.h"
#include "netty_cpp/handler/stream/chunked_nio_file.h"
#include "netty_cpp/handler/stream/chunked_stream.h"
#include "netty_cpp/handler/stream/chunked_write_handler.h"
#include "netty_cpp/tests/handler/probe.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/transport/channel_exceptions.h"

namespace netty::test {
namespace {

// Gives the letters of `ready`, and throws at "!".
struct Letters final : ChunkedInput {
  explicit Letters(std::string letters, bool ends = true) : ready(std::move(letters)), ends(ends) {}

  bool isEndOfInput() override { return ends && given == ready.size(); }
  Message readChunk(ByteBufAllocator&) override {
    if (given == ready.size()) return {};
    if (ready[given] == '!') throw IOException("bang");
    return ready.substr(given++, 1);
  }
  void close() override { ++closes; }
  int64_t progress() const override { return static_cast<int64_t>(given); }

  std::string ready;
  bool ends;
  size_t given = 0;
  int32_t closes = 0;
};

class ChunkedWriteHandlerTest : public testing::Test {
 protected:
  ChunkedWriteHandlerTest() { std::ofstream(path) << "abcdefg"; }

  const std::string path = testing::TempDir() + "chunked_file";
  const Ref<ChunkedWriteHandler> handler = make<ChunkedWriteHandler>();
  Probed channel{handler};
};

TEST_F(ChunkedWriteHandlerTest, WritesFilesAndStreamsInOrderWithOtherMessages) {
  channel.writeOutbound("head", make<ChunkedFile>(path, 4), "middle", make<ChunkedFile>(path, 1, 2, 8),
                        make<ChunkedStream>(std::make_unique<std::istringstream>("xyz"), 2),
                        make<ChunkedFile>(path, 7, 0, 8), "tail");
  EXPECT_EQ(channel.take(), ">head >abcd flush >efg flush >middle >bc flush >xy flush >z flush > flush >tail flush");
}

TEST_F(ChunkedWriteHandlerTest, TakesOverAFileThatIsOpenAlready) {
  const auto open = [](const char* name) { return FileDescriptor(::open(name, O_RDONLY | O_CLOEXEC)); };
  FileDescriptor whole = open(path.c_str());
  const int fd = whole.intValue();
  channel.writeOutbound(make<ChunkedNioFile>(std::move(whole), 4), make<ChunkedNioFile>(open(path.c_str()), 1, 2, 8));
  EXPECT_EQ(channel.take(), ">abcd flush >efg flush >bc flush");
  EXPECT_EQ(::fcntl(fd, F_GETFD), -1);
  EXPECT_THROW(make<ChunkedNioFile>(FileDescriptor()), IOException);
  EXPECT_THROW(make<ChunkedNioFile>(open(".")), IOException);
}

TEST_F(ChunkedWriteHandlerTest, ReadsOnlyWhileTheChannelIsWritable) {
  channel.config().setWriteBufferWaterMark(WriteBufferWaterMark(204, 254));  // The waiting input counts 104.
  channel.holdFlushes = true;
  const auto input = make<Letters>("abcde");
  const ChannelFuture written = channel.writeAndFlush(input);
  EXPECT_EQ(input->progress(), 2);
  channel.holdFlushes = false;
  channel.flush();
  EXPECT_TRUE(written.isSuccess());
  EXPECT_EQ(channel.outboundMessages().size(), 5U);
  EXPECT_EQ(input->closes, 1);
}

TEST_F(ChunkedWriteHandlerTest, ReportsProgressAfterEachChunk) {
  std::string seen;
  const ChannelProgressivePromise promise = channel.pipeline().newProgressivePromise().addProgressListener(
      [&](const ChannelFuture&, int64_t progress, int64_t total) {
        seen += std::to_string(progress) + "/" + std::to_string(total) + " ";
      });
  channel.pipeline().writeAndFlush(make<ChunkedFile>(path, 3), promise);
  EXPECT_EQ(seen, "3/7 6/7 7/7 ");
  EXPECT_TRUE(promise.isSuccess());
}

TEST_F(ChunkedWriteHandlerTest, WaitsForResumeTransfer) {
  const auto input = make<Letters>("a", false);
  const ChannelFuture written = channel.writeAndFlush(input);
  EXPECT_FALSE(written.isDone());
  input->ready += "b";
  input->ends = true;
  handler->resumeTransfer();
  EXPECT_TRUE(written.isSuccess());
  EXPECT_EQ(channel.take(), ">a flush >b flush");
}

TEST_F(ChunkedWriteHandlerTest, ClosesTheInputOnceHoweverItEnds) {
  const Ref<Letters> inputs[] = {make<Letters>("a"), make<Letters>("b"), make<Letters>("cd"), make<Letters>("e")};
  const ChannelFuture whole = channel.write(inputs[0]);
  channel.write(inputs[1]).cancel();
  const ChannelFuture interrupted = channel.write(inputs[2]);
  const ChannelFuture waiting = channel.write(inputs[3]);
  channel.onWrite = [](ChannelHandlerContext& ctx, const std::string& text) {
    if (text == "c") ctx.close();
  };
  channel.flush();
  EXPECT_EQ(channel.take(), ">a flush >c flush inactive");
  EXPECT_TRUE(whole.isSuccess());
  EXPECT_TRUE(interrupted.cause().is<ClosedChannelException>());
  EXPECT_TRUE(waiting.cause().is<ClosedChannelException>());
  for (const auto& input : inputs) EXPECT_EQ(input->closes, 1) << input->ready;
}

TEST_F(ChunkedWriteHandlerTest, NothingFollowsAnInputThatThrows) {
  const auto input = make<Letters>("a!");
  const ChannelFuture failing = channel.write(input);
  const ChannelFuture next = channel.writeAndFlush("end");
  EXPECT_STREQ(failing.cause().what(), "bang");
  EXPECT_TRUE(next.cause().is<ClosedChannelException>());
  EXPECT_EQ(channel.outboundMessages().size(), 1U);
  EXPECT_EQ(input->closes, 1);
}

TEST_F(ChunkedWriteHandlerTest, RemovalFailsWhatIsWaiting) {
  const ChannelFuture written = channel.writeAndFlush(make<Letters>("", false));
  channel.pipeline().remove(handler);
  EXPECT_TRUE(written.cause().is<ChannelException>());
}

TEST_F(ChunkedWriteHandlerTest, BadSourcesNameTheCause) {
  EXPECT_NE(thrownBy([&] { make<ChunkedFile>(path + ".absent"); }).find("No such file"), std::string::npos);
  EXPECT_THROW(make<ChunkedFile>(testing::TempDir()), IOException);
  EXPECT_THROW(make<ChunkedFile>(path, 1, INT64_MAX, 8), IllegalArgumentException);
  EXPECT_EQ(channel.writeAndFlush(make<ChunkedFile>(path, 0, 9, 8)).cause().what(),
            path + " has no byte 7, but should reach 9");
  const auto unopened = make<ChunkedStream>(std::make_unique<std::ifstream>(path + ".absent"));
  Probed other{make<ChunkedWriteHandler>()};
  EXPECT_STREQ(other.writeAndFlush(unopened).cause().what(), "the stream failed after 0 bytes");
}

}  // namespace
}  // namespace netty::test
