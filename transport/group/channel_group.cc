#include "netty_cpp/transport/group/channel_group.h"

#include <algorithm>
#include <atomic>

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/mutex.h"

namespace netty {

// Members listens to each channel's close future, and those futures keep it alive for as long as the group has
// channels.
class ChannelGroup::Members final : public ChannelFutureListener {
 public:
  Members(std::string name, EventExecutor& executor, bool stayClosed)
      : name(std::move(name)), executor(executor), stayClosed(stayClosed) {}

  void operationComplete(const ChannelFuture& closed) override { take(closed.channel().id()); }

  Ref<Channel> take(ChannelId id) {
    const internal::MutexLock lock(mutex);
    auto node = channels.extract(id);
    return node ? std::move(node.mapped()) : nullptr;
  }

  const std::string name;
  const Ref<EventExecutor> executor;
  const bool stayClosed;
  std::atomic<bool> closed = false;
  internal::Mutex mutex;
  absl::flat_hash_map<ChannelId, Ref<Channel>> channels ABSL_GUARDED_BY(mutex);
};

ChannelGroup::ChannelGroup(std::string name, EventExecutor& executor, bool stayClosed)
    : members_(make<Members>(std::move(name), executor, stayClosed)) {}

ChannelGroup::ChannelGroup(const ChannelGroup& other) = default;
ChannelGroup& ChannelGroup::operator=(const ChannelGroup& other) = default;
ChannelGroup::~ChannelGroup() = default;

const std::string& ChannelGroup::name() const { return members_->name; }

std::string ChannelGroup::toString() const { return fmt::format("ChannelGroup(name: {}, size: {})", name(), size()); }

bool ChannelGroup::add(Channel& channel) const {
  const Ref<Members> members = members_;  // A listener may destroy this handle.
  internal::MutexLock lock(members->mutex);
  const bool added = members->channels.try_emplace(channel.id(), channel).second;
  lock.unlock();
  if (added) channel.closeFuture().addListener(members);
  // The flag is read after the channel is added, so that a racing close() either finds the channel or is noticed here.
  if (members->stayClosed && members->closed) channel.close();
  return added;
}

bool ChannelGroup::remove(const Channel& channel) const {
  // The listener goes before the entry does, so that a racing add() cannot be left with an entry and no listener.
  const Ref<Channel> member = find(channel.id());
  if (!member) return false;
  member->closeFuture().removeListener(*members_);
  return static_cast<bool>(members_->take(channel.id()));
}

void ChannelGroup::clear() const {
  for (const Ref<Channel>& channel : channels()) remove(*channel);
}

Ref<Channel> ChannelGroup::find(ChannelId id) const {
  const internal::MutexLock lock(members_->mutex);
  const auto entry = members_->channels.find(id);
  return entry != members_->channels.end() ? entry->second : nullptr;
}

int32_t ChannelGroup::size() const {
  const internal::MutexLock lock(members_->mutex);
  return static_cast<int32_t>(members_->channels.size());
}

std::vector<Ref<Channel>> ChannelGroup::channels(const ChannelMatcher& matcher) const {
  std::vector<Ref<Channel>> all;
  {
    const internal::MutexLock lock(members_->mutex);
    all.reserve(members_->channels.size());
    for (const auto& [id, channel] : members_->channels) all.push_back(channel);
  }
  std::erase_if(all, [&](const Ref<Channel>& channel) { return !matcher(*channel); });
  std::ranges::partition(all, [](const Ref<Channel>& channel) { return channel.is<ServerChannel>(); });
  return all;
}

ChannelGroupFuture ChannelGroup::forEach(const ChannelMatcher& matcher,
                                         const std::function<ChannelFuture(Channel&)>& operation) const {
  const Ref<EventExecutor> executor = members_->executor;
  std::vector<ChannelFuture> futures;
  for (const Ref<Channel>& channel : channels(matcher)) {
    try {
      futures.push_back(operation(*channel));
    } catch (...) {
      futures.push_back(channel->newFailedFuture(Throwable::current()));
    }
  }
  return {*executor, std::move(futures)};
}

ChannelGroupFuture ChannelGroup::write(Message msg, const ChannelMatcher& matcher) const {
  return forEach(ChannelMatchers::compose(ChannelMatchers::isNonServerChannel(), matcher),
                 [&](Channel& channel) { return channel.write(msg.retain()); });
}

ChannelGroupFuture ChannelGroup::writeAndFlush(Message msg, const ChannelMatcher& matcher) const {
  return forEach(ChannelMatchers::compose(ChannelMatchers::isNonServerChannel(), matcher),
                 [&](Channel& channel) { return channel.writeAndFlush(msg.retain()); });
}

const ChannelGroup& ChannelGroup::flush(const ChannelMatcher& matcher) const {
  for (const Ref<Channel>& channel : channels(matcher)) {
    if (channel->isRegistered()) channel->flush();
  }
  return *this;
}

ChannelGroupFuture ChannelGroup::close(const ChannelMatcher& matcher) const {
  members_->closed = true;
  return forEach(matcher, [](Channel& channel) { return channel.close(); });
}

ChannelGroupFuture ChannelGroup::disconnect(const ChannelMatcher& matcher) const {
  return forEach(matcher, [](Channel& channel) { return channel.disconnect(); });
}

ChannelGroupFuture ChannelGroup::deregister(const ChannelMatcher& matcher) const {
  return forEach(matcher, [](Channel& channel) { return channel.deregister(); });
}

ChannelGroupFuture ChannelGroup::newCloseFuture(const ChannelMatcher& matcher) const {
  return forEach(matcher, [](Channel& channel) { return channel.closeFuture(); });
}

}  // namespace netty
