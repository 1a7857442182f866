// HttpProbe: an EmbeddedChannel that tells in words what its handlers pass on.
//
//   HttpProbe server(make<HttpServerCodec>());
//   EXPECT_EQ(server.feed("PUT / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi"), "<PUT / HTTP/1.1|Content-Length: 2>hi$");
//
// A head is in angle brackets and content is its bytes, so cuts do not show. "$" is the end of a message, followed by
// any trailers. "!Class" is a failed DecoderResult, "[Class]" an exception, "(text)" an event and "{bytes}" a plain
// buffer.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/tests/support/repeat.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class HttpProbe : public EmbeddedChannel {
 public:
  template <class... Handlers>
  explicit HttpProbe(Handlers... handlers) {
    setUp({Ref<ChannelHandler>(std::move(handlers))...});
  }

  // What has been passed on since the last of these calls. feed() gives `piece` bytes at a time.
  std::string take() { return std::exchange(*words_, {}); }
  std::string feed(std::string_view bytes, size_t piece = SIZE_MAX);
  std::string end();

  // The bytes that have been written since the last of these calls. send() throws if its write fails.
  std::string sent();
  std::string send(Message msg);

 private:
  void setUp(std::initializer_list<Ref<ChannelHandler>> handlers);

  const std::shared_ptr<std::string> words_ = std::make_shared<std::string>();
};

inline const std::string kGet = "GET / HTTP/1.1\r\n\r\n";
inline const std::string kGetSeen = "<GET / HTTP/1.1>$";

ByteBuf bytesOf(std::string_view text);
Ref<FullHttpRequest> requestOf(const HttpMethod& method, std::string_view uri = "/");
// With a Content-Length.
Ref<FullHttpResponse> responseOf(std::string_view body = "", int32_t code = 200);
Ref<HttpResponse> chunkedHead();

}  // namespace netty::test
