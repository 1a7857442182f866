#include "netty_cpp/transport/local/internal/local_inbox.h"

#include "absl/container/flat_hash_map.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/local/internal/abstract_local_channel.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

struct Registry {
  static Registry& instance() {
    static auto* const registry = new Registry;
    return *registry;
  }

  Mutex mutex;
  absl::flat_hash_map<LocalAddress, Ref<LocalInbox>> bound ABSL_GUARDED_BY(mutex);  // Null for a client.
};

}  // namespace

LocalAddress LocalInbox::bind(const LocalAddress& address, Ref<LocalInbox> serverInbox) {
  LocalAddress actual =
      address == LocalAddress::any() ? LocalAddress("e" + ChannelId::newInstance().asLongText()) : address;
  Registry& registry = Registry::instance();
  const MutexLock lock(registry.mutex);
  if (registry.bound.try_emplace(actual, std::move(serverInbox)).second) return actual;
  throw BindException(fmt::format("bind({})", actual), std::make_error_code(std::errc::address_in_use));
}

void LocalInbox::unbind(const LocalAddress& address) {
  Registry& registry = Registry::instance();
  const MutexLock lock(registry.mutex);
  registry.bound.erase(address);
}

Ref<LocalInbox> LocalInbox::findServer(const LocalAddress& address) {
  Registry& registry = Registry::instance();
  const MutexLock lock(registry.mutex);
  const auto entry = registry.bound.find(address);
  return entry != registry.bound.end() ? entry->second : nullptr;
}

template <class Change>
bool LocalInbox::update(Change change) {
  MutexLock lock(mutex_);
  if (!change()) return false;
  if (reader_ == nullptr || std::exchange(notifying_, true)) return true;
  const Ref<AbstractLocalChannel> reader = *reader_;
  lock.unlock();
  reader->unsafe().invokeLater([this, &reader = *reader] {
    {
      const MutexLock relock(mutex_);
      notifying_ = false;
      if (reader_ == nullptr) return;
    }
    reader.inboxChanged();
  });
  return true;
}

bool LocalInbox::push(Message& msg) {
  return update([&] {
    mutex_.assumeHeld();
    if (closed_) return false;
    const int64_t size = ChannelOutboundBuffer::pendingSizeOf(msg);
    messages_.push_back({std::move(msg), size});
    bytes_ += size;
    return true;
  });
}

bool LocalInbox::isFullFor(LocalInbox& writersInbox) {
  const MutexLock lock(mutex_);
  if (closed_ || bytes_ < kCapacity) return false;
  waitingWriter_ = writersInbox;
  return true;
}

void LocalInbox::wakeWriter(const Ref<LocalInbox>& writer) {
  if (writer) writer->update([] { return true; });
}

void LocalInbox::markAccepted() {
  update([&] {
    mutex_.assumeHeld();
    accepted_ = true;
    return true;
  });
}

void LocalInbox::markEnded() {
  update([&] {
    mutex_.assumeHeld();
    ended_ = true;
    return true;
  });
}

void LocalInbox::attach(AbstractLocalChannel* reader) {
  update([&] {
    mutex_.assumeHeld();
    reader_ = reader;
    return accepted_ || ended_ || !messages_.empty();
  });
}

void LocalInbox::notifyUnlessIdle() {
  update([&] {
    mutex_.assumeHeld();
    return ended_ || !messages_.empty();
  });
}

Message LocalInbox::pop() {
  MutexLock lock(mutex_);
  if (messages_.empty()) return {};
  Message msg = std::move(messages_.front().msg);
  bytes_ -= messages_.front().size;
  messages_.pop_front();
  if (bytes_ > kCapacity / 2) return msg;
  const Ref<LocalInbox> writer = std::move(waitingWriter_);
  lock.unlock();
  wakeWriter(writer);
  return msg;
}

size_t LocalInbox::size() {
  const MutexLock lock(mutex_);
  return messages_.size();
}

LocalInbox::Status LocalInbox::status() {
  const MutexLock lock(mutex_);
  return {messages_.empty(), accepted_, ended_};
}

void LocalInbox::close() {
  std::deque<Entry> dropped;  // Their destructors run outside the lock.
  MutexLock lock(mutex_);
  closed_ = true;
  reader_ = nullptr;
  dropped.swap(messages_);
  const Ref<LocalInbox> writer = std::move(waitingWriter_);
  lock.unlock();
  wakeWriter(writer);
}

}  // namespace netty::internal
