// Our end of mqtt_test.py, redis_test.py and stomp_test.py.
//   --role=mqtt    goes through every kind of packet with the broker at --port, and prints each that it gets
//   --role=redis   sends each line of standard input to the server at --port, and prints the replies
//   --role=stomp   serves, and sends each frame back; so does --role=stomp_websocket, at /stomp
#include <iostream>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/strings/str_split.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_encoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_message_builders.h"
#include "netty_cpp/handler/codec/redis/redis_aggregators.h"
#include "netty_cpp/handler/codec/redis/redis_decoder.h"
#include "netty_cpp/handler/codec/redis/redis_encoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_aggregator.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_decoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_encoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frames.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_handler.h"

ABSL_FLAG(std::string, role, "", "mqtt, redis, stomp or stomp_websocket");
ABSL_FLAG(int32_t, level, 4, "MQTT's protocol level");

using namespace netty;

namespace {

class Reporting : public ChannelInboundHandlerAdapter {
 public:
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (!cause.is<IOException>()) fmt::print(stderr, "{}\n", cause);
    ctx.close();
  }
};

// Subscribes, publishes to itself at QoS 2, unsubscribes, pings, and leaves. Version 5 leaves with its will.
class MqttTour final : public Reporting {
  using Build = MqttMessageBuilders;
  using P = MqttProperties;
  using Type = MqttMessageType;

 public:
  void channelActive(ChannelHandlerContext& ctx) override {
    const auto version = static_cast<MqttVersion>(absl::GetFlag(FLAGS_level));
    Build::ConnectBuilder connect;
    connect.protocolVersion(version).clientId("ours").cleanSession(true).keepAlive(60).username("user").password("pw");
    connect.willFlag(true).willTopic("will").willMessage("gone").willRetain(true).willProperties(text(P::kContentType));
    ctx.writeAndFlush(connect.properties(number(P::kReceiveMaximum)).build());
  }

  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    const auto& packet = msg.cast<MqttMessage>();
    if (packet.decoderResult().isFailure()) packet.decoderResult().cause().rethrow();
    const Type type = packet.fixedHeader().messageType();
    const auto* publish = packet.as<MqttPublishMessage>();
    std::cout << nameOf(type) << " " << packet.variableHeader().toString() << " "
              << (publish != nullptr ? std::string(publish->payload().readableView()) : packet.payload().toString())
              << "\n";
    if (type == Type::kConnack) {
      const MqttSubscriptionOption asPublished(MqttQoS::kExactlyOnce, false, true, {});
      Build::SubscribeBuilder subscribe;
      subscribe.addSubscription("tour/+", asPublished).addSubscription(MqttQoS::kAtMostOnce, "other");
      ctx.write(subscribe.messageId(1).properties(number(P::kSubscriptionIdentifier)).build());
    } else if (type == Type::kSuback) {
      MqttProperties properties = text(P::kResponseTopic);
      properties.add(make<P::IntegerProperty>(P::kPayloadFormatIndicator, 1))
          .add(make<P::BinaryProperty>(P::kCorrelationData, std::string("\0\1\2", 3)))
          .add(make<P::UserProperty>("k", "1"))
          .add(make<P::UserProperty>("k", "2"));
      Build::PublishBuilder builder;
      builder.topicName("tour/é").qos(MqttQoS::kExactlyOnce).messageId(2).properties(properties);
      ctx.write(builder.payload(Unpooled::copiedBuffer(std::string(20'000, 'x'))).build());
    } else if (publish != nullptr) {
      ctx.write(reply(Type::kPubrec, publish->variableHeader().packetId()));
    } else if (type == Type::kPubrec || type == Type::kPubrel) {
      const int32_t id = packet.variableHeader().cast<MqttMessageIdVariableHeader>().messageId();
      ctx.write(reply(type == Type::kPubrec ? Type::kPubrel : Type::kPubcomp, id));
      if (type == Type::kPubrel)
        ctx.write(Build::unsubscribe().messageId(3).addTopicFilter("other").addTopicFilter("none").build());
    } else if (type == Type::kUnsuback) {
      ctx.write(Build::publish().topicName("other").qos(MqttQoS::kAtLeastOnce).messageId(4).build());
    } else if (type == Type::kPuback) {
      ctx.write(MqttMessage::pingReq());
    } else if (type == Type::kPingresp) {
      ctx.write(Build::disconnect().reasonCode(MqttReasonCodes::Disconnect::kDisconnectWithWillMessage).build());
    }
    ctx.flush();
  }

 private:
  static MqttProperties number(int32_t id) { return P().add(make<P::IntegerProperty>(id, 300)); }
  static MqttProperties text(int32_t id) { return P().add(make<P::StringProperty>(id, "ours")); }
  static Ref<MqttMessage> reply(Type type, int32_t id) {
    return make<MqttMessage>(MqttFixedHeader(type), MqttMessageIdVariableHeader::from(id));
  }
};

class RedisPrinter final : public Reporting {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    std::cout << textOf(msg.cast<RedisMessage>()) << "\n";
  }

 private:
  static std::string textOf(const RedisMessage& msg) {
    if (const auto* bulk = msg.as<FullBulkStringRedisMessage>())
      return bulk->isNull() ? "nil" : fmt::format("'{}'", bulk->content().readableView());
    if (const auto* line = msg.as<AbstractStringRedisMessage>())
      return (msg.is<ErrorRedisMessage>() ? "-" : "+") + line->content();
    if (const auto* integer = msg.as<IntegerRedisMessage>()) return std::to_string(integer->value());
    const auto& array = msg.cast<ArrayRedisMessage>();
    std::string text;
    for (const Ref<RedisMessage>& child : array.children()) text += (text.empty() ? "" : " ") + textOf(*child);
    return array.isNull() ? "no array" : "[" + text + "]";
  }
};

// A line that opens with ! goes as an inline command.
Ref<RedisMessage> redisCommandOf(const std::string& line) {
  if (line.starts_with('!')) return make<InlineCommandRedisMessage>(line.substr(1));
  std::vector<Ref<RedisMessage>> words;
  for (const absl::string_view word : absl::StrSplit(line, ' '))
    words.emplace_back(make<FullBulkStringRedisMessage>(Unpooled::copiedBuffer(std::string(word))));
  return make<ArrayRedisMessage>(std::move(words));
}

class StompEcho final : public Reporting {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    // The extra header shows the peer how its note was decoded.
    auto& frame = msg.cast<StompFrame>();
    frame.headers().addInt("note-bytes", static_cast<int32_t>(frame.headers().get("note", "").size()));
    ctx.writeAndFlush(std::move(msg), ctx.voidPromise());
  }
};

class StompInWebSocketEncoder final : public StompSubframeEncoder {
  Message convertFullFrame(StompFrame& original, ByteBuf encoded) override {
    return make<BinaryWebSocketFrame>(std::move(encoded));
  }
};

class WebSocketUnwrapper final : public Reporting {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    ctx.fireChannelRead(msg.cast<WebSocketFrame>().content().retain());
  }
};

void addHandlers(ChannelPipeline& p, const std::string& role) {
  if (role == "mqtt") {
    p.addLast(make<MqttDecoder>(1 << 20), MqttEncoder::instance(), make<MqttTour>());
  } else if (role == "redis") {
    p.addLast(make<RedisDecoder>(), make<RedisBulkStringAggregator>(), make<RedisArrayAggregator>(),
              make<RedisEncoder>(), make<RedisPrinter>());
  } else {
    if (role == "stomp") {
      p.addLast(make<StompSubframeEncoder>());
    } else {
      p.addLast(make<HttpServerCodec>(), make<WebSocketServerProtocolHandler>("/stomp", "v12.stomp"),
                make<WebSocketUnwrapper>(), make<StompInWebSocketEncoder>());
    }
    p.addLast(make<StompSubframeDecoder>(), make<StompSubframeAggregator>(1 << 20), make<StompEcho>());
  }
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "A client of MQTT or Redis, or a server of STOMP.", [] {
    const std::string role = absl::GetFlag(FLAGS_role);
    const auto initialize = [&role](Channel& ch) { addHandlers(ch.pipeline(), role); };
    example::Transport transport;
    if (role.starts_with("stomp")) return transport.serve(transport.server().childHandler(initialize));
    const Ref<Channel> channel = transport.client().handler(initialize).connect(example::address()).sync().channel();
    for (std::string line; role == "redis" && std::getline(std::cin, line);) channel->write(redisCommandOf(line));
    channel->flush();
    channel->closeFuture().sync();
    return 0;
  });
}
