// Probed: an EmbeddedChannel with a recorder on each side of the handlers under test.
//
//   Probed channel(make<LineBasedFrameDecoder>(80));
//   EXPECT_EQ(channel.feed("a\nb\n"), "a b");
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {

// A buffer's bytes, or any other message's toString().
std::string textOf(const Message& msg);

struct Record {
  // The words so far, which are then forgotten.
  std::string take() { return std::exchange(words, {}); }
  void add(std::string_view word);

  // Inbound messages' and events' text, exceptions' classes, "inactive", and outbound ">text", "flush" and "close".
  std::string words;
  Throwable lastError;
  int32_t readRequests = 0;
  int32_t readCompletes = 0;
  // These run after a message has been recorded.
  std::function<void(ChannelHandlerContext& ctx, const std::string& text)> onRead;
  std::function<void(ChannelHandlerContext& ctx, const std::string& text)> onWrite;
  std::function<void(ChannelHandlerContext& ctx)> onError;
  bool holdFlushes = false;  // As a slow peer does.
};

// The clock is frozen.
class Probed : public Record, public EmbeddedChannel {
 public:
  template <class... Handlers>
  explicit Probed(Handlers... handlers) {
    setUp({Ref<ChannelHandler>(std::move(handlers))...});
  }
  ~Probed();

  // Each returns take().
  std::string feed(std::string_view bytes);
  std::string after(Duration time);
  std::string end();

 private:
  void setUp(std::initializer_list<Ref<ChannelHandler>> handlers);
};

}  // namespace netty::test
