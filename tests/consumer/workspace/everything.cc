// Calls into each optional library, and uses constants before main(). It prints the TLS library's name if all is well.
#include "netty_cpp/handler/codec/compression/brotli.h"
#include "netty_cpp/handler/codec/compression/zstd.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_content_compressor.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_header_values.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/protobuf/protobuf_encoder.h"
#include "netty_cpp/handler/ssl/open_ssl.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/netty.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"
#include "netty_cpp/transport/io_uring/io_uring.h"

using namespace netty;

const auto kUser = AttributeKey<int>::valueOf("user");
const ByteBuf kBody = Unpooled::copiedBuffer("text", CharsetUtil::kUtf8);
const auto kResponse =
    make<DefaultFullHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kNotFound, kBody.retain());
const HttpHeaders kHeaders = HttpHeaders().add(HttpHeaderNames::kConnection, HttpHeaderValues::kClose);
const std::string kFacts = fmt::format("{} {} {} {} {}", kUser.name(), kResponse->status().code(), HttpMethod::kGet,
                                       ChannelOption::kSoBacklog.name(), NetUtil::kLocalhost);

int main() {
  // The program names no class of these targets, and must have them all the same.
  Brotli::ensureAvailability();
  Zstd::ensureAvailability();
  EmbeddedChannel http2(Http2FrameCodecBuilder::forClient().build());
  EmbeddedChannel tls(SslContextBuilder::forClient().build()->newHandler(http2.alloc(), "localhost", 443));
  const EmbeddedChannel others(make<HttpContentCompressor>(), make<ProtobufEncoder>());
  const bool sentPreface = http2.readOutbound<ByteBuf>()->readableView().starts_with("PRI");
  const bool sentHello = tls.readOutbound<ByteBuf>()->getByte(0) == 22;
  if (!sentPreface || !sentHello || kFacts != "user 404 GET SO_BACKLOG 127.0.0.1" || kHeaders.size() != 1) {
    fmt::print(stderr, "preface: {}, ClientHello: {}, constants: {}\n", sentPreface, sentHello, kFacts);
    return 1;
  }
  fmt::print("{}, fmt {}, io_uring available: {}\n", OpenSsl::versionString(), FMT_VERSION, IoUring::isAvailable());
}
