// The family of scenarios/compression.txt.
#include "netty_cpp/handler/codec/compression/lz4_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_encoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_encoder.h"
#include "netty_cpp/tests/conformance/cpp/embedded_script.h"
#include "netty_cpp/tests/conformance/cpp/notation.h"

namespace netty::conformance {
namespace {

class CompressionFamily final : public EmbeddedScript {
 public:
  ~CompressionFamily() override { end(); }

 private:
  Ref<ChannelHandler> makeHandler(const Step& words) override {
    const bool isPlain = words.size() == 1;
    if (words[0] == "lz4") return isPlain ? make<Lz4FrameDecoder>() : make<Lz4FrameDecoder>(words.flag(1));
    if (words[0] == "snappy") return isPlain ? make<SnappyFrameDecoder>() : make<SnappyFrameDecoder>(words.flag(1));
    if (words[0] == "snappyEncoder") return make<SnappyFrameEncoder>();
    return make<Lz4FrameEncoder>(false, words.integer(1), words.integer(2));
  }

  void onMessage(const Message& msg) override { output_ += msg.cast<ByteBuf>().readableView(); }
  void onReadComplete() override {
    if (!output_.empty()) note("output " + escapeBytes(std::exchange(output_, {})));
  }
  void onError(const Throwable& cause) override {
    onReadComplete();
    note(nameOf(cause));
  }

  std::string output_;
};

const bool compressionRegistered = registerFamily<CompressionFamily>("compression");

}  // namespace
}  // namespace netty::conformance
