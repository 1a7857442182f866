#include "netty_cpp/transport/local/internal/local_inbox.h"

#include <unordered_map>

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

  std::mutex mutex;
  std::unordered_map<LocalAddress, Ref<LocalInbox>> bound;  // Null for a client.
};

}  // namespace

LocalAddress LocalInbox::bind(const LocalAddress& address, Ref<LocalInbox> serverInbox) {
  LocalAddress actual =
      address == LocalAddress::any() ? LocalAddress("e" + ChannelId::newInstance().asLongText()) : address;
  Registry& registry = Registry::instance();
  const std::lock_guard lock(registry.mutex);
  if (registry.bound.try_emplace(actual, std::move(serverInbox)).second) return actual;
  throw BindException(fmt::format("bind({})", actual), std::make_error_code(std::errc::address_in_use));
}

void LocalInbox::unbind(const LocalAddress& address) {
  Registry& registry = Registry::instance();
  const std::lock_guard lock(registry.mutex);
  registry.bound.erase(address);
}

Ref<LocalInbox> LocalInbox::findServer(const LocalAddress& address) {
  Registry& registry = Registry::instance();
  const std::lock_guard lock(registry.mutex);
  const auto entry = registry.bound.find(address);
  return entry != registry.bound.end() ? entry->second : nullptr;
}

bool LocalInbox::push(Message& msg) {
  std::unique_lock lock(mutex_);
  if (closed_) return false;
  const int64_t size = ChannelOutboundBuffer::pendingSizeOf(msg);
  messages_.push_back({std::move(msg), size});
  bytes_ += size;
  notify(std::move(lock));
  return true;
}

bool LocalInbox::isFullFor(LocalInbox& writersInbox) {
  const std::lock_guard lock(mutex_);
  if (closed_ || bytes_ < kCapacity) return false;
  waitingWriter_ = writersInbox;
  return true;
}

void LocalInbox::wakeWriter(std::unique_lock<std::mutex> lock) {
  const Ref<LocalInbox> writer = std::move(waitingWriter_);
  lock.unlock();
  if (writer) writer->notify(std::unique_lock(writer->mutex_));
}

void LocalInbox::markAccepted() {
  std::unique_lock lock(mutex_);
  accepted_ = true;
  notify(std::move(lock));
}

void LocalInbox::markEnded() {
  std::unique_lock lock(mutex_);
  ended_ = true;
  notify(std::move(lock));
}

void LocalInbox::attach(AbstractLocalChannel* reader) {
  std::unique_lock lock(mutex_);
  reader_ = reader;
  if (accepted_ || ended_ || !messages_.empty()) notify(std::move(lock));
}

void LocalInbox::notifyUnlessIdle() {
  std::unique_lock lock(mutex_);
  if (ended_ || !messages_.empty()) notify(std::move(lock));
}

void LocalInbox::notify(std::unique_lock<std::mutex> lock) {
  if (reader_ == nullptr || std::exchange(notifying_, true)) return;
  const Ref<AbstractLocalChannel> reader = *reader_;
  lock.unlock();
  reader->unsafe().invokeLater([this, &reader = *reader] {
    {
      const std::lock_guard relock(mutex_);
      notifying_ = false;
      if (reader_ == nullptr) return;
    }
    reader.inboxChanged();
  });
}

Message LocalInbox::pop() {
  std::unique_lock lock(mutex_);
  if (messages_.empty()) return {};
  Message msg = std::move(messages_.front().msg);
  bytes_ -= messages_.front().size;
  messages_.pop_front();
  if (bytes_ <= kCapacity / 2) wakeWriter(std::move(lock));
  return msg;
}

size_t LocalInbox::size() {
  const std::lock_guard lock(mutex_);
  return messages_.size();
}

LocalInbox::Status LocalInbox::status() {
  const std::lock_guard lock(mutex_);
  return {messages_.empty(), accepted_, ended_};
}

void LocalInbox::close() {
  std::deque<Entry> dropped;  // Their destructors run outside the lock.
  std::unique_lock lock(mutex_);
  closed_ = true;
  reader_ = nullptr;
  dropped.swap(messages_);
  wakeWriter(std::move(lock));
}

}  // namespace netty::internal
