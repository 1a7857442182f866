// The redis example, byte for byte. tests/interop/redis_test.py tries it with Redis's own clients.
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <csignal>

#include "absl/strings/str_cat.h"
#include "netty_cpp/tests/examples/process.h"

namespace netty::test {
namespace {

using namespace std::string_literals;

std::string bulkOf(const std::string& bytes) { return absl::StrCat("$", bytes.size(), "\r\n", bytes, "\r\n"); }

std::string commandOf(const std::vector<std::string>& words) {
  std::string command = absl::StrCat("*", words.size(), "\r\n");
  for (const std::string& word : words) command += bulkOf(word);
  return command;
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

// On a connection of its own.
std::string repliesTo(const Server& server, const std::string& input) {
  const RawSocket socket = server.connect();
  socket.send(input);
  socket.shutdownOutput();
  return socket.receiveAll();
}

TEST_P(ExampleTest, RedisAnswersHoweverTheInputIsCut) {
  const Server server("redis", GetParam(), {"--threads=1"});
  const std::string binary = "\0\xFF\r\n$1"s;
  const std::string input = commandOf({"sEt", binary, binary}) + commandOf({"GET", binary}) + "\r\n*0\r\n*-1\r\n" +
                            "  incr \t n \nINCR n\r\n" + commandOf({"DEL", "n", binary, "none"}) + "get n\nping\n" +
                            commandOf({"PING", ""});
  const std::string replies = "+OK\r\n" + bulkOf(binary) + ":1\r\n:2\r\n:2\r\n$-1\r\n+PONG\r\n$0\r\n\r\n";
  EXPECT_EQ(repliesTo(server, input + "*2\r\n$3\r\nGET\r\n$5\r\ncu"), replies);

  const RawSocket socket = server.connect(), pacer = server.connect();
  const int on = 1;
  ASSERT_EQ(setsockopt(socket.fd(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), 0);
  for (const char byte : input) {
    socket.send({&byte, 1});
    pacer.send("PING\n");  // The one loop has a turn between two bytes.
    pacer.receiveLine();
  }
  EXPECT_EQ(socket.receive(replies.size()), replies);
}

TEST_P(ExampleTest, RedisWordsErrorsAsRedisDoesAndGoesOn) {
  const Server server("redis", GetParam());
  const std::string notAnInteger = "+OK\r\n-ERR value is not an integer or out of range";
  const std::string cases[][2] = {
      {"GET\n", "-ERR wrong number of arguments for 'get' command"},
      {"SET k\n", "-ERR wrong number of arguments for 'set' command"},
      {"DEL\n", "-ERR wrong number of arguments for 'del' command"},
      {"INCR a b\n", "-ERR wrong number of arguments for 'incr' command"},
      {"PING a b\n", "-ERR wrong number of arguments for 'ping' command"},
      {"SET k v w\n", "-ERR syntax error"},
      {"SET k 1x\nINCR k\n", notAnInteger},
      {"SET k 01\nINCR k\n", notAnInteger},
      {"SET k 9223372036854775808\nINCR k\n", notAnInteger},
      {"SET k 9223372036854775807\nINCR k\n", "+OK\r\n-ERR increment or decrement would overflow"},
      {commandOf({"No\r\n+OK", "a\nb", std::string(1000, 'x'), "c"}),
       "-ERR unknown command 'No  +OK', with args beginning with: 'a b' '" + std::string(122, 'x') + "' "},
  };
  for (const auto& [input, reply] : cases) EXPECT_EQ(repliesTo(server, input + "PING\n"), reply + "\r\n+PONG\r\n");
}

TEST_P(ExampleTest, RedisTakesInputUpToItsLimits) {
  const Server server("redis", GetParam());
  const std::string word(65'536 - 6, 'x');
  EXPECT_TRUE(repliesTo(server, "PING " + word + "\n") == bulkOf(word));
  EXPECT_EQ(repliesTo(server, "DEL" + repeated(" k", 9999) + "\n"), ":0\r\n");
  EXPECT_EQ(repliesTo(server, commandOf(std::vector<std::string>(10'000, "DEL"))), ":0\r\n");
  EXPECT_EQ(repliesTo(server, repeated(commandOf({"SET", "k", std::string((8 << 20) - 4, 'x')}), 2)), "+OK\r\n+OK\r\n");
}

TEST_P(ExampleTest, RedisRefusesBadInputAtOnceAndCloses) {
  const Server server("redis", GetParam());
  const std::string notANumber = "a length or an integer is not a number of 64 bits";
  const std::string cases[][2] = {
      {std::string(65'536, 'x'), "a line is over the limit of 65535 bytes"},
      {"DEL" + repeated(" k", 10'000) + "\n", "too many arguments"},
      {"*10001\r\n", "an array is over the limit of 10000 elements"},
      {"*\r\n", notANumber},
      {"*" + std::string(31, '1'), "a number is over the limit of 20 bytes"},
      {"*1\r\n$" + std::string(31, '1'), "a number is over the limit of 20 bytes"},
      {"*1\r\n$-1\r\n", "expected a bulk string"},
      {"*2\r\n$3\r\nGET\r\n$8388609\r\n", "a bulk string of 8388609 bytes is over the limit of 8388608"},
      {commandOf({"GET", std::string(8'388'606, 'x')}), "the strings of an array are over the limit of 8388608 bytes"},
      {"*1\r\n*1\r\n", "arrays are nested deeper than the limit of 1"},
      {":1\r\n", "expected an array or an inline command"},
      {"*1\r\n\n", "expected a bulk string"},
      {"*1\r\n$1\r\nabc", "a bulk string is not followed by CRLF"},
      {"*x\r\n" + repeated("PING\n", 2'000'000), notANumber},
  };
  for (const auto& [input, reason] : cases) {
    const RawSocket socket = server.connect();
    socket.send("PING\n" + input);
    EXPECT_EQ(socket.receiveAll(), "+PONG\r\n-ERR Protocol error: " + reason + "\r\n");
  }
}

TEST_P(ExampleTest, RedisStaysSmallAgainstPeersThatOnlyDeclareOrNeverRead) {
  const Server server("redis", GetParam(), {"--threads=2"});
  std::vector<RawSocket> declarers(50);
  for (RawSocket& socket : declarers) {
    socket = server.connect();
    socket.send("PING\n*10000\r\n$8000000\r\nx");
    socket.receiveLine();
  }
  EXPECT_EQ(repliesTo(server, commandOf({"SET", "k", randomBytes(1 << 20)})), "+OK\r\n");
  constexpr int64_t kLimit = 1 << 28;
  EXPECT_LT(server.connect().sendUntilStalled(kLimit, repeated("GET k\n", 10'000)), kLimit);
  server.expectPeakBelowMib(32);
}

TEST_P(ExampleTest, RedisAnswersWaitingCommandsBeforeItEnds) {
  const std::string value = randomBytes(1 << 20);
  for (const std::string end : {"half-close", "error", "drain"}) {
    Server server("redis", GetParam(), {"--drain_seconds=60"});
    EXPECT_EQ(repliesTo(server, commandOf({"SET", "k", value})), "+OK\r\n");
    RawSocket socket = server.connect();
    socket.send(repeated("GET k\n", 50) + (end == "error" ? "*x\r\nPING\n" : ""));
    if (end == "half-close") socket.shutdownOutput();
    ASSERT_TRUE(socket.receive(bulkOf(value).size()) == bulkOf(value)) << end;
    if (end == "drain") {
      const RawSocket idle = server.connect();
      idle.send("PING\n");
      idle.receiveLine();
      server.signal(SIGTERM);
      EXPECT_EQ(idle.receiveAll(), "");
    }
    const std::string last =
        end == "error" ? "-ERR Protocol error: a length or an integer is not a number of 64 bits\r\n" : "";
    EXPECT_TRUE(socket.receiveAll() == repeated(bulkOf(value), 49) + last) << end;
    socket.close();
    EXPECT_EQ(server.wait(end == "drain" ? 0 : SIGTERM), 0);
    EXPECT_EQ(server.errors(), "");
  }
}

}  // namespace
}  // namespace netty::test
