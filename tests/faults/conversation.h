// A client sends numbered messages over one of the library's protocols, and a server echoes them. For one thread.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "netty_cpp/tests/faults/dice.h"
#include "netty_cpp/tests/faults/ledger.h"

namespace netty::test {

enum class Protocol : uint8_t { kFrames, kHttp, kWebSocket, kHttp2, kDatagrams };
enum class Side : uint8_t { kClient, kServer };

class Conversation {
 public:
  // Where somebody else can interfere.
  class Hooks {
   public:
    // Before, between and after the protocol's handlers.
    virtual void fillGap(ChannelPipeline& pipeline) = 0;
    // Each operation's future.
    virtual void watch(std::string what, const ChannelFuture& future) = 0;

   protected:
    ~Hooks() = default;
  };

  // If it must stay `intact`, a message that is changed or out of order fails the test, and so does an exception.
  Conversation(Protocol protocol, bool tls, bool intact, Dice& dice, Ledger& ledger, Hooks& hooks);

  void setUp(Channel& channel, Side side);
  // The next message, as soon as the client can send. Nothing after stop().
  void send(bool flush);
  void stop() { stopped_ = true; }

  int32_t echoed() const { return echoed_; }
  int32_t missing() const { return unsent_ + static_cast<int32_t>(sent_.size()) - echoed_; }

 private:
  class Application;

  void add(ChannelPipeline& pipeline, const Ref<ChannelHandler>& handler);
  void addByteHandlers(ChannelPipeline& pipeline);
  void addProtocol(ChannelPipeline& pipeline, Side side);
  void setUpStream(Channel& stream, Side side);
  Message wrap(std::string_view text, Side side) const;
  void sendUnsent(bool flush);
  void sendOnNewStream(Channel& connection, const std::string& text);
  void checkArrival(std::string_view text, Side side);

  const Protocol protocol_;
  const bool tls_;
  const bool intact_;
  Dice& dice_;
  Ledger& ledger_;
  Hooks& hooks_;
  const bool compressed_ = dice_.oneIn(6);
  ChannelHandlerContext* client_ = nullptr;  // While it can send.
  std::vector<std::string> sent_;
  std::vector<int32_t> arrivals_;  // For each message, at how many of the two sides it has come.
  int32_t unsent_ = 0;
  int32_t echoed_ = 0;
  bool stopped_ = false;
};

}  // namespace netty::test
