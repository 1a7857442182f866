// LocalInbox, what waits for one local channel, and the registry of addresses. It is all that two channels share, so
// neither keeps the other alive. Thread-safe.
#pragma once

#include <cstdint>
#include <deque>

#include "netty_cpp/transport/message.h"
#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/socket_address.h"

namespace netty::internal {

class AbstractLocalChannel;

class LocalInbox final : public ReferenceCounted {
 public:
  struct Status {
    bool isEmpty;
    bool accepted;
    bool ended;
  };

  // How many bytes may lie unread before the writer must wait. The writer goes on when only half of that is left.
  static constexpr int64_t kCapacity = 1 << 20;

  // Gives the address bound, which for LocalAddress::any() is a new one. Throws BindException.
  static LocalAddress bind(const LocalAddress& address, Ref<LocalInbox> serverInbox);
  static void unbind(const LocalAddress& address);
  // Null unless a server is bound there.
  static Ref<LocalInbox> findServer(const LocalAddress& address);

  // For the other side. Each tells the reader in a task. push() is false, and leaves `msg`, once the reader has closed.
  bool push(Message& msg);
  // Whether a writer must wait. The reader of `writersInbox` is then told when there is room, or this one has closed.
  bool isFullFor(LocalInbox& writersInbox);
  void markAccepted();
  void markEnded();

  // For the reader, which must detach before it can be destroyed.
  void attach(AbstractLocalChannel* reader);
  void notifyUnlessIdle();
  Message pop();
  size_t size();
  Status status();
  void close();

 private:
  struct Entry {
    Message msg;
    int64_t size;
  };

  // Runs `change` under the lock, and then notifies the reader if `change` returned true.
  template <class Change>
  bool update(Change change) ABSL_LOCKS_EXCLUDED(mutex_);
  static void wakeWriter(const Ref<LocalInbox>& writer);

  Mutex mutex_;
  std::deque<Entry> messages_ ABSL_GUARDED_BY(mutex_);
  int64_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  Ref<LocalInbox> waitingWriter_ ABSL_GUARDED_BY(mutex_);
  AbstractLocalChannel* reader_ ABSL_GUARDED_BY(mutex_) = nullptr;
  bool notifying_ ABSL_GUARDED_BY(mutex_) = false;
  bool accepted_ ABSL_GUARDED_BY(mutex_) = false;
  bool ended_ ABSL_GUARDED_BY(mutex_) = false;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace netty::internal
