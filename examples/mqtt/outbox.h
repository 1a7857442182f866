// What waits to be sent to one subscriber.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "netty_cpp/handler/codec/mqtt/mqtt_messages.h"
#include "netty_cpp/netty.h"

namespace mqtt {

using Clock = std::chrono::steady_clock;
// As a user event, it tells a session to end.
using Reason = netty::MqttReasonCodes::Disconnect;

// A message as the broker keeps it. All of its subscribers share it, so it does not change once it is published.
struct Publication : netty::ReferenceCounted {
  // About how much memory it takes.
  int64_t weight() const {
    return 256 + 128 * std::ssize(properties.entries()) + properties.encodedSize() + std::ssize(topic) +
           payload.readableBytes();
  }
  bool hasExpired() const { return expiry && *expiry <= Clock::now(); }

  std::string topic;
  netty::ByteBuf payload;
  netty::MqttQoS qos = netty::MqttQoS::kAtMostOnce;
  bool retain = false;
  netty::MqttProperties properties;
  std::optional<Clock::time_point> expiry;
};

// Publishers never wait for a subscriber, since one that is slow would hold up all the others. Its messages wait here,
// until its channel is writable and it has acknowledged enough of the earlier ones. Past a limit, it is dismissed.
class Outbox : public netty::ChannelInboundHandlerAdapter {
 public:
  struct Limits {
    int64_t backlogBytes;
    int64_t unacknowledged;
    int64_t packetBytes;
  };

  explicit Outbox(Limits limits) : limits_(limits) {}

  void handlerAdded(netty::ChannelHandlerContext& ctx) override { ctx_ = ctx; }

  void channelWritabilityChanged(netty::ChannelHandlerContext& ctx) override {
    if (ctx.channel().isWritable()) sendSoon();
    ctx.fireChannelWritabilityChanged();
  }

  // Any thread may call these two. They run no handler, so the caller may hold a lock.
  void add(netty::Ref<Publication> publication, netty::MqttQoS maxQos, bool retain) {
    {
      const std::lock_guard lock(mutex_);
      if (backlog_ > limits_.backlogBytes) return;
      const int64_t weight = publication->weight();
      const netty::MqttQoS qos = std::min(publication->qos, maxQos);
      waiting_.push_back({std::move(publication), weight, qos, retain});
      if ((backlog_ += weight) > limits_.backlogBytes) {
        waiting_.clear();  // The backlog stays over its limit, so nothing is sent after the gap.
        return dismiss(Reason::kQuotaExceeded);
      }
    }
    sendSoon();
  }
  void dismiss(Reason reason) {
    ctx_->executor().execute([ctx = ctx_, reason] { ctx->fireUserEventTriggered(reason); });
  }

  // These three are for the channel's own loop. The first dismisses the subscriber once it has been sent everything.
  void drain() {
    isDraining_ = true;
    finishDrain();
  }
  void acknowledge(int32_t packetId) {
    unacknowledged_.erase(packetId);
    sendSoon();
  }
  void stop() {
    const std::lock_guard lock(mutex_);
    waiting_.clear();
  }

 private:
  struct Delivery {
    netty::Ref<Publication> publication;
    int64_t weight;
    netty::MqttQoS qos;
    bool retain;
  };

  // One task sends all that has come by the time that it runs, with one flush.
  void sendSoon() {
    const std::lock_guard lock(mutex_);
    if (waiting_.empty() || std::exchange(taskQueued_, true)) return;
    ctx_->executor().execute([self = netty::Ref(*this)] {
      while (const std::optional<Delivery> delivery = self->takeNext()) self->send(*delivery);
      self->ctx_->flush();
      self->finishDrain();
    });
  }

  void finishDrain() {
    if (const std::lock_guard lock(mutex_); !waiting_.empty() || !std::exchange(isDraining_, false)) return;
    ctx_->writeAndFlush(netty::Unpooled::emptyBuffer())
        .addListener([self = netty::Ref(*this)](const netty::ChannelFuture& sent) {
          if (sent.isSuccess()) self->dismiss(Reason::kServerShuttingDown);
        });
  }

  std::optional<Delivery> takeNext() {
    const std::lock_guard lock(mutex_);
    const bool hasRoom = std::ssize(unacknowledged_) < limits_.unacknowledged;
    taskQueued_ = !waiting_.empty() && ctx_->channel().isWritable() &&
                  (hasRoom || waiting_.front().qos == netty::MqttQoS::kAtMostOnce);
    if (!taskQueued_) return std::nullopt;
    Delivery next = std::move(waiting_.front());
    waiting_.pop_front();
    backlog_ -= next.weight;
    return next;
  }

  void send(const Delivery& delivery) {
    using netty::MqttProperties;
    const Publication& publication = *delivery.publication;
    if (publication.hasExpired() || packetSize(delivery) > limits_.packetBytes) return;
    MqttProperties properties = publication.properties;
    if (publication.expiry) {
      const int64_t left = std::chrono::ceil<std::chrono::seconds>(*publication.expiry - Clock::now()).count();
      properties.add(netty::make<MqttProperties::IntegerProperty>(MqttProperties::kPublicationExpiryInterval,
                                                                  std::max<int64_t>(left, 0)));
    }
    const int32_t id = delivery.qos == netty::MqttQoS::kAtMostOnce ? 0 : takePacketId();
    ctx_->write(netty::make<netty::MqttPublishMessage>(
        netty::MqttFixedHeader(netty::MqttMessageType::kPublish, false, delivery.qos, delivery.retain, 0),
        netty::MqttPublishVariableHeader(publication.topic, id, std::move(properties)),
        publication.payload.duplicate()));
  }

  // The size in version 5, which alone lets a client limit it.
  static int64_t packetSize(const Delivery& delivery) {
    const auto withLength = [](int64_t size) {
      return size + 1 + (size >= 1 << 7) + (size >= 1 << 14) + (size >= 1 << 21);
    };
    const Publication& publication = *delivery.publication;
    const int64_t id = delivery.qos == netty::MqttQoS::kAtMostOnce ? 0 : 2;
    return 1 + withLength(2 + std::ssize(publication.topic) + id + withLength(publication.properties.encodedSize()) +
                          publication.payload.readableBytes());
  }

  int32_t takePacketId() {
    do {
      lastId_ = lastId_ % UINT16_MAX + 1;
    } while (!unacknowledged_.insert(lastId_).second);
    return lastId_;
  }

  const Limits limits_;
  netty::Ref<netty::ChannelHandlerContext> ctx_;
  // Only the channel's loop uses these.
  std::set<int32_t> unacknowledged_;
  int32_t lastId_ = 0;
  bool isDraining_ = false;
  // The mutex guards the rest.
  std::mutex mutex_;
  std::deque<Delivery> waiting_;
  int64_t backlog_ = 0;
  bool taskQueued_ = false;
};

}  // namespace mqtt
