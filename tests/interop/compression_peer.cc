// Our end of compression_test.py.
//   --encode=CODING, --decode=CODING   filter standard input; a coding is br, zstd, lz4 or snappy
//   with neither, it is an HTTP server that inflates each request's body, and sends it back as the client accepts
#include <iostream>
#include <string>

#include "absl/flags/flag.h"
#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/compression/brotli_decoder.h"
#include "netty_cpp/handler/codec/compression/brotli_encoder.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_encoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_encoder.h"
#include "netty_cpp/handler/codec/compression/zstd_decoder.h"
#include "netty_cpp/handler/codec/compression/zstd_encoder.h"
#include "netty_cpp/handler/codec/http/http_content_compressor.h"
#include "netty_cpp/handler/codec/http/http_content_decompressor.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

ABSL_FLAG(std::string, encode, "", "The coding to compress standard input with");
ABSL_FLAG(std::string, decode, "", "The coding of standard input");

using namespace netty;

namespace {

class BodyEcho final : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    if (msg.is<HttpRequest>()) {
      const auto head = make<DefaultHttpResponse>(HttpVersion::kHttp11, HttpResponseStatus::kOk);
      HttpUtil::setTransferEncodingChunked(*head, true);
      msg = head;
    }
    ctx.writeAndFlush(std::move(msg), ctx.voidPromise());
  }
};

template <class Encoder, class Decoder>
int filter(bool encodes) {
  EmbeddedChannel channel(encodes ? Ref<ChannelHandler>(make<Encoder>()) : make<Decoder>());
  for (std::string bytes(100'000, '\0'); std::cin.read(bytes.data(), std::ssize(bytes)).gcount() > 0;) {
    ByteBuf input = Unpooled::copiedBuffer(bytes.substr(0, std::cin.gcount()));
    encodes ? channel.writeOutbound(std::move(input)) : channel.writeInbound(std::move(input));
  }
  channel.finish();
  while (const auto output = encodes ? channel.readOutbound<ByteBuf>() : channel.readInbound<ByteBuf>())
    std::cout << output->readableView();
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  return example::run(argc, argv, "Compresses and decompresses.", [] {
    const bool encodes = !absl::GetFlag(FLAGS_encode).empty();
    const std::string coding = absl::GetFlag(encodes ? FLAGS_encode : FLAGS_decode);
    if (coding == "br") return filter<BrotliEncoder, BrotliDecoder>(encodes);
    if (coding == "zstd") return filter<ZstdEncoder, ZstdDecoder>(encodes);
    if (coding == "lz4") return filter<Lz4FrameEncoder, Lz4FrameDecoder>(encodes);
    if (coding == "snappy") return filter<SnappyFrameEncoder, SnappyFrameDecoder>(encodes);
    example::Transport transport;
    return transport.serve(transport.server().childHandler([](Channel& ch) {
      ch.pipeline().addLast(make<HttpServerCodec>(), make<HttpContentDecompressor>(), make<HttpContentCompressor>(),
                            make<BodyEcho>());
    }));
  });
}
