// ChannelGroup, a set of open channels to write to or close together. A channel leaves it by closing.
//
//   DefaultChannelGroup room;
//   room.add(ctx.channel());
//   room.writeAndFlush(std::move(line), ChannelMatchers::isNot(ctx.channel()));
//
// It is a handle: copies are the same group, so a handler can keep one by value. It keeps its members alive. Any thread
// may call anything, and no lock is held while a matcher or a handler runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "netty_cpp/concurrent/global_event_executor.h"
#include "netty_cpp/transport/group/channel_group_future.h"
#include "netty_cpp/transport/group/channel_matchers.h"

namespace netty {

class ChannelGroup {
 public:
  ChannelGroup(const ChannelGroup& other);
  ChannelGroup& operator=(const ChannelGroup& other);
  ~ChannelGroup();

  const std::string& name() const;
  std::string toString() const;

  // False if it was a member already, or was not one.
  bool add(Channel& channel) const;
  bool remove(const Channel& channel) const;
  void clear() const;
  bool contains(const Channel& channel) const { return static_cast<bool>(find(channel.id())); }
  Ref<Channel> find(ChannelId id) const;
  int32_t size() const;
  bool isEmpty() const { return size() == 0; }
  // A snapshot, server channels first.
  std::vector<Ref<Channel>> channels(const ChannelMatcher& matcher = ChannelMatchers::all()) const;

  // Each member but the server channels gets `msg.retain()`. One that is not registered fails its own future.
  ChannelGroupFuture write(Message msg, const ChannelMatcher& matcher = ChannelMatchers::all()) const;
  ChannelGroupFuture writeAndFlush(Message msg, const ChannelMatcher& matcher = ChannelMatchers::all()) const;
  const ChannelGroup& flush(const ChannelMatcher& matcher = ChannelMatchers::all()) const;

  ChannelGroupFuture close(const ChannelMatcher& matcher = ChannelMatchers::all()) const;
  ChannelGroupFuture disconnect(const ChannelMatcher& matcher = ChannelMatchers::all()) const;
  ChannelGroupFuture deregister(const ChannelMatcher& matcher = ChannelMatchers::all()) const;
  // Done when the present members have closed.
  ChannelGroupFuture newCloseFuture(const ChannelMatcher& matcher = ChannelMatchers::all()) const;

 protected:
  ChannelGroup(std::string name, EventExecutor& executor, bool stayClosed);

 private:
  class Members;

  ChannelGroupFuture forEach(const ChannelMatcher& matcher,
                             const std::function<ChannelFuture(Channel&)>& operation) const;

  Ref<Members> members_;
};

// The listeners of the group's futures run on `executor`. With `stayClosed`, a channel that is added after close() is
// closed too, so none slips through a shutdown.
class DefaultChannelGroup : public ChannelGroup {
 public:
  explicit DefaultChannelGroup(EventExecutor& executor = GlobalEventExecutor::instance(), bool stayClosed = false)
      : ChannelGroup("group", executor, stayClosed) {}
  DefaultChannelGroup(std::string name, EventExecutor& executor, bool stayClosed = false)
      : ChannelGroup(std::move(name), executor, stayClosed) {}
};

}  // namespace netty
