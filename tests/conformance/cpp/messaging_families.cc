// The families of scenarios/mqtt.txt, redis.txt, stomp.txt and json.txt.
#include "netty_cpp/handler/codec/json/json_object_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_encoder.h"
#include "netty_cpp/handler/codec/redis/redis_aggregators.h"
#include "netty_cpp/handler/codec/redis/redis_decoder.h"
#include "netty_cpp/handler/codec/redis/redis_encoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_aggregator.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_decoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_encoder.h"
#include "netty_cpp/tests/conformance/cpp/embedded_script.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"

namespace netty::conformance {
namespace {

// Adds the step `echo`, which writes the messages that have been read since the last.
class EchoingScript : public EmbeddedScript {
 protected:
  void perform(const Step& step) override {
    if (step[0] != "echo") return EmbeddedScript::perform(step);
    for (Message& msg : std::exchange(read_, {})) write(std::move(msg));
    pipeline().flush();
  }
  void onMessage(const Message& msg) override {
    read_.push_back(msg.retain());
    EmbeddedScript::onMessage(msg);
  }
  void onReadComplete() override {}

  static std::string bytesOf(const ByteBufHolder& holder) { return escapeBytes(holder.content().readableView()); }

 private:
  std::vector<Message> read_;
};

class MqttFamily final : public EchoingScript {
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    if (words[0] == "encoder") return MqttEncoder::instance();
    return words.size() > 1 ? make<MqttDecoder>(words.integer(1)) : make<MqttDecoder>();
  }

  std::string describe(const Message& msg) override {
    const auto* packet = msg.as<MqttMessage>();
    if (packet == nullptr) return EmbeddedScript::describe(msg);
    if (packet->decoderResult().isFailure()) return "failed " + nameOf(packet->decoderResult().cause());
    const MqttFixedHeader& fixed = packet->fixedHeader();
    std::string text =
        fmt::format("{} {} {} {} {} {}", internal::simpleTypeName(msg.type()), nameOf(fixed.messageType()),
                    fixed.isDup(), nameOf(fixed.qosLevel()), fixed.isRetain(), fixed.remainingLength());
    if (const auto* id = packet->variableHeader().as<MqttMessageIdVariableHeader>())
      text += fmt::format(" id={}", id->messageId());
    if (const auto* m = msg.as<MqttConnectMessage>()) {
      const MqttConnectVariableHeader& h = m->variableHeader();
      const MqttConnectPayload& p = m->payload();
      text += fmt::format(" {} {} {} {} {} {} {} {} {} {}", h.name(), h.version(), h.hasUserName(), h.hasPassword(),
                          h.isWillRetain(), h.willQos(), h.isWillFlag(), h.isCleanSession(), h.keepAliveTimeSeconds(),
                          escapeBytes(p.clientIdentifier()));
      for (const auto& part : {p.willTopic(), p.willMessageInBytes(), p.userName(), p.passwordInBytes()})
        text += " " + escapeBytes(part.value_or("null"));
    } else if (const auto* m = msg.as<MqttConnAckMessage>()) {
      text += fmt::format(" {} {}", static_cast<int>(m->variableHeader().connectReturnCode()),
                          m->variableHeader().isSessionPresent());
    } else if (const auto* m = msg.as<MqttPublishMessage>()) {
      text += fmt::format(" {} {} {}", escapeBytes(m->variableHeader().topicName()), m->variableHeader().packetId(),
                          bytesOf(*m));
    } else if (const auto* m = msg.as<MqttSubscribeMessage>()) {
      for (const MqttTopicSubscription& each : m->payload().topicSubscriptions())
        text += fmt::format(" {}={}", escapeBytes(each.topicName()), nameOf(each.qualityOfService()));
    } else if (const auto* m = msg.as<MqttSubAckMessage>()) {
      for (const int32_t level : m->payload().grantedQoSLevels()) text += fmt::format(" {}", level);
    } else if (const auto* m = msg.as<MqttUnsubscribeMessage>()) {
      for (const std::string& topic : m->payload().topics()) text += " " + escapeBytes(topic);
    }
    return text;
  }
};

class RedisFamily final : public EchoingScript {
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    if (words[0] == "encoder") return make<RedisEncoder>();
    if (words[0] == "strings") return make<RedisBulkStringAggregator>();
    if (words[0] == "arrays") return make<RedisArrayAggregator>();
    return words.size() > 1 ? make<RedisDecoder>(words.integer(1), words.flag(2)) : make<RedisDecoder>();
  }

  Message makeMessage(const std::string& word) override {
    if (word.starts_with("simple:")) return make<SimpleStringRedisMessage>(unescapeBytes(word.substr(7)));
    return EmbeddedScript::makeMessage(word);
  }

  std::string describe(const Message& msg) override {
    if (const auto* m = msg.as<AbstractStringRedisMessage>())
      return internal::simpleTypeName(msg.type()) + " " + escapeBytes(m->content());
    if (const auto* m = msg.as<IntegerRedisMessage>()) return fmt::format("integer {}", m->value());
    if (const auto* m = msg.as<ArrayHeaderRedisMessage>()) return fmt::format("array of {}", m->length());
    if (const auto* m = msg.as<BulkStringHeaderRedisMessage>())
      return fmt::format("string of {}", m->bulkStringLength());
    if (const auto* m = msg.as<FullBulkStringRedisMessage>())
      return m->isNull() ? "null string" : "string " + bytesOf(*m);
    if (const auto* m = msg.as<BulkStringRedisContent>())
      return (m->is<LastBulkStringRedisContent>() ? "last " : "piece ") + bytesOf(*m);
    const auto* array = msg.as<ArrayRedisMessage>();
    if (array == nullptr) return EmbeddedScript::describe(msg);
    std::string text = array->isNull() ? "null array" : "array";
    for (const Ref<RedisMessage>& child : array->children()) text += " (" + describe(child) + ")";
    return text;
  }
};

class StompFamily final : public EchoingScript {
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    if (words[0] == "encoder") return make<StompSubframeEncoder>();
    if (words[0] == "aggregator") return make<StompSubframeAggregator>(words.integer(1));
    if (words.size() == 1) return make<StompSubframeDecoder>();
    return make<StompSubframeDecoder>(words.integer(1), words.integer(2), words.flag(3));
  }

  void perform(const Step& step) override {
    if (step[0] != "frame") return EchoingScript::perform(step);
    const auto frame = make<DefaultStompFrame>(stompCommandOf(step[1]), Unpooled::copiedBuffer(unescapeBytes(step[2])));
    for (size_t i = 3; i < step.size(); i += 2)
      frame->headers().add(unescapeBytes(step[i]), unescapeBytes(step[i + 1]));
    write(frame);
    pipeline().flush();
  }

  std::string describe(const Message& msg) override {
    const auto* subframe = msg.as<StompSubframe>();
    if (subframe == nullptr) return EmbeddedScript::describe(msg);
    std::string text;
    if (subframe->decoderResult().isFailure()) text += "failed " + nameOf(subframe->decoderResult().cause()) + " ";
    if (const auto* head = msg.as<StompHeadersSubframe>()) {
      text += nameOf(head->command());
      for (const auto& [name, value] : head->headers()) text += " " + escapeBytes(name) + "=" + escapeBytes(value);
    }
    if (const auto* body = msg.as<StompContentSubframe>())
      text += (body->is<LastStompContentSubframe>() ? "(last " : "(piece ") + bytesOf(*body) + ")";
    return text;
  }
};

class JsonFamily final : public EmbeddedScript {
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    return make<JsonObjectDecoder>(words.integer(1), words.flag(2));
  }
};

const bool messagingRegistered = registerFamily<MqttFamily>("mqtt") && registerFamily<RedisFamily>("redis") &&
                                 registerFamily<StompFamily>("stomp") && registerFamily<JsonFamily>("json");

}  // namespace
}  // namespace netty::conformance
