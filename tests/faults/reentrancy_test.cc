// Seeded schedules in which handlers and listeners re-enter the library in the middle of a conversation.
#include <array>

#include "netty_cpp/tests/faults/fault_script.h"
#include "netty_cpp/tests/faults/mischief.h"
#include "netty_cpp/tests/transport/contract/transport_fixture.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

// What all the schedules of one test did.
struct Totals {
  Mischief::Coverage coverage;
  int64_t echoes = 0;

  void check() const {
    std::set<std::string_view> callbacks, actions;
    for (const auto& [callback, action] : coverage) {
      callbacks.insert(callback);
      actions.insert(action);
    }
    std::cout << "echoes: " << echoes << "\npairs of callback and action: " << coverage.size() << " of "
              << callbacks.size() << " x " << actions.size() << '\n';
    EXPECT_THAT(actions, testing::UnorderedElementsAreArray(Mischief::actionNames())) << "too few schedules";
    EXPECT_GT(echoes, 0);
  }
};

// One conversation, from its first channel to the audit. Each 24 seeds in a row try every protocol, with and without
// TLS. In a third of them the mischief is harmless, and every message must be echoed.
class Schedule {
 public:
  Schedule(uint32_t seed, bool datagrams, Totals& totals)
      : dice(seed),
        harmless(seed / 8 % 3 == 0),
        mischief(harmless, dice, ledger, totals.coverage, [this](bool flush) { conversation.send(flush); }),
        conversation(datagrams ? Protocol::kDatagrams : static_cast<Protocol>(seed % 4),
                     !datagrams && seed / 4 % 2 != 0, harmless, dice, ledger, mischief),
        totals_(totals) {}

  std::function<void(Channel&)> initializer(Side side) {
    return [this, side](Channel& ch) { conversation.setUp(ch, side); };
  }

  // The next step, once nothing has happened for a few turns. False after the last.
  bool turn() {
    if (std::chrono::steady_clock::now() > deadline_) return false;
    if (std::exchange(activity_, ledger.activity()) != ledger.activity()) quietTurns_ = 0;
    if (++quietTurns_ < 4) return true;
    quietTurns_ = 0;
    const std::vector<Ref<Channel>> open = ledger.openChannels();
    if (rounds_ > 0) {
      --rounds_;
      for (int32_t count = 1 + dice.below(3); count > 0; --count) conversation.send(count == 1);
    } else if (!closing_ && conversation.missing() > 0 && (harmless || nudges_-- > 0)) {
      // Mischief may have turned reading off, or sent without flushing.
      for (const Ref<Channel>& channel : open) channel->flush().config().setAutoRead(true);
    } else if (!std::exchange(closing_, true)) {
      conversation.stop();
      for (const Ref<Channel>& channel : open) {
        if (dice.oneIn(2)) mischief.watch("last close", channel->close());
      }
    } else {
      // A handler may have swallowed the close, or be waiting for its peer.
      for (const Ref<Channel>& channel : open) channel->unsafe().closeForcibly(channel->voidPromise());
      mischief.letGo();
      return !open.empty() || !ledger.audit().empty();
    }
    return true;
  }

  void check() const {
    totals_.echoes += conversation.echoed();
    EXPECT_TRUE(closing_) << conversation.missing() << " messages were never echoed";
    if (closing_) {
      EXPECT_EQ(ledger.audit(), "");
    }
    EXPECT_EQ(logs_.count("A task threw"), 0);
    if (testing::Test::HasFailure()) std::cout << '\n' << mischief.trace() << logs_.text();
  }

  Dice dice;
  const bool harmless;
  Ledger ledger;
  Mischief mischief;
  Conversation conversation;

 private:
  Totals& totals_;
  const LogCapture logs_;
  const std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + kTimeout;
  int64_t activity_ = 0;
  int32_t quietTurns_ = 0, rounds_ = 1 + dice.below(2), nudges_ = 1;
  bool closing_ = false;
};

constexpr uint32_t kSchedules = 192;

class ReentrancyTest : public ContractTest {
 protected:
  void run(bool datagrams) {
    Totals totals;
    forEachSeed(kSchedules, [&](uint32_t seed) {
      std::optional<Schedule> schedule;
      takeTurns(group->next(), [&] {
        if (!schedule) start(schedule.emplace(seed, datagrams, totals), seed, datagrams);
        if (schedule->turn()) return true;
        schedule->check();
        return false;
      });
      if (HasFailure()) group.reset();  // While what its handlers use still exists.
    });
    group.reset();
    if (!HasFailure()) totals.check();
  }

 private:
  void start(Schedule& schedule, uint32_t seed, bool datagrams) {
    const bool cutUp = schedule.dice.oneIn(4);
    script_.start(seed, cutUp ? FaultScript::Severity::kPassing : FaultScript::Severity::kNone);
    const auto datagramEnd = [&](Side side) -> Bootstrap {
      return Bootstrap().group(*group).channelFactory(transport.newDatagram).handler(schedule.initializer(side));
    };
    Bootstrap dialer = client(schedule.initializer(Side::kClient));
    if (datagrams) dialer = datagramEnd(Side::kClient);
    const auto setUpListener = [&schedule](Channel& ch) {
      schedule.ledger.adopt(ch);
      schedule.mischief.fillGap(ch.pipeline());
    };
    const ChannelFuture bound =
        datagrams ? datagramEnd(Side::kServer).bind(transport.freeAddress())
                  : server(schedule.initializer(Side::kServer)).handler(setUpListener).bind(transport.freeAddress());
    schedule.ledger.watch("bind", bound, [&schedule, bound, dialer] {
      // Once it is closed, its port may be anybody's.
      if (bound.isSuccess() && bound.channel().isOpen()) {
        schedule.mischief.watch("connect", dialer.connect(bound.channel().localAddress()));
      }
    });
  }

  FaultScript script_;
};

TEST_P(ReentrancyTest, EverythingEndsWell) { run(false); }

INSTANTIATE_TEST_SUITE_P(Faults, ReentrancyTest, testing::ValuesIn(Transport::all(Transport::Reach::kAll)),
                         testing::PrintToStringParamName());

class DatagramReentrancyTest : public ReentrancyTest {};

TEST_P(DatagramReentrancyTest, EverythingEndsWell) { run(true); }

INSTANTIATE_TEST_SUITE_P(Faults, DatagramReentrancyTest, testing::Values(Transport::nio(), Transport::ioUring()),
                         testing::PrintToStringParamName());

// Hands what one channel has written to the other.
void carry(EmbeddedChannel& from, EmbeddedChannel& to) {
  from.runPendingTasks();
  while (!from.outboundMessages().empty()) {
    Message msg = std::move(from.outboundMessages().front());
    from.outboundMessages().pop_front();
    if (to.isOpen() && msg.is<ByteBuf>()) to.writeOneInbound(std::move(msg));
    if (to.isOpen()) to.pipeline().fireChannelReadComplete();
  }
  from.inboundMessages().clear();
}

TEST(EmbeddedReentrancyTest, EverythingEndsWell) {
  Totals totals;
  forEachSeed(kSchedules, [&](uint32_t seed) {
    Schedule schedule(seed, false, totals);
    std::array<std::optional<EmbeddedChannel>, 2> ends;
    for (const Side side : {Side::kClient, Side::kServer}) {
      EmbeddedChannel& end = ends[static_cast<size_t>(side)].emplace(false, false);
      end.pipeline().addLast(internal::toHandler(schedule.initializer(side)));
      end.registerChannel();
    }
    while (schedule.turn()) {
      if (!ends[0]) continue;
      carry(*ends[0], *ends[1]);
      carry(*ends[1], *ends[0]);
      const auto isOver = [](const auto& end) { return !end->isOpen() && !end->hasPendingTasks(); };
      if (std::ranges::all_of(ends, isOver)) std::ranges::for_each(ends, [](auto& end) { end.reset(); });
    }
    schedule.check();
  });
  if (!HasFailure()) totals.check();
}

}  // namespace
}  // namespace netty::test
