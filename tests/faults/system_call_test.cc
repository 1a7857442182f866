// One connection carries seeded writes while the system calls and the allocations of buffers under it misbehave.
#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "netty_cpp/tests/faults/fault_script.h"
#include "netty_cpp/tests/faults/ledger.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/transport/nio/nio_event_loop.h"

namespace netty::test {
namespace {

using Severity = FaultScript::Severity;

// What every transfer sends a part of, in memory and as a file.
struct Source {
  Source() { EXPECT_EQ(::write(file.intValue(), text.data(), text.size()), std::ssize(text)); }

  const std::string text = randomBytes(1 << 20);
  const FileDescriptor file{memfd_create("source", MFD_CLOEXEC)};
};

class Transfer {
 public:
  Transfer(uint32_t seed, const Source& source, FaultScript& script) : dice_(seed), source_(source), script_(script) {
    if (isFatal_ && dice_.oneIn(3)) resetAfter_ = dice_.below(20'000);
  }

  Severity severity() const { return isFatal_ ? Severity::kFatal : Severity::kPassing; }

  void start(ServerBootstrap server, Bootstrap client, const SocketAddress& address) {
    const bool clientWrites = dice_.oneIn(2);
    server.childHandler([this, clientWrites](Channel& ch) { setUp(ch, !clientWrites); });
    client.handler([this, clientWrites](Channel& ch) { setUp(ch, clientWrites); });
    const ChannelFuture bound = server.bind(address);
    listener_ = bound.channel();
    ledger_.watch("bind", bound, [this, bound, client] {
      if (!bound.isSuccess()) return;
      const ChannelFuture connected = client.connect(listener_->localAddress());
      ledger_.watch("connect", connected);
    });
  }

  bool turn() {
    if (std::chrono::steady_clock::now() > deadline_) return false;
    quietTurns_ = std::exchange(activity_, ledger_.activity()) == ledger_.activity() ? quietTurns_ + 1 : 0;
    if (writer_) writeSome();
    if (listener_) {
      listener_->read();  // Instead of waiting out the pause that follows a failed accept.
      // A fault may have kept the connection from ever being accepted.
      if (ends_ == 2 || (script_.fatalFaults() > 0 && quietTurns_ > 20)) std::exchange(listener_, nullptr)->close();
    }
    if (!listener_ && ends_ < 2 && quietTurns_ > 40) {
      for (const Ref<Channel>& alone : std::vector(ledger_.openChannels())) alone->close();
    }
    return listener_ || quietTurns_ < 3 || !ledger_.audit().empty();
  }

  void check() const {
    EXPECT_EQ(ledger_.audit(), "");
    EXPECT_LE(received_.size(), written_);
    EXPECT_TRUE(source_.text.starts_with(received_)) << "bytes came twice, out of order or not at all";
    if (readToTheEnd_) {
      EXPECT_GE(received_.size(), acknowledged_) << "a write succeeded, but its bytes did not come";
    }
    if (script_.fatalFaults() > 0 || resetAfter_) return;
    EXPECT_TRUE(writesLeft_ == 0 && readToTheEnd_);
    EXPECT_EQ(acknowledged_, written_);
    EXPECT_FALSE(firstFailure_) << firstFailure_;
  }

 private:
  class End final : public ChannelInboundHandlerAdapter {
   public:
    End(Transfer& transfer, bool writes) : transfer_(transfer), writes_(writes) {}

    void channelActive(Context& ctx) override {
      if (writes_) transfer_.writer_ = ctx.channel();
    }
    void channelRead(Context& ctx, Message msg) override {
      transfer_.received_ += msg.as<ByteBuf>()->readableView();
      if (transfer_.resetAfter_ && transfer_.received_.size() > *transfer_.resetAfter_) {
        ctx.channel().config().setOption(ChannelOption::kSoLinger, 0);
        ctx.close();
      }
    }
    void userEventTriggered(Context& ctx, Message event) override {
      if (!event.is<ChannelInputShutdownEvent>()) return;
      if (!writes_ && !failed_) transfer_.readToTheEnd_ = true;
      ctx.close();
    }
    void exceptionCaught(Context&, const Throwable& cause) override {
      failed_ = true;
      transfer_.noteFailure(cause);
    }
    void handlerRemoved(Context&) override {
      if (writes_) transfer_.writer_ = nullptr;
    }

   private:
    Transfer& transfer_;
    const bool writes_;
    bool failed_ = false;
  };

  void setUp(Channel& ch, bool writes) {
    ++ends_;
    ledger_.adopt(ch);
    ch.config().setOption(ChannelOption::kAllowHalfClosure, true);
    // So that the kernel takes writes in part too, which is all that reaches io_uring.
    if (dice_.oneIn(2)) ch.config().setOption(ChannelOption::kSoSndbuf, 4096);
    ch.config().setWriteSpinCount(dice_.among({1, 16}));
    ch.pipeline().addLast(make<End>(*this, writes));
  }

  Message nextMessage() {
    const size_t from = written_, size = dice_.below(dice_.among({3, 100, 100, 3000, 30'000}));
    written_ += size;
    const std::string_view text = std::string_view(source_.text).substr(from, size);
    if (dice_.oneIn(5)) {
      return make<DefaultFileRegion>(FileDescriptor(::dup(source_.file.intValue())), static_cast<int64_t>(from),
                                     static_cast<int64_t>(size));
    }
    if (dice_.oneIn(4)) return Unpooled::wrappedBuffer(bytes(text.substr(0, size / 2)), bytes(text.substr(size / 2)));
    ByteBuf pooled = writer_->alloc().buffer(static_cast<int32_t>(size));
    pooled.writeBytes(text);
    return pooled;
  }

  void writeSome() {
    const Ref<Channel> writer = writer_;
    for (int32_t count = dice_.below(6); count > 0 && writesLeft_ > 0 && writer_; --count) {
      const int32_t index = writes_++;
      const bool isLast = --writesLeft_ == 0;
      Message msg = script_.spare([this] { return nextMessage(); });
      const ChannelPromise sent = writer->newPromise();
      ledger_.watch("write", sent, [this, sent, index, isLast, end = written_] {
        if (sent.isSuccess()) {
          EXPECT_EQ(index, successes_++) << "a write succeeded out of order, or after one that failed";
          acknowledged_ = end;
        } else {
          noteFailure(sent.cause());
        }
        if (isLast) ledger_.watch("close", sent.channel().close());
        if (writer_ && dice_.oneIn(8)) writeSome();
      });
      writer->write(std::move(msg), sent);
    }
    if (writesLeft_ == 0 || dice_.oneIn(2)) writer->flush();
  }

  void noteFailure(const Throwable& cause) {
    EXPECT_TRUE(cause.is<IOException>() || cause.is<std::bad_alloc>()) << cause;
    if (!firstFailure_) firstFailure_ = cause;
  }

  Dice dice_;
  const Source& source_;
  FaultScript& script_;
  Ledger ledger_;
  const std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + kTimeout;
  const bool isFatal_ = dice_.oneIn(2);
  std::optional<size_t> resetAfter_;
  Ref<Channel> listener_;
  Ref<Channel> writer_;
  int32_t ends_ = 0, quietTurns_ = 0, writesLeft_ = 1 + dice_.below(30), writes_ = 0, successes_ = 0;
  int64_t activity_ = 0;
  size_t written_ = 0, acknowledged_ = 0;
  std::string received_;
  bool readToTheEnd_ = false;
  Throwable firstFailure_;
};

class SystemCallTest : public ContractTest {
 protected:
  FaultScript script;
};

TEST_P(SystemCallTest, BytesArriveInOrderAndOnceOrTheirWriteFails) {
  const Source source;
  const bool usesSelector = group->next().is<NioEventLoop>();
  if (usesSelector) group = std::make_unique<NioEventLoopGroup>(1, Ref<Executor>(), script.selectorProvider());
  forEachSeed(300, [&](uint32_t seed) {
    const LogCapture faultsAreLogged;
    std::optional<Transfer> transfer;
    takeTurns(group->next(), [&] {
      if (!transfer) {
        script.start(seed, transfer.emplace(seed, source, script).severity());
        transfer->start(server([](Channel&) {}), client([](Channel&) {}), transport.freeAddress());
      }
      if (transfer->turn()) return true;
      transfer->check();
      script.start(seed, Severity::kNone);
      return false;
    });
    if (HasFailure()) group.reset();  // While what its handlers use still exists.
  });
  group.reset();
  for (const auto& [fault, count] : script.tally()) std::cout << "fault " << fault << ": " << count << '\n';
  EXPECT_TRUE(script.tally().contains("allocate ENOMEM"));
  if (usesSelector) {
    for (const char* fault : {"recv short", "send short", "recv EINTR", "send EAGAIN", "recv ECONNRESET", "send EPIPE",
                              "send ENOBUFS", "accept EMFILE", "register ENOSPC"}) {
      EXPECT_TRUE(script.tally().contains(fault)) << "too few schedules to try " << fault;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Faults, SystemCallTest, testing::ValuesIn(Transport::all(Transport::Reach::kStreamSockets)),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace netty::test
