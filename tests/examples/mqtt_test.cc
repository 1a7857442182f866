// The mqtt example's rules and limits, byte for byte. tests/interop/mqtt_test.py tries it with Mosquitto's clients.
#include <csignal>

#include "netty_cpp/tests/examples/process.h"

namespace netty::test {
namespace {

using namespace std::string_literals;

std::string mqttPacket(int first, const std::string& body = "") {
  std::string bytes(1, static_cast<char>(first));
  size_t length = body.size();
  for (; length >= 128; length >>= 7) bytes += static_cast<char>(length | 128);
  return bytes + static_cast<char>(length) + body;
}

std::string mqttText(const std::string& text) {
  return std::string{static_cast<char>(text.size() >> 8), static_cast<char>(text.size())} + text;
}

// All of these are of version 5. A QoS of 1 comes with the identifier 1.
std::string mqttPublish(const std::string& topic, const std::string& payload, int flags = 0) {
  return mqttPacket(0x30 | flags, mqttText(topic) + ((flags & 6) != 0 ? "\0\1\0"s : "\0"s) + payload);
}

std::string mqttDisconnect(char reason) { return mqttPacket(0xE0, {reason, 0}); }

class MqttClient : public RawSocket {
 public:
  // With `will`, that is published to the topic "will".
  MqttClient(const Server& server, const std::string& id, const std::string& properties = "", char keepAlive = 0,
             const std::string& will = "")
      : RawSocket(server.connect()) {
    send(mqttPacket(0x10, mqttText("MQTT") + std::string{5, will.empty() ? '\2' : '\6', 0, keepAlive} +
                              static_cast<char>(properties.size()) + properties + mqttText(id) +
                              (will.empty() ? "" : "\0"s + mqttText("will") + mqttText(will))));
    const std::string head = receive(2);
    EXPECT_EQ(head.at(0) + receive(head.at(1)).substr(0, 2), "\x20\0\0"s);
  }

  // Gives the reason code.
  int subscribe(const std::string& filter, char options = 0) const {
    send(mqttPacket(0x82, "\0\1\0"s + mqttText(filter) + options));
    EXPECT_EQ(receive(5), "\x90\4\0\1\0"s);
    return static_cast<uint8_t>(receive(1).at(0));
  }

  void expect(const std::string& bytes) const { EXPECT_EQ(receive(bytes.size()), bytes); }
  // It pings twice, since a message that is already due may follow the first answer.
  void expectNothingMore() const {
    for (int i = 0; i < 2; ++i) {
      send(mqttPacket(0xC0));
      expect(mqttPacket(0xD0));
    }
  }
};

TEST_P(ExampleTest, MqttMatchesFiltersAsTheSpecificationSays) {
  const Server server("mqtt", GetParam());
  const std::vector<std::string> topics = {"$x/a", "/a", "a", "a/", "a/b", "a/b/c", "ab"};
  const std::pair<std::string, std::vector<int>> cases[] = {
      {"#", {1, 2, 3, 4, 5, 6}}, {"a/#", {2, 3, 4, 5}}, {"a/+", {3, 4}}, {"+", {2, 6}}, {"+/a", {1}},
      {"+/+/#", {1, 3, 4, 5}},   {"$x/#", {0}},         {"a", {2}},      {"a/", {3}},   {"A", {}}};
  const MqttClient publisher(server, "publisher");
  for (const std::string& topic : topics) publisher.send(mqttPublish(topic, "kept", 1));
  publisher.expectNothingMore();
  for (const auto& [filter, matching] : cases) {
    SCOPED_TRACE(filter);
    const MqttClient client(server, "");
    EXPECT_EQ(client.subscribe(filter), 0);
    for (const int i : matching) client.expect(mqttPublish(topics[i], "kept", 1));
    for (const std::string& topic : topics) client.send(mqttPublish(topic, "live"));
    for (const int i : matching) client.expect(mqttPublish(topics[i], "live"));
    client.expectNothingMore();
  }
  for (const std::string filter : {"", "a#", "#/a", "a/+b"}) EXPECT_EQ(publisher.subscribe(filter), 0x8F) << filter;
}

TEST_P(ExampleTest, MqttKeepsToWhatASubscriberCanTake) {
  const Server server("mqtt", GetParam());
  // It takes one unacknowledged message, and packets of 20 bytes.
  const MqttClient client(server, "client", "\x21\0\1\x27\0\0\0\x14"s), publisher(server, "publisher");
  EXPECT_EQ(client.subscribe("t", 2), 1);
  EXPECT_EQ(client.subscribe("#", 4), 0);
  const std::string largest(12, 'x');
  publisher.send(mqttPublish("t", largest + "x", 2) + mqttPublish("t", largest, 2) + mqttPublish("t", "2", 2));
  publisher.expect("\x40\2\0\1\x40\2\0\1\x40\2\0\1"s);
  client.expect(mqttPublish("t", largest, 2));
  client.expectNothingMore();
  client.send("\x40\2\0\1"s);
  client.expect(mqttPacket(0x32, mqttText("t") + "\0\2\0"s + "2"));
  client.send(mqttPacket(0xA2, "\0\7\0"s + mqttText("t") + mqttText("u")) + mqttPublish("t", "not for itself"));
  client.expect("\xB0\5\0\7\0\0\x11"s);
  client.expectNothingMore();
}

TEST_P(ExampleTest, MqttSendsAWillUnlessTheClientSaidGoodbye) {
  Server server("mqtt", GetParam());
  MqttClient watcher(server, "watcher");
  watcher.subscribe("will");
  {
    const MqttClient polite(server, "a", "", 0, "polite"), first(server, "b", "", 0, "replaced");
    polite.send(mqttPacket(0xE0));
    EXPECT_EQ(polite.receiveAll(), "");
    const MqttClient second(server, "b", "", 1, "silent");
    EXPECT_EQ(first.receiveAll(), mqttDisconnect('\x8E'));
    EXPECT_EQ(second.receiveAll(), mqttDisconnect('\x8D'));
  }
  MqttClient(server, "c", "", 0, "gone").reset();
  watcher.expect(mqttPublish("will", "replaced") + mqttPublish("will", "silent") + mqttPublish("will", "gone"));
  server.signal(SIGTERM);
  EXPECT_EQ(watcher.receiveAll(), mqttDisconnect('\x8B'));
  watcher.close();
  EXPECT_EQ(server.wait(), 0);
  EXPECT_EQ(server.errors(), "");
}

TEST_P(ExampleTest, MqttSaysWhyItEndsASession) {
  const Server server("mqtt", GetParam());
  std::string retained;
  for (int i = 0; i < 42; ++i) retained += mqttPublish(std::to_string(i), std::string(200'000, 'x'), 1);
  const std::pair<std::string, char> cases[] = {{"\x30\x81\x80\x10", '\x95'},
                                                {mqttPublish("+", ""), '\x81'},
                                                {mqttPublish("t", "", 4), '\x9B'},
                                                {mqttPublish("", ""), '\x90'},
                                                {mqttPacket(0xD0), '\x82'},
                                                {mqttPublish(std::string(1025, 't'), ""), '\x90'},
                                                {retained, '\x97'}};
  for (const auto& [input, reason] : cases) {
    const MqttClient client(server, "client");
    client.send(input);
    EXPECT_EQ(client.receiveAll(), mqttDisconnect(reason));
  }
  const std::string beforeConnect[][2] = {{mqttPacket(0x10, mqttText("MQTT") + "\6"), "\x20\2\0\1"s},
                                          {mqttPacket(0x10, mqttText("MQTT") + "\4\0\0\0\0\0"s), "\x20\2\0\2"s},
                                          {mqttPacket(0xC0), ""}};
  for (const auto& [input, reply] : beforeConnect) {
    const RawSocket socket = server.connect();
    socket.send(input);
    EXPECT_EQ(socket.receiveAll(), reply);
  }
  const MqttClient greedy(server, "greedy");
  for (int i = 0; i <= 100; ++i) EXPECT_EQ(greedy.subscribe("t/" + std::to_string(i)), i < 100 ? 0 : 0x97);
}

TEST_P(ExampleTest, MqttDropsASlowSubscriberAndServesTheOthers) {
  const Server server("mqtt", GetParam(), {"--threads=2", "--backlog_mib=2"});
  const MqttClient deaf(server, "deaf", "", 0, "deaf"), mute(server, "mute", "\x21\0\1"s), client(server, "client");
  const MqttClient watcher(server, "watcher");
  watcher.subscribe("will");
  deaf.subscribe("t");
  mute.subscribe("t", 1);
  client.subscribe("t");
  const std::string payload = randomBytes(100'000);
  const std::string atQos0 = mqttPublish("t", payload), atQos1 = mqttPublish("t", payload, 2);
  for (int i = 0; i < 500; ++i) {
    watcher.send(atQos1);
    ASSERT_TRUE(client.receive(atQos0.size()) == atQos0) << i;
  }
  EXPECT_TRUE(mute.receiveAll() == atQos1 + mqttDisconnect('\x97'));
  const std::string will = mqttPublish("will", "deaf");
  EXPECT_THAT(watcher.receive(500 * 4 + will.size()), testing::HasSubstr(will));
  server.expectPeakBelowMib(32);
}

}  // namespace
}  // namespace netty::test
