// Who is connected, what they have subscribed to, and the retained messages.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "netty_cpp/examples/mqtt/outbox.h"
#include "netty_cpp/examples/mqtt/topics.h"

namespace mqtt {

// Any thread may call it. Each call is atomic, so all subscribers get messages in one order. An Outbox stands for its
// session, and must leave() before it is destroyed.
class Broker {
 public:
  static constexpr int64_t kMaxRetainedWeight = 8 << 20;

  // Dismisses an earlier session of the same client.
  void join(const std::string& clientId, Outbox& session) {
    const std::lock_guard lock(mutex_);
    if (Outbox* earlier = std::exchange(clients_[clientId], &session)) earlier->dismiss(Reason::kSessionTakenOver);
  }

  // The session must have no subscriptions left.
  void leave(const std::string& clientId, Outbox& session) {
    const std::lock_guard lock(mutex_);
    const auto found = clients_.find(clientId);
    if (found != clients_.end() && found->second == &session) clients_.erase(found);
  }

  void subscribe(Outbox& session, const std::string& filter, netty::MqttSubscriptionOption option) {
    using enum netty::MqttSubscriptionOption::RetainedHandlingPolicy;
    const std::lock_guard lock(mutex_);
    const bool isNew = filtersLike(filter)[filter].insert_or_assign(&session, option).second;
    if (option.retainHandling() == kDontSendAtSubscribe || (option.retainHandling() != kSendAtSubscribe && !isNew))
      return;
    // Whatever matches starts with the levels before the first wildcard, and "a/#" matches "a" too.
    std::string prefix = filter.substr(0, filter.find_first_of("+#"));
    if (prefix.ends_with('/')) prefix.pop_back();
    for (auto at = retained_.lower_bound(prefix); at != retained_.end() && at->first.starts_with(prefix); ++at) {
      if (matches(filter, at->first)) session.add(at->second, option.qos(), /*retain=*/true);
    }
  }

  void unsubscribe(Outbox& session, const std::string& filter) {
    const std::lock_guard lock(mutex_);
    Filters& filters = filtersLike(filter);
    const auto found = filters.find(filter);
    if (found != filters.end() && found->second.erase(&session) > 0 && found->second.empty()) filters.erase(found);
  }

  // False if the message was to be retained and there is no room for it. The subscribers get it all the same.
  bool publish(const netty::Ref<Publication>& publication, const Outbox& sender) {
    const std::lock_guard lock(mutex_);
    // A session whose filters overlap gets one copy, at the highest of their QoS.
    std::map<Outbox*, std::pair<netty::MqttQoS, bool>> receivers;
    const auto include = [&](const Subscribers& subscribers) {
      for (const auto& [session, option] : subscribers) {
        if (option.isNoLocal() && session == &sender) continue;
        auto& [qos, retain] = receivers[session];
        qos = std::max(qos, option.qos());
        retain |= publication->retain && option.isRetainAsPublished();
      }
    };
    if (const auto found = exact_.find(publication->topic); found != exact_.end()) include(found->second);
    for (const auto& [filter, subscribers] : wild_) {
      if (matches(filter, publication->topic)) include(subscribers);
    }
    for (const auto& [session, how] : receivers) session->add(publication, how.first, how.second);
    return !publication->retain || retain(publication);
  }

 private:
  using Subscribers = std::map<Outbox*, netty::MqttSubscriptionOption>;
  using Filters = std::map<std::string, Subscribers>;

  Filters& filtersLike(const std::string& filter) { return hasWildcard(filter) ? wild_ : exact_; }

  // The topic's older message goes even if the new one does not fit, since it is out of date.
  bool retain(const netty::Ref<Publication>& publication) {
    if (const auto older = retained_.extract(publication->topic)) retainedWeight_ -= older.mapped()->weight();
    if (!publication->payload.isReadable()) return true;
    if (retainedWeight_ + publication->weight() > kMaxRetainedWeight) dropExpired();
    if (retainedWeight_ + publication->weight() > kMaxRetainedWeight) return false;
    retainedWeight_ += publication->weight();
    retained_.emplace(publication->topic, publication);
    return true;
  }

  void dropExpired() {
    std::erase_if(retained_, [this](const auto& entry) {
      const bool hasExpired = entry.second->hasExpired();
      if (hasExpired) retainedWeight_ -= entry.second->weight();
      return hasExpired;
    });
  }

  std::mutex mutex_;
  std::map<std::string, Outbox*> clients_;
  // A message is looked up among the filters without wildcards, and compared with each of the others.
  Filters exact_;
  Filters wild_;
  std::map<std::string, netty::Ref<Publication>> retained_;
  int64_t retainedWeight_ = 0;
};

}  // namespace mqtt
