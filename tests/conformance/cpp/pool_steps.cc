// The steps of scenarios/handlers.txt for pools.

#include <algorithm>
#include <chrono>
#include <set>
#include <vector>

#include "netty_cpp/tests/conformance/cpp/handlers_script.h"
#include "netty_cpp/transport/embedded/internal/embedded_transport.h"
#include "netty_cpp/transport/pool/fixed_channel_pool.h"
#include "netty_cpp/util/format.h"

namespace netty::conformance {
namespace {

// The pool's handler, which also numbers the channels. It may outlive the steps.
class PoolWitness final : public ChannelPoolHandler {
 public:
  void channelCreated(Channel& channel) override {
    channels.emplace_back(channel);
    tell("created", channel);
    channel.closeFuture().addListener(
        [self = Ref(*this)](const ChannelFuture& f) { self->tell("closed", f.channel()); });
  }
  void channelAcquired(Channel& channel) override { tell("acquired", channel); }
  void channelReleased(Channel& channel) override { tell("released", channel); }

  int32_t numberOf(const Channel& channel) const {
    return static_cast<int32_t>(std::ranges::find(channels, &channel, &Ref<Channel>::get) - channels.begin()) + 1;
  }
  void note(const std::string& line) const {
    if (!ended) trace(line);
  }

  std::vector<Ref<Channel>> channels;
  std::set<int32_t> sick;
  bool ended = false;

 private:
  void tell(const std::string& what, const Channel& channel) const {
    note(fmt::format("{} {}", what, numberOf(channel)));
  }
};

class PoolSteps final : public Family {
 public:
  explicit PoolSteps(EventLoop& loop) : loop_(loop) {}
  ~PoolSteps() override {
    witness_->ended = true;
    if (pool_) pool_->close();
    for (const Ref<Channel>& channel : std::exchange(witness_->channels, {})) channel->close();
    loop_.as<internal::EmbeddedEventLoop>()->runTasks();
  }

  void run(const Step& step) override {
    const std::string verb = step.verb();
    if (verb == "simple" || verb == "fixed") return create(step);
    if (!pool_) throw BadStep{"there is no pool yet"};
    if (verb == "acquire") {
      acquires_.push_back(pool_->acquire());
      acquires_.back().addListener([witness = witness_, caller = acquires_.size()](const Future<Ref<Channel>>& f) {
        witness->note(fmt::format("caller {} {}", caller,
                                  f.isSuccess() ? "has " + std::to_string(witness->numberOf(*f.get())) : outcomeOf(f)));
      });
    } else if (verb == "cancel") {
      acquires_.at(step.integer(1) - 1).cancel();
    } else if (verb == "close") {
      pool_->closeAsync();
    } else if (verb == "count") {
      trace(fmt::format("on loan {}", pool_.as<FixedChannelPool>()->acquiredChannelCount()));
    } else if (verb == "sicken") {
      witness_->sick.insert(step.integer(1));
    } else if (step.number(1) > std::ssize(witness_->channels)) {
      trace("no such channel");
    } else if (Channel& channel = *witness_->channels[step.integer(1) - 1]; verb == "release") {
      pool_->release(channel).addListener(
          [witness = witness_](const Future<void>& f) { witness->note("release " + outcomeOf(f)); });
    } else if (verb == "giveBack") {
      pool_->release(channel);
    } else if (verb == "hangUp") {
      channel.close();
    } else {
      throw BadStep{"unknown step " + step[0]};
    }
  }

 private:
  void create(const Step& step) {
    Bootstrap bootstrap;
    bootstrap.group(loop_).disableResolver().remoteAddress(EmbeddedSocketAddress());
    bootstrap.channelFactory([] { return make<internal::EmbeddedTransport>(false); });
    const auto isHealthy = [witness = witness_](Channel& channel) {
      return channel.eventLoop().newSucceededFuture(channel.isActive() &&
                                                    !witness->sick.contains(witness->numberOf(channel)));
    };
    if (step.verb() == "simple") {
      pool_ = make<SimpleChannelPool>(bootstrap, witness_, isHealthy, step.flag(1), step.flag(2));
      return;
    }
    using enum FixedChannelPool::AcquireTimeoutAction;
    pool_ = make<FixedChannelPool>(bootstrap, witness_, isHealthy, step[5] == "new" ? kNew : kFail,
                                   std::chrono::milliseconds(step.number(6)), step.integer(3), step.integer(4),
                                   step.flag(1), step.flag(2));
  }

  EventLoop& loop_;
  const Ref<PoolWitness> witness_ = make<PoolWitness>();
  Ref<SimpleChannelPool> pool_;
  std::vector<Future<Ref<Channel>>> acquires_;
};

}  // namespace

std::unique_ptr<Family> makePoolSteps(EventLoop& loop) { return std::make_unique<PoolSteps>(loop); }

}  // namespace netty::conformance
