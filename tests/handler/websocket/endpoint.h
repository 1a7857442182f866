// Endpoint: one end of a connection, which tells in words what its handlers pass on.
//
// A frame is "text:hi", or "text+:hi" if it is not final, with any reserved bits after the kind. A close frame shows
// its code. Events and exceptions are named.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_protocol_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_handler.h"
#include "netty_cpp/tests/handler/probe.h"
#include "netty_cpp/tests/handler/websocket/wire.h"
#include "netty_cpp/tests/support/thrown.h"

namespace netty::test {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class Endpoint : public Probed {
 public:
  template <class... Handlers>
  explicit Endpoint(Handlers... handlers) : Probed(std::move(handlers)...) {
    setUp();
  }

  // Gives the words. It feeds `piece` bytes at a time, for as long as the channel is open.
  std::string feed(std::string_view bytes, size_t piece = SIZE_MAX);
  // What has been flushed since the last of these calls, as bytes or in words.
  std::string sent();
  std::string sentFrames();
  // Lets the flushes through again that holdFlushes kept back.
  void resume();

  // For a client: starts its handshake, keeps its `request`, and gives a response that accepts it.
  std::string acceptance(const std::string& moreHeaders = "");
  std::string request;

 private:
  void setUp();
};

}  // namespace netty::test
