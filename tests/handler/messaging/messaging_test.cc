// What tests/conformance cannot show of MQTT, Redis, STOMP and JSON: version 5, the builders, values and settings.
#include <map>
#include <random>
#include <thread>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/buffer/pooled_byte_buf_allocator.h"
#include "netty_cpp/handler/codec/json/json_object_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_encoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_message_builders.h"
#include "netty_cpp/handler/codec/redis/redis_aggregators.h"
#include "netty_cpp/handler/codec/redis/redis_decoder.h"
#include "netty_cpp/handler/codec/redis/redis_encoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_aggregator.h"
#include "netty_cpp/handler/codec/stomp/stomp_subframe_decoder.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Build = MqttMessageBuilders;
using P = MqttProperties;

std::string encoded(EmbeddedChannel& channel, Message msg) {
  channel.writeOutbound(std::move(msg));
  std::string bytes;
  while (const auto part = channel.readOutbound<ByteBuf>()) bytes += part->readableView();
  return bytes;
}

std::string errorOnReading(EmbeddedChannel& channel, const std::string& bytes) {
  return thrownBy([&] { channel.writeInbound(Unpooled::copiedBuffer(bytes)); });
}

class MqttChannel : public EmbeddedChannel {
 public:
  explicit MqttChannel(MqttVersion version) : EmbeddedChannel(make<MqttDecoder>(INT32_MAX), MqttEncoder::instance()) {
    setMqttVersion(channel(), version);
  }

  Ref<MqttMessage> decoded(const std::string& bytes) {
    writeInbound(Unpooled::copiedBuffer(bytes));
    return readInbound<MqttMessage>();
  }
};

TEST(MqttTest, BuildersGiveEachVersionsBytes) {
  const P user = P().add(make<P::UserProperty>("k", "v"));
  const std::string properties = "\7\x26\0\1k\0\1v"s;
  const MqttSubscriptionOption all(MqttQoS::kExactlyOnce, true, true,
                                   MqttSubscriptionOption::RetainedHandlingPolicy::kDontSendAtSubscribe);
  const auto describe = [](Build::ConnAckPropertiesBuilder& p) { p.sessionExpiryInterval(-1).retainAvailable(true); };
  const struct {
    Ref<MqttMessage> msg;
    std::string version4, version5;
  } cases[] = {
      {Build::connAck().returnCode({}).sessionPresent(true).properties(describe).build(), "\x20\2\1\0"s,
       "\x20\x0d\1\0\x0a\x25\1\x22\0\0\x11\xff\xff\xff\xff"s},
      {Build::publish()
           .topicName("t")
           .qos(MqttQoS::kAtLeastOnce)
           .messageId(258)
           .retained(true)
           .properties(user)
           .build(),
       "\x33\5\0\1t\1\2"s, "\x33\x0d\0\1t\1\2"s + properties},
      {Build::pubAck().packetId(1).build(), "\x40\2\0\1"s, "\x40\2\0\1"s},
      {Build::pubAck().packetId(1).properties(user).build(), "\x40\2\0\1"s, "\x40\x0b\0\1\0"s + properties},
      {Build::subscribe().messageId(1).addSubscription("#", all).build(), "\x82\6\0\1\0\1#\2"s,
       "\x82\7\0\1\0\0\1#\x2e"s},
      {make<MqttSubAckMessage>(MqttFixedHeader(MqttMessageType::kSuback), MqttMessageIdVariableHeader::from(1),
                               MqttSubAckPayload(std::vector{1, 0x97})),
       "\x90\4\0\1\1\x80"s, "\x90\5\0\1\0\1\x97"s},
      {Build::subAck().packetId(1).addGrantedQos(MqttQoS::kFailure).build(), "\x90\3\0\1\x80"s, "\x90\4\0\1\0\x80"s},
      {Build::unsubscribe().messageId(1).addTopicFilter("t").build(), "\xa2\5\0\1\0\1t"s, "\xa2\6\0\1\0\0\1t"s},
      {Build::unsubAck().packetId(1).addReasonCode(0x11).build(), "\xb0\2\0\1"s, "\xb0\4\0\1\0\x11"s},
      {Build::disconnect().reasonCode(MqttReasonCodes::Disconnect::kServerMoved).build(), "\xe0\0"s, "\xe0\2\x9d\0"s},
      {MqttMessage::disconnect(), "\xe0\0"s, "\xe0\0"s},
      // Its flags are wrong for its type.
      {make<MqttMessage>(MqttFixedHeader(MqttMessageType::kPubrel, true, MqttQoS::kAtMostOnce, true, 9),
                         MqttPubReplyMessageVariableHeader(1, 0x92)),
       "\x62\2\0\1"s, "\x62\4\0\1\x92\0"s},
  };
  MqttChannel version4(MqttVersion::kMqtt311), version5(MqttVersion::kMqtt5);
  for (const auto& each : cases) {
    SCOPED_TRACE(each.msg->toString());
    EXPECT_EQ(encoded(version4, each.msg), each.version4);
    EXPECT_EQ(encoded(version5, each.msg), each.version5);
    EXPECT_EQ(encoded(version5, version5.decoded(each.version5)), each.version5);
  }
  EXPECT_EQ(encoded(version5, Build::auth().reasonCode(0x18).build()), "\xf0\2\x18\0"s);
}

TEST(MqttTest, TheConnectThatIsWrittenSetsTheDecodersVersion) {
  MqttChannel client(MqttVersion::kMqtt311);
  EXPECT_TRUE(client.decoded("\xd0\0"s)->decoderResult().isSuccess());
  const auto connect = Build::connect().protocolVersion(MqttVersion::kMqtt5).password("secret").build();
  EXPECT_EQ(encoded(client, connect), "\x10\x15\0\4MQTT\5\x40\0\0\0\0\0\0\6secret"s);
  EXPECT_THAT(connect->toString(), testing::Not(HasSubstr("secret")));
  EXPECT_EQ(client.decoded("\x20\5\0\0\2\x24\1"s).cast<MqttConnAckMessage>().variableHeader().properties().toString(),
            "[IntegerProperty(36, 1)]");
  // This is how a server of version 3 refuses.
  EXPECT_EQ(client.decoded("\x20\2\0\1"s).cast<MqttConnAckMessage>().variableHeader().connectReturnCode(),
            MqttConnectReturnCode::kConnectionRefusedUnacceptableProtocolVersion);
}

TEST(MqttTest, LengthsTakeOneToFourBytes) {
  MqttChannel channel(MqttVersion::kMqtt311);
  const std::pair<int32_t, std::string> cases[] = {{127, "\x7f"},
                                                   {128, "\x80\1"},
                                                   {16'383, "\xff\x7f"},
                                                   {16'384, "\x80\x80\1"},
                                                   {2'097'151, "\xff\xff\x7f"},
                                                   {2'097'152, "\x80\x80\x80\1"}};
  for (const auto& [length, digits] : cases) {
    const std::string payload(length - 3, 'x'), bytes = ("0" + digits).append("\0\1t"s).append(payload);
    const auto publish = Build::publish().topicName("t").payload(Unpooled::copiedBuffer(payload)).build();
    EXPECT_TRUE(encoded(channel, publish) == bytes) << length;
    EXPECT_TRUE(channel.decoded(bytes).cast<MqttPublishMessage>().payload() == publish->payload()) << length;
  }
}

TEST(MqttTest, EachByteOfATopicIsChecked) {
  for (const int size : {1, 7, 8, 9, 15, 16, 17, 32, 37}) {
    for (int at = 0; at < size; ++at) {
      for (const char byte : "+#\x80\xff*\"\1\x7f\0"s) {
        std::string bytes =
            std::string{0x30, static_cast<char>(size + 2), 0, static_cast<char>(size)}.append(size, 'a');
        bytes[4 + at] = byte;
        const bool isAllowed = std::string_view("*\"\1\x7f").find(byte) != std::string_view::npos;
        EXPECT_EQ(MqttChannel(MqttVersion::kMqtt311).decoded(bytes)->decoderResult().isSuccess(), isAllowed)
            << size << " " << at << " " << int{byte};
      }
    }
  }
}

// The decoder fills a dropped PUBLISH again, whatever a handler has done with it or with its parts.
TEST(MqttTest, EachPublishOfAReadIsItsOwnAndWhatIsKeptNeverChanges) {
  struct Keeper final : ChannelInboundHandlerAdapter {
    static std::string describe(const MqttPublishMessage& publish) {
      return fmt::format("{} {} {}", publish.fixedHeader().isRetain(), publish.variableHeader(),
                         publish.payload().readableView());
    }
    void channelRead(ChannelHandlerContext&, Message msg) override {
      auto& publish = msg.cast<MqttPublishMessage>();
      const size_t index = seen.size();
      seen.push_back(describe(publish));
      EXPECT_EQ(publish.refCnt(), 1);
      EXPECT_EQ(publish.payload().capacity(), publish.payload().readableBytes());
      EXPECT_FALSE(publish.payload().isReadOnly());
      switch (random() % 8) {
        case 0:
          return void(messages.emplace(index, publish));
        case 1:
          return void(messages.emplace(index, publish.duplicate().as<MqttPublishMessage>()));
        case 2:
          return void(payloads.emplace(index, std::move(publish.payload())));
        case 3:
          return void(publish.payload() = Unpooled::copiedBuffer("other").asReadOnly());
        case 4:
          return void(publish.payload().skipBytes(publish.payload().readableBytes()));
        case 5:
          return std::thread([dropped = std::move(msg)] {}).join();
        default:
          return;
      }
    }
    std::mt19937 random{3};
    std::vector<std::string> seen;
    std::map<size_t, Ref<MqttPublishMessage>> messages;
    std::map<size_t, ByteBuf> payloads;
  };

  for (const MqttVersion version : {MqttVersion::kMqtt311, MqttVersion::kMqtt5}) {
    MqttChannel channel(version);
    const auto keeper = make<Keeper>();
    channel.pipeline().addLast(keeper);
    std::mt19937 random(5);
    std::vector<std::string> sent, payloads;
    PooledByteBufAllocator alloc;
    ByteBuf input = alloc.buffer();
    for (int32_t id = 1; id <= 400; ++id) {
      const bool hasProperties = version == MqttVersion::kMqtt5 && random() % 2 == 0;
      const bool hasId = random() % 2 == 0;
      payloads.push_back(std::string(random() % 20, 'p') + std::to_string(id));
      const auto publish = make<MqttPublishMessage>(
          MqttFixedHeader(MqttMessageType::kPublish, false, hasId ? MqttQoS::kAtLeastOnce : MqttQoS::kAtMostOnce,
                          random() % 2 == 0, 0),
          MqttPublishVariableHeader(std::string(random() % 40, static_cast<char>('a' + id % 26)), hasId ? id : -1,
                                    hasProperties ? P().add(make<P::UserProperty>("k", std::to_string(id))) : P()),
          Unpooled::copiedBuffer(payloads.back()));
      sent.push_back(Keeper::describe(*publish));
      input.writeBytes(encoded(channel, publish));
    }
    channel.writeInbound(std::move(input));

    EXPECT_EQ(keeper->seen, sent);
    EXPECT_GT(keeper->messages.size(), 50);
    for (const auto& [index, publish] : keeper->messages) EXPECT_EQ(Keeper::describe(*publish), sent[index]);
    for (const auto& [index, payload] : keeper->payloads) EXPECT_EQ(payload.readableView(), payloads[index]);
    keeper->messages.clear();
    keeper->payloads.clear();
    EXPECT_EQ(alloc.metric().liveBuffers, 0);
  }
}

TEST(MqttTest, MalformedVersion5NamesItsFault) {
  const std::string cases[][2] = {
      {"\xe0\4\0\2\x7f\0"s, "127 is not the identifier of a property"},
      {"\xe0\6\0\4\1\1\1\0"s, "property 1 is repeated"},
      {"\xe0\5\0\2\x21\0\1"s, "runs past the length"},
      {"\xe0\2\0\1"s, "runs past the length"},
      {"\xe0\3\0\0\0"s, "1 bytes too many"},
      {"\xe0\7\0\5\x1f\0\2\xc0\x80"s, "not UTF-8"},
      {"\x82\7\0\1\0\0\1#\x30"s, "retain handling must be 0 to 2"},
      {"\x90\4\0\1\0\3"s, "3 is no netty::MqttReasonCodes::SubAck"},
      {"\x6a\2\0\1"s, "the flags of a PUBREL must be 2, not 10"},
  };
  for (const auto& [bytes, fault] : cases)
    EXPECT_THAT(MqttChannel(MqttVersion::kMqtt5).decoded(bytes)->decoderResult().toString(), HasSubstr(fault));
  EXPECT_TRUE(MqttChannel(MqttVersion::kMqtt31).decoded("\x6a\2\0\1"s)->fixedHeader().isDup());
  const Ref<MqttMessage> auth = MqttChannel(MqttVersion::kMqtt311).decoded("\xf0\0"s);
  EXPECT_FALSE(auth->hasFixedHeader());
  EXPECT_THROW(auth->fixedHeader(), NullPointerException);
}

TEST(MqttTest, WhatAPacketCannotHoldFailsItsWrite) {
  const std::pair<Ref<MqttMessage>, std::string> cases[] = {
      {Build::publish().topicName(std::string(65'536, 't')).build(), "limit of 65535"},
      {Build::publish().topicName("\xff").build(), "not UTF-8"},
      {Build::publish().qos(MqttQoS::kAtLeastOnce).build(), "identifier must be 1 to 65535"},
      {Build::publish().qos(MqttQoS::kFailure).build(), "QoS must be 0 to 2"},
      {Build::connect().protocolVersion(MqttVersion::kMqtt5).keepAlive(65'536).build(), "must be 0 to 65535"},
      {Build::auth().build(), "AUTH needs MQTT 5"},
      {make<MqttMessage>(MqttFixedHeader(MqttMessageType::kPublish)), "ClassCastException"},
      {MqttMessageFactory::newInvalidMessage(DecoderException("bad")), "malformed"},
  };
  MqttChannel channel(MqttVersion::kMqtt311);
  for (const auto& each : cases) EXPECT_THAT(thrownBy([&] { encoded(channel, each.first); }), HasSubstr(each.second));
  EXPECT_FALSE(channel.finish());
}

TEST(MqttTest, PropertiesReplaceOrRepeat) {
  P properties;
  properties.add(make<P::UserProperty>("k", "1\n"))
      .add(make<P::IntegerProperty>(P::kSubscriptionIdentifier, 128))
      .add(make<P::IntegerProperty>(P::kTopicAlias, 1))
      .add(make<P::UserProperties>(std::vector<P::StringPair>{{"k", "2"}}))
      .add(make<P::IntegerProperty>(P::kSubscriptionIdentifier, 5))
      .add(make<P::IntegerProperty>(P::kTopicAlias, 2));
  EXPECT_EQ(properties.getProperty(P::kTopicAlias).cast<P::IntegerProperty>().value(), 2);
  EXPECT_EQ(properties.getProperty(P::kSubscriptionIdentifier).cast<P::IntegerProperty>().value(), 128);
  EXPECT_EQ(properties.getProperty(P::kUserProperty)->toString(), R"(UserProperties(k->1\n, k->2))");
  EXPECT_FALSE(properties.getProperty(P::kContentType));
  EXPECT_EQ(properties.getProperties(P::kUserProperty).size(), 2u);
  EXPECT_EQ(properties.listAll().size(), 4u);
  EXPECT_EQ(properties.encodedSize(), 3 + 8 + 3 + 7 + 2);
  EXPECT_THROW(make<P::IntegerProperty>(P::kTopicAlias, 65'536), IllegalArgumentException);
  EXPECT_THROW(make<P::IntegerProperty>(P::kContentType, 1), IllegalArgumentException);
  EXPECT_THROW(make<P::StringProperty>(P::kCorrelationData, ""), IllegalArgumentException);
  EXPECT_EQ(mqttValueOf<MqttReasonCodes::Disconnect>(-94),
            MqttReasonCodes::Disconnect::kWildcardSubscriptionsNotSupported);
  EXPECT_THROW(mqttValueOf<MqttQoS>(257), IllegalArgumentException);
}

TEST(RedisTest, LimitsCoverAllOfAnArrayAndNothingFollowsARefusal) {
  const std::string atTheLimits = "*2\r\n$3\r\nabc\r\n*2\r\n+de\r\n:1\r\n";
  const std::string cases[][2] = {{"*2\r\n*3\r\n", "limit of 4 elements"},
                                  {"*1\r\n*1\r\n*1\r\n", "limit of 2"},
                                  {"*3\r\n$3\r\nabc\r\n+def\r\n", "limit of 5 bytes"},
                                  {"*1\r\n$4\r\nabcd\r\n", "limit of 3"}};
  for (const auto& [input, fault] : cases) {
    EmbeddedChannel channel(make<RedisDecoder>(), make<RedisBulkStringAggregator>(3),
                            make<RedisArrayAggregator>(4, 2, 5));
    EXPECT_EQ(errorOnReading(channel, atTheLimits + atTheLimits), "nothing");
    EXPECT_THAT(errorOnReading(channel, input), HasSubstr(fault));
    EXPECT_EQ(errorOnReading(channel, ":1\r\n:2\r\n:3\r\n"), "nothing");
    EXPECT_EQ(channel.inboundMessages().size(), 2u);
  }
}

TEST(RedisTest, AnOpenArrayDoesNotKeepTheBuffersThatWereRead) {
  EmbeddedChannel channel(make<RedisDecoder>(), make<RedisBulkStringAggregator>(), make<RedisArrayAggregator>());
  const ByteBuf input = Unpooled::copiedBuffer("*3\r\n$1\r\na\r\n$300\r\n" + std::string(300, 'b') + "\r\n");
  channel.writeInbound(input.duplicate());
  EXPECT_EQ(input.refCnt(), 1);
  channel.writeInbound(Unpooled::copiedBuffer("$1\r\nc\r\n"));
  std::string text;
  const auto array = channel.readInbound<ArrayRedisMessage>();
  for (const auto& child : array->children()) text += child.cast<FullBulkStringRedisMessage>().content().readableView();
  EXPECT_EQ(text, "a" + std::string(300, 'b') + "c");
}

TEST(RedisTest, AFailedWriteSendsNoPartOfItsArray) {
  EmbeddedChannel channel(make<RedisEncoder>());
  const auto longString = make<FullBulkStringRedisMessage>(Unpooled::copiedBuffer(std::string(2000, 'x')));
  const std::vector<Ref<RedisMessage>> children = {longString, make<ErrorRedisMessage>("a\nb")};
  EXPECT_THROW(encoded(channel, make<ArrayRedisMessage>(children)), EncoderException);
  EXPECT_THROW(encoded(channel, make<InlineCommandRedisMessage>("*1")), EncoderException);
  EXPECT_EQ(encoded(channel, longString), "$2000\r\n" + std::string(2000, 'x') + "\r\n");
  EXPECT_EQ(encoded(channel, FullBulkStringRedisMessage::nullInstance()->duplicate()), "$-1\r\n");
}

TEST(StompTest, HeadersKeepTheirOrderAndTheFirstValueCounts) {
  StompHeaders headers;
  headers.add("a", "1").add("b", "Two").addLong("a", int64_t{1} << 40).add(StompHeaders::kPasscode, "secret");
  EXPECT_EQ(headers.getInt("a"), 1);
  EXPECT_EQ(headers.getInt("b", -1), -1);
  EXPECT_EQ(headers.get("A"), std::nullopt);
  EXPECT_THAT(headers.getAll("a"), ElementsAre("1", "1099511627776"));
  EXPECT_THAT(headers.names(), ElementsAre("a", "b", "passcode"));
  EXPECT_TRUE(headers.contains("b", "two", true));
  EXPECT_FALSE(headers.contains("b", "two"));
  headers.set(headers.begin()->name, headers.begin()->value).setAll(StompHeaders().add("b", "\n").add("b", "3"));
  EXPECT_EQ(headers.toString(), R"([passcode: ****, a: 1, b: \n, b: 3])");
  EXPECT_EQ(headers.getAndRemove("b"), "\n");
  EXPECT_FALSE(headers.remove("b"));
}

TEST(StompTest, TheAggregatorReportsWhatItCannotDeliver) {
  EmbeddedChannel skipping(make<StompSubframeDecoder>(), make<StompSubframeAggregator>(2));
  EXPECT_THAT(errorOnReading(skipping, "SEND\ncontent-length:3\n\n"), HasSubstr("limit of 2 bytes"));
  EXPECT_THAT(errorOnReading(skipping, "abcd"), HasSubstr("does not end where"));
  EXPECT_FALSE(skipping.finish());
  EmbeddedChannel cut(make<StompSubframeDecoder>(), make<StompSubframeAggregator>(2));
  EXPECT_EQ(errorOnReading(cut, "SEND\n\na"), "nothing");
  EXPECT_THROW(cut.finish(), PrematureChannelClosureException);
}

TEST(JsonTest, ASubclassMayDropValues) {
  class OnlyObjects : public JsonObjectDecoder {
    ByteBuf extractObject(ChannelHandlerContext&, ByteBuf& buffer, int32_t index, int32_t length) override {
      return buffer.getByte(index) == '{' ? buffer.copy(index, length) : ByteBuf();
    }
  };
  EmbeddedChannel channel(make<OnlyObjects>());
  channel.writeInbound(Unpooled::copiedBuffer("[1] {} [2]"));
  EXPECT_EQ(channel.inboundMessages().size(), 1u);
  EXPECT_EQ(channel.readInbound<ByteBuf>(), Unpooled::copiedBuffer("{}"));
}

}  // namespace
}  // namespace netty::test
