#include "netty_cpp/transport/metrics/channel_report.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/concurrent/promise.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/transport/event_loop.h"
#include "netty_cpp/transport/internal/read_gate.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

using TimePoint = std::chrono::steady_clock::time_point;

struct ChannelLine {
  // The fullest sorts first, and then the oldest.
  auto rank() const { return std::tuple(-toWrite - forExecutors, joined); }

  int64_t toWrite;
  int64_t forExecutors;
  TimePoint joined;
  Ref<Channel> channel;  // Null once the line has its text.
  std::string text;
};

void keepFullest(std::vector<ChannelLine>& lines, int32_t count) {
  const auto end = lines.begin() + std::min<ptrdiff_t>(count, std::ssize(lines));
  std::ranges::partial_sort(lines.begin(), end, lines.end(), {}, &ChannelLine::rank);
  lines.erase(end, lines.end());
}

std::string describeChannel(const ChannelLine& line, TimePoint now) {
  Channel& channel = *line.channel;
  const internal::ReadGate* gate = channel.unsafe().readGateOrNull();
  const auto pausesOf = [&](const ChannelHandlerContext* holder) {
    return gate != nullptr ? gate->pausesOf(holder) : 0;
  };
  std::vector<std::string> handlers;
  for (const std::string& name : channel.pipeline().names()) {
    const Ref<ChannelHandlerContext> ctx = channel.pipeline().context(name);
    handlers.push_back(absl::Utf8SafeCHexEscape(name) + (ctx && pausesOf(ctx.get()) > 0 ? " (pauses reading)" : ""));
  }
  return fmt::format(
      "\n{}, {:.1f} s old\n  queued: {} bytes to write{}, {} for other executors\n"
      "  reading: autoRead {}{}{}\n  pipeline: {}\n",
      absl::Utf8SafeCHexEscape(channel.toString()), std::chrono::duration<double>(now - line.joined).count(),
      line.toWrite, channel.unsafe().pendingWrites().hasUnflushed() ? " (some not flushed)" : "", line.forExecutors,
      channel.config().isAutoRead() ? "on" : "off", channel.isReadPaused() ? ", paused" : "",
      pausesOf(nullptr) > 0 ? " through the channel" : "", absl::StrJoin(handlers, ", "));
}

struct LoopAnswer {
  int32_t channels = 0;
  std::vector<ChannelLine> fullest;
};

LoopAnswer describeLoop(EventLoop& loop, int32_t maxChannels) {
  LoopAnswer answer{loop.registeredChannels(), {}};
  for (const Ref<Channel>& channel : loop.channels()) {
    Channel::Unsafe& unsafe = channel->unsafe();
    const internal::ReadGate* gate = unsafe.readGateOrNull();
    answer.fullest.push_back({unsafe.pendingWrites().totalPendingWriteBytes(),
                              gate != nullptr ? gate->queuedInput() : 0,
                              loop.registry().joinTimeOf(unsafe.channel()),
                              channel,
                              {}});
  }
  keepFullest(answer.fullest, maxChannels);
  for (ChannelLine& line : answer.fullest) {
    line.text = describeChannel(line, loop.now());
    line.channel.reset();
  }
  return answer;
}

// Only GlobalEventExecutor's thread uses it, so that a blocked loop cannot hold the report up.
class ReportInProgress final : public ReferenceCounted {
 public:
  explicit ReportInProgress(int32_t maxChannels) : maxChannels_(maxChannels) {}

  Future<std::string> result() const { return result_; }

  void start(EventExecutorChooser& group, Duration patience) {
    const Ref<ReportInProgress> self = *this;
    deadline_ = GlobalEventExecutor::instance().schedule([self] { self->finish(); }, patience);
    for (const Ref<EventExecutor>& executor : group.executors()) {
      const size_t index = silences_.size();
      silences_.emplace_back("is blocked");
      try {
        executor->execute([self, index, loop = Ref(*executor.as<EventLoop>())] {
          GlobalEventExecutor::instance().execute(
              [self, index, answer = describeLoop(*loop, self->maxChannels_)]() mutable {
                self->take(index, std::move(answer));
              });
        });
        ++awaited_;
      } catch (const RejectedExecutionException&) {
        silences_.back() = "has shut down";
      }
    }
    if (awaited_ == 0) finish();
  }

 private:
  void take(size_t index, LoopAnswer answer) {
    silences_[index].clear();
    all_.channels += answer.channels;
    std::ranges::move(answer.fullest, std::back_inserter(all_.fullest));
    if (--awaited_ == 0) finish();
  }

  void finish() {
    if (!deadline_) return;
    std::exchange(deadline_, {}).cancel();
    keepFullest(all_.fullest, maxChannels_);
    std::string text = fmt::format("{} channels on {} loops; the {} fullest follow\n", all_.channels, silences_.size(),
                                   all_.fullest.size());
    for (size_t i = 0; i < silences_.size(); ++i) {
      if (!silences_[i].empty()) text += fmt::format("loop {} {}, and its channels are missing\n", i, silences_[i]);
    }
    for (const ChannelLine& line : all_.fullest) text += line.text;
    result_.trySuccess(std::move(text));
  }

  const int32_t maxChannels_;
  const Promise<std::string> result_ = GlobalEventExecutor::instance().newPromise<std::string>();
  ScheduledFuture deadline_;           // Null once the report has been given.
  std::vector<std::string> silences_;  // For each loop, why it has not answered.
  int32_t awaited_ = 0;
  LoopAnswer all_;
};

}  // namespace

Future<std::string> describeChannels(EventLoopGroup& group, int32_t maxChannels, Duration patience) {
  const auto report = make<ReportInProgress>(internal::checkAtLeast(0, maxChannels, "maxChannels"));
  GlobalEventExecutor::instance().execute(
      [report, loops = group.chooser(), patience] { report->start(*loops, patience); });
  return report->result();
}

}  // namespace netty
