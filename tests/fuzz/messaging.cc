// MQTT, Redis, STOMP and JSON. The first settings are the limits. What is decoded must not depend on how the input is
// cut, and must come back unchanged from the encoder.
#include "netty_cpp/handler/codec/json/json_object_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_encoder.h"
#include "netty_cpp/handler/codec/redis/redis_aggregators.h"
#include "netty_cpp/handler/codec/redis/redis_decoder.h"
#include "netty_cpp/handler/codec/redis/redis_encoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_aggregator.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_decoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_encoder.h"
#include "netty_cpp/tests/fuzz/playback.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

std::string redisText(const RedisMessage& msg) {
  if (const auto* bulk = msg.as<FullBulkStringRedisMessage>())
    return bulk->isNull() ? "null" : "$" + std::string(bulk->content().readableView());
  std::string text = msg.toString();
  if (const auto* array = msg.as<ArrayRedisMessage>()) {
    for (const Ref<RedisMessage>& child : array->children()) text += "(" + redisText(*child) + ")";
  }
  return text;
}

std::string messageText(const Message& msg) {
  if (const auto* redis = msg.as<RedisMessage>()) return redisText(*redis);
  if (const auto* frame = msg.as<StompFrame>()) {
    // How much of a broken frame's body has been passed on depends on the cuts.
    if (frame->decoderResult().isFailure()) return frame->decoderResult().toString();
    std::string text(nameOf(frame->command()));
    for (const auto& [name, value] : frame->headers()) text += fmt::format(" ({})=({})", name, value);
    return text.append(frame->content().readableView());
  }
  if (const auto* publish = msg.as<MqttPublishMessage>())
    return fmt::format("{} {} {}", publish->fixedHeader(), publish->variableHeader(),
                       publish->payload().readableView());
  return msg.is<ByteBuf>() ? std::string(msg.cast<ByteBuf>().readableView()) : msg.toString();
}

Transcript describeMessages(Events& events) {
  Transcript steps;
  for (const Event& event : events) steps.push_back(event.error ? event.error.toString() : messageText(event.message));
  return steps;
}

// After the first error, only the end of the input may raise another.
Transcript describeUntilError(Events& events) {
  Transcript steps = describeMessages(events);
  for (size_t i = 0; i < steps.size(); ++i) {
    if (events[i].error) steps.resize(i + 1);
  }
  for (size_t i = steps.size(); i < events.size(); ++i) require(bool(events[i].error), "no message follows an error");
  return steps;
}

template <class T>
void dropFailure(std::vector<Message>& reads) {
  if (!reads.empty() && reads.back().cast<T>().decoderResult().isFailure()) reads.pop_back();
  for (const Message& msg : reads) require(msg.cast<T>().decoderResult().isSuccess(), "nothing follows a failure");
}

void requireRoundTrip(std::vector<Message> reads, const Setup& encoder, const Setup& decoder) {
  Transcript expected;
  for (const Message& msg : reads) expected.push_back(messageText(msg));
  Events again = play(decoder, {encodeAll(encoder, std::move(reads))});
  requireSameSteps(expected, describeMessages(again), "messages return unchanged");
}

Setup mqttCodec(MqttVersion version, int32_t limit) {
  return [=](ChannelPipeline& pipeline) {
    setMqttVersion(pipeline.channel(), version);
    pipeline.addLast(make<MqttDecoder>(limit), MqttEncoder::instance());
  };
}

Setup redisCodec(int32_t line, int32_t bytes, int32_t elements, int32_t depth) {
  return [=](ChannelPipeline& pipeline) {
    pipeline.addLast(make<RedisDecoder>(line, true), make<RedisBulkStringAggregator>(bytes),
                     make<RedisArrayAggregator>(elements, depth, bytes), make<RedisEncoder>());
  };
}

Setup stompCodec(int32_t line, int32_t chunk, bool validate, int32_t headers, int32_t body) {
  return [=](ChannelPipeline& pipeline) {
    pipeline.addLast(make<StompSubframeDecoder>(line, chunk, validate, headers), make<StompSubframeAggregator>(body),
                     make<StompSubframeEncoder>());
  };
}

constexpr int32_t kNoLimit = 1 << 20;

}  // namespace

void fuzzMqtt(Input input) {
  const MqttVersion version = input.oneOf({MqttVersion::kMqtt311, MqttVersion::kMqtt5, MqttVersion::kMqtt31});
  const Setup limited = mqttCodec(version, input.limit(kNoLimit)), roomy = mqttCodec(version, kNoLimit);
  Events events = playEveryWay(limited, input, describeMessages);
  std::vector<Message> reads = takeReads(events);
  require(reads.size() == events.size(), "faults come as messages");
  dropFailure<MqttMessage>(reads);
  for (const Message& msg : reads) {
    // Before version 5 the encoder refuses a password without a user name, which the decoder leaves to the application.
    const auto* connect = msg.cast<MqttMessage>().variableHeader().as<MqttConnectVariableHeader>();
    if (connect != nullptr && connect->hasPassword() && !connect->hasUserName() && connect->version() < 5) return;
  }
  // The encoder writes the shortest form, and leaves out what the version lacks, so it is the bytes that must be
  // stable.
  const size_t count = reads.size();
  const std::string bytes = encodeAll(roomy, std::move(reads));
  Events again = play(roomy, {bytes});
  reads = takeReads(again);
  require(reads.size() == count, "each packet is read back");
  requireSame(bytes, encodeAll(roomy, std::move(reads)), "packets return unchanged");
}

void fuzzRedis(Input input) {
  const int32_t line = input.limit(kNoLimit), bytes = input.limit(kNoLimit), elements = input.limit(kNoLimit);
  const int32_t depth = input.limit(RedisArrayAggregator::kDefaultMaxDepth);
  Events events = playEveryWay(redisCodec(line, bytes, elements, depth), input, describeUntilError);
  std::vector<Message> reads = takeReads(events);
  // The encoder refuses a line with a CR inside it, which toString() spells with a backslash.
  std::erase_if(reads, [](const Message& msg) { return messageText(msg).find("\\r") != std::string::npos; });
  const Setup roomy = redisCodec(kNoLimit, kNoLimit, kNoLimit, depth);
  requireRoundTrip(std::move(reads), roomy, roomy);
}

void fuzzStomp(Input input) {
  const int32_t line = input.limit(kNoLimit), chunk = input.limit(kNoLimit), headers = input.limit(kNoLimit);
  const int32_t body = input.limit(kNoLimit);
  Events events = playEveryWay(stompCodec(line, chunk, input.flag(), headers, body), input, describeMessages);
  std::vector<Message> reads = takeReads(events);
  dropFailure<StompFrame>(reads);
  // The encoder refuses a CR that it cannot escape.
  std::erase_if(reads, [](const Message& msg) {
    const std::string text = messageText(msg);
    return text.starts_with("CONNECT") && text.find('\r') != text.npos;
  });
  const Setup roomy = stompCodec(kNoLimit, kNoLimit, false, kNoLimit, kNoLimit);
  requireRoundTrip(std::move(reads), roomy, roomy);
}

void fuzzJson(Input input) {
  const int32_t limit = input.limit(kNoLimit);
  Events events = playEveryWay(adding<JsonObjectDecoder>(limit, input.flag()), input, describeMessages);
  size_t position = 0;
  for (const Message& msg : takeReads(events)) {
    const std::string_view value = msg.cast<ByteBuf>().readableView();
    position = input.payload().find(value, position);
    require(std::ssize(value) <= limit && position != value.npos, "values are parts of the input, within the limit");
    position += value.size();
  }
}

}  // namespace netty::fuzz
