// A small broker for MQTT 3.1, 3.1.1 and 5. Try `mosquitto_sub -p 8007 -t 'a/#'` and `mosquitto_pub -p 8007 -t a/b -m
// hi`.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/examples/mqtt/broker.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_encoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_message_builders.h"
#include "netty_cpp/handler/timeout/idle_state_handler.h"
#include "netty_cpp/netty.h"

ABSL_FLAG(int32_t, backlog_mib, 32, "How far a subscriber may fall behind before it is disconnected");

using namespace netty;
using namespace mqtt;
using namespace std::chrono_literals;

namespace {

constexpr int32_t kMaxPacketBytes = 256 << 10;
constexpr size_t kMaxSubscriptions = 100;  // For each client.
constexpr int64_t kMaxUnacknowledged = 1000;

class SessionHandler : public SimpleChannelInboundHandler<MqttMessage> {
  using Code = MqttConnectReturnCode;
  using P = MqttProperties;

 public:
  SessionHandler(Broker& broker, int64_t backlogBytes) : broker_(broker), backlogBytes_(backlogBytes) {}

  void channelRead0(ChannelHandlerContext& ctx, MqttMessage& msg) override {
    if (ended_) return;
    if (msg.decoderResult().isFailure()) return onMalformed(ctx, msg.decoderResult().cause());
    const MqttMessageType type = msg.fixedHeader().messageType();
    if ((type == MqttMessageType::kConnect) == isConnected()) return end(ctx, Reason::kProtocolError);
    switch (type) {
      case MqttMessageType::kConnect:
        return onConnect(ctx, msg.cast<MqttConnectMessage>());
      case MqttMessageType::kPublish:
        // While the broker drains, it could acknowledge a message whose subscribers have gone.
        if (ctx.channel().isDraining()) return;
        return onPublish(ctx, msg.cast<MqttPublishMessage>());
      case MqttMessageType::kPuback:
        return outbox_->acknowledge(msg.cast<MqttPubAckMessage>().variableHeader().messageId());
      case MqttMessageType::kSubscribe:
        return onSubscribe(ctx, msg.cast<MqttSubscribeMessage>());
      case MqttMessageType::kUnsubscribe:
        return onUnsubscribe(ctx, msg.cast<MqttUnsubscribeMessage>());
      case MqttMessageType::kPingreq:
        return answer(ctx, MqttMessage::pingResp());
      case MqttMessageType::kDisconnect:
        if (msg.variableHeader().cast<MqttReasonCodeAndPropertiesVariableHeader>().reasonCode() == 0) will_.reset();
        return closeAfter(ctx, Unpooled::emptyBuffer());
      default:
        return end(ctx, Reason::kProtocolError);
    }
  }

  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }

  void userEventTriggered(ChannelHandlerContext& ctx, Message event) override {
    if (const Reason* reason = event.as<Reason>()) end(ctx, *reason);
    if (event.is<IdleStateEvent>()) end(ctx, Reason::kKeepAliveTimeout);
    if (event.is<ChannelDrainEvent>()) isConnected() ? outbox_->drain() : end(ctx, Reason::kServerShuttingDown);
  }

  void channelInactive(ChannelHandlerContext& ctx) override { leave(); }

  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (!cause.is<IOException>()) fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
    ctx.close();
  }

 private:
  bool isConnected() const { return static_cast<bool>(outbox_); }
  static bool isVersion5(ChannelHandlerContext& ctx) { return getMqttVersion(ctx.channel()) == MqttVersion::kMqtt5; }

  static int64_t numberIn(const MqttProperties& properties, int32_t id, int64_t otherwise) {
    const auto property = properties.getProperty(id);
    return property ? property.cast<P::IntegerProperty>().value() : otherwise;
  }

  void onMalformed(ChannelHandlerContext& ctx, const Throwable& cause) {
    const bool isTooLong = cause.is<TooLongFrameException>();
    if (isConnected()) return end(ctx, isTooLong ? Reason::kPacketTooLarge : Reason::kMalformedPacket);
    if (cause.is<MqttIdentifierRejectedException>()) return refuse(ctx, Code::kConnectionRefusedIdentifierRejected);
    if (cause.is<MqttUnacceptableProtocolVersionException>())
      return refuse(ctx, Code::kConnectionRefusedUnacceptableProtocolVersion);
    refuse(ctx, Code::kConnectionRefusedMalformedPacket);
  }

  void onConnect(ChannelHandlerContext& ctx, const MqttConnectMessage& connect) {
    if (const Code code = verdictOn(connect, isVersion5(ctx)); code != Code::kConnectionAccepted)
      return refuse(ctx, code);
    const MqttConnectVariableHeader& header = connect.variableHeader();
    const MqttConnectPayload& payload = connect.payload();
    if (header.isWillFlag()) will_ = connect;
    const bool isAnonymous = payload.clientIdentifier().empty();
    clientId_ = isAnonymous ? ctx.channel().id().asLongText() : payload.clientIdentifier();
    outbox_ = make<Outbox>(Outbox::Limits{
        .backlogBytes = backlogBytes_,
        .unacknowledged = std::min(kMaxUnacknowledged, numberIn(header.properties(), P::kReceiveMaximum, INT64_MAX)),
        .packetBytes = numberIn(header.properties(), P::kMaximumPacketSize, INT64_MAX)});
    const Duration silence = header.keepAliveTimeSeconds() * 1500ms;
    ctx.pipeline().replace("idle", "idle", make<IdleStateHandler>(silence, Duration(), Duration()));
    ctx.pipeline().addBefore(ctx.name(), "outbox", outbox_);
    broker_.join(clientId_, *outbox_);

    // Version 5 lets a broker say what it lacks. No session outlasts its connection.
    const auto describeBroker = [&](MqttMessageBuilders::ConnAckPropertiesBuilder& properties) {
      properties.maximumQos(1).retainAvailable(true).maximumPacketSize(kMaxPacketBytes).sessionExpiryInterval(0);
      properties.subscriptionIdentifiersAvailable(false).sharedSubscriptionAvailable(false);
      if (isAnonymous) properties.assignedClientId(clientId_);
    };
    answer(ctx,
           MqttMessageBuilders::connAck().returnCode(Code::kConnectionAccepted).properties(describeBroker).build());
  }

  static Code verdictOn(const MqttConnectMessage& connect, bool isVersion5) {
    const MqttConnectVariableHeader& header = connect.variableHeader();
    const MqttProperties& properties = header.properties();
    if (!isVersion5 && !header.isCleanSession() && connect.payload().clientIdentifier().empty())
      return Code::kConnectionRefusedIdentifierRejected;
    if (header.isWillFlag() && !isTopic(*connect.payload().willTopic()))
      return Code::kConnectionRefusedTopicNameInvalid;
    if (isVersion5 && header.willQos() > 1) return Code::kConnectionRefusedQosNotSupported;
    if (properties.getProperty(P::kAuthenticationMethod)) return Code::kConnectionRefusedBadAuthenticationMethod;
    if (numberIn(properties, P::kReceiveMaximum, 1) == 0 || numberIn(properties, P::kMaximumPacketSize, 1) == 0)
      return Code::kConnectionRefusedProtocolError;
    return Code::kConnectionAccepted;
  }

  void onPublish(ChannelHandlerContext& ctx, const MqttPublishMessage& msg) {
    const MqttPublishVariableHeader& header = msg.variableHeader();
    const MqttQoS qos = msg.fixedHeader().qosLevel();
    if (qos == MqttQoS::kExactlyOnce) return end(ctx, Reason::kQosNotSupported);
    if (header.properties().getProperty(P::kTopicAlias)) return end(ctx, Reason::kTopicAliasInvalid);
    if (!isTopic(header.topicName())) return end(ctx, Reason::kTopicNameInvalid);
    if (!publish(header.topicName(), msg.payload().readableView(), qos, msg.fixedHeader().isRetain(),
                 header.properties()))
      return end(ctx, Reason::kQuotaExceeded);
    if (qos == MqttQoS::kAtLeastOnce) answer(ctx, MqttMessageBuilders::pubAck().packetId(header.packetId()).build());
  }

  bool publish(std::string_view topic, std::string_view payload, MqttQoS qos, bool retain,
               const MqttProperties& properties) {
    const auto publication = make<Publication>();
    publication->topic = topic;
    publication->payload = Unpooled::copiedBuffer(payload);  // A slice would keep all that was read with it.
    publication->qos = qos;
    publication->retain = retain;
    for (const int32_t id : {P::kPayloadFormatIndicator, P::kPublicationExpiryInterval, P::kContentType,
                             P::kResponseTopic, P::kCorrelationData, P::kUserProperty}) {
      if (auto property = properties.getProperty(id)) publication->properties.add(std::move(property));
    }
    if (const int64_t seconds = numberIn(properties, P::kPublicationExpiryInterval, 0); seconds > 0)
      publication->expiry = Clock::now() + std::chrono::seconds(seconds);
    return broker_.publish(publication, *outbox_);
  }

  void onSubscribe(ChannelHandlerContext& ctx, const MqttSubscribeMessage& msg) {
    const std::vector<MqttTopicSubscription>& wanted = msg.payload().topicSubscriptions();
    if (wanted.empty()) return end(ctx, Reason::kProtocolError);
    if (wanted.size() > kMaxSubscriptions) return end(ctx, Reason::kQuotaExceeded);
    if (msg.variableHeader().properties().getProperty(P::kSubscriptionIdentifier))
      return end(ctx, Reason::kSubscriptionIdentifiersNotSupported);
    std::vector<MqttReasonCodes::SubAck> codes(wanted.size());
    std::ranges::transform(wanted, codes.begin(), [this](const auto& each) { return subscribe(each); });
    answer(ctx, make<MqttSubAckMessage>(MqttFixedHeader(MqttMessageType::kSuback),
                                        msg.variableHeader().withEmptyProperties(), MqttSubAckPayload(codes)));
  }

  MqttReasonCodes::SubAck subscribe(const MqttTopicSubscription& wanted) {
    using enum MqttReasonCodes::SubAck;
    const std::string& filter = wanted.topicFilter();
    if (!isFilter(filter)) return kTopicFilterInvalid;
    if (filter.starts_with("$share/")) return kSharedSubscriptionsNotSupported;
    if (filters_.size() == kMaxSubscriptions && !filters_.contains(filter)) return kQuotaExceeded;
    filters_.insert(filter);
    broker_.subscribe(*outbox_, filter, wanted.option());
    return wanted.qualityOfService() == MqttQoS::kAtMostOnce ? kGrantedQos0 : kGrantedQos1;
  }

  void onUnsubscribe(ChannelHandlerContext& ctx, const MqttUnsubscribeMessage& msg) {
    using enum MqttReasonCodes::UnsubAck;
    if (msg.payload().topics().empty()) return end(ctx, Reason::kProtocolError);
    MqttMessageBuilders::UnsubAckBuilder reply;
    for (const std::string& filter : msg.payload().topics()) {
      broker_.unsubscribe(*outbox_, filter);
      reply.addReasonCode(filters_.erase(filter) > 0 ? kSuccess : kNoSubscriptionExisted);
    }
    answer(ctx, reply.packetId(msg.variableHeader().messageId()).build());
  }

  // Reading goes on while the channel is unwritable, since a slow subscriber's acknowledgements and pings must still be
  // seen. The channel's limit on queued writes deals with a peer that only asks.
  static void answer(ChannelHandlerContext& ctx, Message reply) {
    ctx.write(std::move(reply));
    if (!ctx.channel().isWritable()) ctx.flush();
  }

  // The earlier versions have no word for what version 5 added, so they only close.
  void refuse(ChannelHandlerContext& ctx, Code code) {
    const bool canTell = isVersion5(ctx) == (code >= Code::kConnectionRefusedUnspecifiedError);
    closeAfter(ctx,
               canTell ? MqttMessageBuilders::connAck().returnCode(code).build() : Message(Unpooled::emptyBuffer()));
  }

  void end(ChannelHandlerContext& ctx, Reason reason) {
    const bool canTell = isConnected() && isVersion5(ctx);
    closeAfter(
        ctx, canTell ? MqttMessageBuilders::disconnect().reasonCode(reason).build() : Message(Unpooled::emptyBuffer()));
  }

  // It closes gracefully, because the peer may still be sending. A peer that does not read gets a second for that.
  void closeAfter(ChannelHandlerContext& ctx, Message last) {
    if (ended_) return;
    leave();
    const Ref<Channel> channel = ctx.channel();
    const auto timer = ctx.executor().schedule([channel] { channel->close(); }, 1s);
    ctx.writeAndFlush(std::move(last)).addListener([timer](const ChannelFuture& written) {
      timer.cancel();
      closeGracefully(written.channel());
    });
  }

  void leave() {
    if (std::exchange(ended_, true) || !isConnected()) return;
    for (const std::string& filter : filters_) broker_.unsubscribe(*outbox_, filter);
    broker_.leave(clientId_, *outbox_);
    outbox_->stop();
    if (!will_) return;
    const MqttConnectVariableHeader& header = will_->variableHeader();
    const MqttConnectPayload& payload = will_->payload();
    publish(*payload.willTopic(), *payload.willMessageInBytes(), mqttValueOf<MqttQoS>(std::min(header.willQos(), 1)),
            header.isWillRetain(), payload.willProperties());
  }

  Broker& broker_;
  const int64_t backlogBytes_;
  Ref<Outbox> outbox_;  // Null until the CONNECT has been accepted.
  std::string clientId_;
  std::set<std::string> filters_;
  Ref<const MqttConnectMessage> will_;  // The CONNECT, for as long as its will stands.
  bool ended_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "A broker for MQTT 3.1, 3.1.1 and 5, at QoS 0 and 1.", [] {
    const int64_t backlogBytes = int64_t{absl::GetFlag(FLAGS_backlog_mib)} << 20;
    if (backlogBytes <= 0) throw IllegalArgumentException("--backlog_mib must be 1 or more");
    Broker broker;
    example::Transport transport;
    ServerBootstrap b = transport.server();
    b.childOption(ChannelOption::kMaxPendingWriteBytes, 16 << 20).childHandler([&](SocketChannel& ch) {
      // The timer comes after the decoder, so that only whole packets restart it. At first it waits for the CONNECT.
      ch.pipeline()
          .addLast(make<MqttDecoder>(kMaxPacketBytes), MqttEncoder::instance())
          .addLast("idle", make<IdleStateHandler>(10s, Duration(), Duration()))
          .addLast(make<SessionHandler>(broker, backlogBytes));
    });
    return transport.serve(b);
  });
}
