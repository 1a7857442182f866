// The framing of LZ4 and Snappy. The settings are whether checksums count, and the limit on a block in KiB. What is
// decoded must not depend on how the input is cut, and any bytes must come back from the encoder unchanged.
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/lz4_frame_encoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_decoder.h"
#include "netty_cpp/handler/codec/compression/snappy_frame_encoder.h"
#include "netty_cpp/tests/fuzz/playback.h"
#include "netty_cpp/tests/fuzz/targets.h"

namespace netty::fuzz {
namespace {

// All of the output, and then any error.
Transcript describeInflation(Events& events) {
  Transcript steps = {""};
  for (const Event& event : events) {
    require(steps.size() == 1, "nothing follows an error");
    if (event.error) {
      require(event.error.is<DecompressionException>(), "faults are DecompressionExceptions");
      steps.push_back(event.error.toString());
    } else {
      const std::string_view piece = event.message.cast<ByteBuf>().readableView();
      require(!piece.empty() && piece.size() <= 65536, "a piece has 1 byte to 64 KiB");
      steps.front() += piece;
    }
  }
  return steps;
}

template <class Decoder>
void fuzzBlocks(Input input, const Setup& encoder) {
  const bool validates = input.flag();
  const DecompressionLimits limits = {.maxWindowSize = input.limit(1024) * 1024};
  playEveryWay(adding<Decoder>(validates, limits), input, describeInflation);

  std::vector<Message> writes;
  for (const std::string_view piece : input.pieces()) writes.emplace_back(Unpooled::copiedBuffer(piece));
  const std::string encoded = encodeAll(encoder, std::move(writes));
  Events again = play(adding<Decoder>(), input.cut(encoded));
  requireSameSteps({std::string(input.payload())}, describeInflation(again), "bytes return unchanged");
}

}  // namespace

void fuzzLz4(Input input) { fuzzBlocks<Lz4FrameDecoder>(input, adding<Lz4FrameEncoder>(false, 100)); }

void fuzzSnappy(Input input) { fuzzBlocks<SnappyFrameDecoder>(input, adding<SnappyFrameEncoder>(100)); }

}  // namespace netty::fuzz
