// The kqueue selector against a scripted kernel, whose answers follow kqueue(2) of FreeBSD and of macOS.
#include <cerrno>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "netty_cpp/transport/nio/kqueue_selector/kqueue_selector.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

using namespace std::chrono_literals;
using enum KEvent::Filter;

constexpr int kFd = 7, kOtherFd = 8;
constexpr int kIn = Selector::kReadable, kOut = Selector::kWritable, kBoth = kIn | kOut;
constexpr int kReset = Selector::kHangUp | Selector::kError;

struct Kernel {
  struct Answer {
    std::vector<KEvent> events;
    int error = 0;
  };

  std::map<std::pair<int, KEvent::Filter>, bool> filters;  // Whether each has EV_CLEAR.
  std::map<KEvent::Filter, int> refusals;                  // The error of adding a filter.
  std::deque<Answer> answers;                              // With none left, a wait times out.
  std::vector<Duration> waits;
  int changeError = 0, openError = 0, opened = 0, process = 1;
  bool triggered = false;
};

class ScriptedQueue final : public KernelQueue {
 public:
  explicit ScriptedQueue(Kernel& kernel) : kernel_(kernel), owner_(kernel.process) {
    if (kernel.openError != 0) throw IOException("kqueue()", {kernel.openError, std::generic_category()});
    ++kernel.opened;
    kernel.filters.clear();
  }

  int change(std::span<KEvent> changes) noexcept override {
    EXPECT_FALSE(isLostToFork());
    if (kernel_.changeError != 0 && kernel_.changeError != EINTR) return -kernel_.changeError;
    for (KEvent& change : changes) {
      const int error = apply(change);
      if (kernel_.changeError == 0) change = {change.ident, change.filter, KEvent::kError, 0, error};
    }
    return kernel_.changeError != 0 ? -kernel_.changeError : static_cast<int>(changes.size());
  }

  int wait(std::span<KEvent> events, Duration timeout) noexcept override {
    EXPECT_FALSE(isLostToFork());
    kernel_.waits.push_back(timeout);
    Kernel::Answer answer;
    if (!kernel_.answers.empty()) {
      answer = kernel_.answers.front();
      kernel_.answers.pop_front();
    }
    if (answer.error != 0) return -answer.error;
    if (std::exchange(kernel_.triggered, false)) answer.events.push_back({.filter = kUser});
    for (size_t i = 0; i < answer.events.size(); ++i) {
      events[i] = answer.events[i];
      EXPECT_TRUE(kernel_.filters.contains({events[i].ident, events[i].filter})) << "no such filter was added";
    }
    return static_cast<int>(answer.events.size());
  }

  bool isLostToFork() const noexcept override { return owner_ != kernel_.process; }

 private:
  int apply(const KEvent& change) {
    const std::pair id(change.ident, change.filter);
    if ((change.flags & KEvent::kAdd) != 0) {
      if (kernel_.refusals.contains(change.filter)) return kernel_.refusals[change.filter];
      kernel_.filters.emplace(id, (change.flags & KEvent::kClear) != 0);  // An existing filter keeps its trigger.
    }
    if (!kernel_.filters.contains(id)) return ENOENT;
    if ((change.flags & KEvent::kDelete) != 0) kernel_.filters.erase(id);
    if ((change.flags & KEvent::kTrigger) != 0) kernel_.triggered = true;
    return 0;
  }

  Kernel& kernel_;
  const int owner_;
};

KEvent ready(KEvent::Filter filter, int fd = kFd) { return {.ident = fd, .filter = filter, .data = 100}; }

KEvent eof(KEvent::Filter filter, uint32_t error = 0, int64_t unread = 0) {
  return {.ident = kFd, .filter = filter, .flags = KEvent::kEof, .fflags = error, .data = unread};
}

template <class Call>
int errorOf(Call call) {
  try {
    call();
  } catch (const IOException& failure) {
    return failure.code().value();
  }
  return 0;
}

class ScriptedKQueueTest : public testing::Test {
 protected:
  std::unique_ptr<Selector> open() {
    return newKQueueSelector([this] { return std::make_unique<ScriptedQueue>(kernel); });
  }

  // The flags that the selector makes of one batch for `key`, or zero if it reports nothing.
  int flagsFor(std::vector<KEvent> batch) {
    kernel.answers.push_back({std::move(batch)});
    const std::span<const Selector::Event> events = selector->selectNow().events;
    if (events.empty()) return 0;
    EXPECT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].key, &key);
    return events[0].flags;
  }

  // The read filter and the write filter: '-' for none, 'L' for level-triggered and 'E' for edge-triggered.
  std::string filters() {
    std::string text;
    for (const KEvent::Filter filter : {kRead, kWrite}) {
      const auto found = kernel.filters.find({kFd, filter});
      text += found == kernel.filters.end() ? "-" : found->second ? "E" : "L";
    }
    return text;
  }

  Kernel kernel;
  std::unique_ptr<Selector> selector = open();
  // A selector knows a key only by its address.
  int64_t tags[2] = {};
  SelectionKey& key = reinterpret_cast<SelectionKey&>(tags[0]);
  SelectionKey& otherKey = reinterpret_cast<SelectionKey&>(tags[1]);
};

TEST_F(ScriptedKQueueTest, FiltersFollowEveryChangeOfInterest) {
  const std::string expected[] = {"EE", "L-", "-L", "LL"};
  for (uint8_t from = 0; from <= kBoth; ++from) {
    for (uint8_t to = 0; to <= kBoth; ++to) {
      selector->add(kFd, from, key);
      EXPECT_EQ(filters(), expected[from]);
      selector->modify(kFd, to, key);
      EXPECT_EQ(filters(), expected[to]);
      selector->remove(kFd);
      EXPECT_EQ(filters(), "--");
    }
  }
}

TEST_F(ScriptedKQueueTest, MergesTheTwoFiltersOfEachKey) {
  selector->add(kFd, kBoth, key);
  selector->add(kOtherFd, kBoth, otherKey);
  kernel.answers.push_back({{ready(kWrite), ready(kRead, kOtherFd), ready(kRead)}});
  kernel.answers.push_back({{ready(kWrite, kOtherFd), ready(kRead)}});
  std::span<const Selector::Event> events = selector->selectNow().events;
  ASSERT_EQ(events.size(), 2U);
  EXPECT_TRUE(events[0].key == &key && events[0].flags == kBoth);
  EXPECT_TRUE(events[1].key == &otherKey && events[1].flags == kIn);
  events = selector->selectNow().events;
  ASSERT_EQ(events.size(), 2U);
  EXPECT_TRUE(events[0].key == &otherKey && events[0].flags == kOut);
  EXPECT_TRUE(events[1].key == &key && events[1].flags == kIn);
}

TEST_F(ScriptedKQueueTest, EofWithUnreadDataIsReadableForAsLongAsItLasts) {
  selector->add(kFd, kIn, key);
  EXPECT_EQ(flagsFor({eof(kRead, 0, 500)}), kIn);
  EXPECT_EQ(flagsFor({eof(kRead, 0, 20)}), kIn);
  EXPECT_EQ(flagsFor({eof(kRead)}), kIn);
}

TEST_F(ScriptedKQueueTest, HalfCloseIsNoHangUpWhileTheKeyWaitsToWrite) {
  selector->add(kFd, kBoth, key);
  EXPECT_EQ(flagsFor({eof(kRead)}), kIn);
  selector->modify(kFd, kOut, key);
  EXPECT_EQ(filters(), "-L");
  EXPECT_EQ(flagsFor({ready(kWrite)}), kOut);
}

TEST_F(ScriptedKQueueTest, HangUpTakesTheEndOfBothDirections) {
  selector->add(kFd, kBoth, key);
  EXPECT_EQ(flagsFor({eof(kWrite)}), kOut);
  EXPECT_EQ(flagsFor({eof(kRead), eof(kWrite)}), kBoth | Selector::kHangUp);
}

TEST_F(ScriptedKQueueTest, EofWithASocketErrorIsAnError) {
  selector->add(kFd, kOut, key);
  EXPECT_EQ(flagsFor({eof(kWrite, ECONNREFUSED)}), kOut | kReset);
  selector->modify(kFd, kIn, key);
  EXPECT_EQ(flagsFor({eof(kRead, ECONNRESET, 500)}), kIn | kReset);
  EXPECT_EQ(flagsFor({eof(kRead, ECONNRESET)}), kIn | kReset);
}

TEST_F(ScriptedKQueueTest, FilterFlagsWithoutEofAreNoError) {
  selector->add(kFd, kIn, key);
  EXPECT_EQ(flagsFor({{.ident = kFd, .filter = kRead, .fflags = 1, .data = 1}}), kIn);
}

TEST_F(ScriptedKQueueTest, WithNoInterestOnlyAResetIsReportedAndOnlyOnce) {
  selector->add(kFd, 0, key);
  EXPECT_EQ(flagsFor({ready(kRead), ready(kWrite)}), 0);
  EXPECT_EQ(flagsFor({eof(kRead, 0, 100)}), 0);
  EXPECT_EQ(flagsFor({eof(kRead, ECONNRESET)}), kReset);
  EXPECT_EQ(flagsFor({eof(kWrite, ECONNRESET)}), 0);
  selector->modify(kFd, kIn, key);
  EXPECT_EQ(flagsFor({eof(kRead, ECONNRESET)}), kIn | kReset);
}

TEST_F(ScriptedKQueueTest, WithNoInterestAHangUpIsReportedOnceAndHidesNoLaterError) {
  selector->add(kFd, 0, key);
  EXPECT_EQ(flagsFor({eof(kWrite)}), 0);
  EXPECT_EQ(flagsFor({eof(kRead)}), Selector::kHangUp);
  EXPECT_EQ(flagsFor({eof(kRead), eof(kWrite)}), 0);
  EXPECT_EQ(flagsFor({eof(kRead, EPIPE)}), Selector::kError);
}

TEST_F(ScriptedKQueueTest, DroppedEventsDoNotEndTheWait) {
  selector->add(kFd, 0, key);
  kernel.answers = {{{ready(kRead)}}, {{ready(kWrite)}}, {{eof(kRead, ECONNRESET)}}};
  EXPECT_EQ(selector->select(Duration::max()).events.size(), 1U);
  EXPECT_EQ(kernel.waits, std::vector<Duration>(3, Duration::max()));

  kernel.waits.clear();
  kernel.answers = {{{ready(kRead)}}};
  EXPECT_TRUE(selector->select(1h).events.empty());
  ASSERT_EQ(kernel.waits.size(), 2U);
  EXPECT_TRUE(kernel.waits[1] > 50min && kernel.waits[1] <= 1h);
}

TEST_F(ScriptedKQueueTest, TimeoutsReachTheKernelInPiecesOfADayAtMost) {
  for (const Duration timeout : std::vector<Duration>{-1s, 1500ns, 50h}) {
    const Selector::Selection selection = selector->select(timeout);
    EXPECT_TRUE(selection.events.empty() && !selection.woken && !selection.interrupted);
  }
  EXPECT_EQ(kernel.waits, (std::vector<Duration>{0s, 1500ns, 24h, 24h, 2h}));
}

TEST_F(ScriptedKQueueTest, WakeUpsAreOneUserEventThatClearsItself) {
  EXPECT_TRUE(kernel.filters.at({0, kUser}));
  selector->add(0, kIn, key);  // The descriptor has the same number as the user event.
  selector->wakeup();
  selector->wakeup();
  const Selector::Selection selection = selector->select(Duration::max());
  EXPECT_TRUE(selection.woken && selection.events.empty());
  EXPECT_FALSE(selector->selectNow().woken);
}

TEST_F(ScriptedKQueueTest, ASignalInterruptsAndAnyOtherFailureThrows) {
  kernel.answers = {{{}, EINTR}, {{}, EBADF}};
  EXPECT_TRUE(selector->select(1h).interrupted);
  EXPECT_EQ(errorOf([&] { selector->select(1h); }), EBADF);
}

TEST_F(ScriptedKQueueTest, AnInterruptedChangeHasBeenApplied) {
  kernel.changeError = EINTR;
  selector->add(kFd, kBoth, key);
  EXPECT_EQ(filters(), "LL");
  selector->remove(kFd);
  EXPECT_EQ(filters(), "--");
}

TEST_F(ScriptedKQueueTest, AFailedAddThrowsAndLeavesNothingBehind) {
  kernel.refusals[kWrite] = ENOMEM;
  EXPECT_EQ(errorOf([&] { selector->add(kFd, kBoth, key); }), ENOMEM);
  EXPECT_EQ(filters(), "--");
  kernel.changeError = EACCES;
  EXPECT_EQ(errorOf([&] { selector->add(kFd, 0, key); }), EACCES);
  kernel.changeError = 0;
  selector->add(kFd, 0, key);
  EXPECT_EQ(filters(), "E-");
  EXPECT_EQ(errorOf([&] { selector->modify(kFd, kOut, key); }), ENOMEM);
}

TEST_F(ScriptedKQueueTest, AnErrorEventIsAnError) {
  selector->add(kFd, 0, key);
  EXPECT_EQ(flagsFor({{.ident = kFd, .filter = kRead, .flags = KEvent::kError, .data = EBADF}}), Selector::kError);
}

TEST_F(ScriptedKQueueTest, ADescriptorHasOneKey) {
  EXPECT_EQ(errorOf([&] { selector->modify(kFd, kIn, key); }), ENOENT);
  selector->add(kFd, kIn, key);
  EXPECT_EQ(errorOf([&] { selector->add(kFd, kOut, otherKey); }), EEXIST);
  EXPECT_EQ(flagsFor({ready(kRead)}), kIn);
}

TEST_F(ScriptedKQueueTest, AClosedDescriptorCanBeRemoved) {
  selector->add(kFd, kIn, key);
  kernel.filters.erase({kFd, kRead});
  selector->remove(kFd);
  selector->add(kFd, kIn, key);
  EXPECT_EQ(filters(), "L-");
}

TEST_F(ScriptedKQueueTest, OpeningFailsWithoutUserEvents) {
  kernel.refusals[kUser] = EINVAL;
  EXPECT_EQ(errorOf([&] { open(); }), EINVAL);
}

TEST_F(ScriptedKQueueTest, AChildProcessOpensItsOwnQueueAtTheFirstUse) {
  const std::function<void()> firstUses[] = {[&] { selector->add(kFd, kIn, key); }, [&] { selector->wakeup(); },
                                             [&] { selector->selectNow(); }};
  for (const std::function<void()>& use : firstUses) {
    selector = open();
    kernel.opened = 0;
    ++kernel.process;
    use();
    selector->wakeup();
    EXPECT_TRUE(selector->selectNow().woken);
    EXPECT_EQ(kernel.opened, 1);
  }
}

TEST_F(ScriptedKQueueTest, AWakeUpOutlastsAChildsFailureToOpen) {
  ++kernel.process;
  kernel.openError = EMFILE;
  selector->wakeup();
  EXPECT_EQ(errorOf([&] { selector->selectNow(); }), EMFILE);
  kernel.openError = 0;
  EXPECT_TRUE(selector->select(Duration::max()).woken);
}

}  // namespace
}  // namespace netty::internal
