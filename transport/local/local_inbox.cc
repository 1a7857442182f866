#include "netty_cpp/transport/local/local_inbox.h"

#include <unordered_map>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/local/abstract_local_channel.h"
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
  messages_.push_back(std::move(msg));
  notify(std::move(lock));
  return true;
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

void LocalInbox::notifyUnlessEmpty() {
  std::unique_lock lock(mutex_);
  if (!messages_.empty()) notify(std::move(lock));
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
  const std::lock_guard lock(mutex_);
  if (messages_.empty()) return {};
  Message msg = std::move(messages_.front());
  messages_.pop_front();
  return msg;
}

LocalInbox::Status LocalInbox::status() {
  const std::lock_guard lock(mutex_);
  return {messages_.empty(), accepted_, ended_};
}

void LocalInbox::close() {
  std::deque<Message> dropped;  // Their destructors run outside the lock.
  const std::lock_guard lock(mutex_);
  closed_ = true;
  reader_ = nullptr;
  dropped.swap(messages_);
}

}  // namespace netty::internal
