#include <brotli/decode.h>
#include <brotli/encode.h>

#include <algorithm>
#include <memory>
#include <new>

#include "netty_cpp/handler/codec/compression/brotli_decoder.h"
#include "netty_cpp/handler/codec/compression/brotli_encoder.h"
#include "netty_cpp/handler/codec/compression/internal/optional_codings.h"
#include "netty_cpp/transport/channel.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace internal {
namespace {

// The arguments in which the library takes its input and its room, and counts both down.
struct BrotliCursor {
  BrotliCursor(std::string_view input, ByteBuf& out, int32_t room)
      : inputLeft(input.size()),
        nextInput(reinterpret_cast<const uint8_t*>(input.data())),
        roomLeft(room),
        nextOutput(reinterpret_cast<uint8_t*>(out.writableSpan().data())),
        end(out.writerIndex() + room) {}

  void commit(std::string_view& input, ByteBuf& out) const {
    input.remove_prefix(input.size() - inputLeft);
    out.writerIndex(end - static_cast<int32_t>(roomLeft));
  }

  size_t inputLeft;
  const uint8_t* nextInput;
  size_t roomLeft;
  uint8_t* nextOutput;
  int32_t end;
};

class BrotliCompressor final : public Compressor {
 public:
  explicit BrotliCompressor(const CompressionOptions& options) {
    if (!state_) throw std::bad_alloc();
    const BrotliEncoderMode mode = options.mode() == BrotliMode::kText   ? BROTLI_MODE_TEXT
                                   : options.mode() == BrotliMode::kFont ? BROTLI_MODE_FONT
                                                                         : BROTLI_MODE_GENERIC;
    // These fail only for an unknown parameter, or once compression has begun.
    BrotliEncoderSetParameter(state_.get(), BROTLI_PARAM_MODE, mode);
    BrotliEncoderSetParameter(state_.get(), BROTLI_PARAM_QUALITY, options.compressionLevel());
    BrotliEncoderSetParameter(state_.get(), BROTLI_PARAM_LGWIN, options.windowBits());
  }

  ByteBuf compress(ByteBufAllocator& alloc, std::string_view input) override {
    return run(alloc, input, BROTLI_OPERATION_FLUSH);
  }
  ByteBuf finish(ByteBufAllocator& alloc, std::string_view input) override {
    return run(alloc, input, BROTLI_OPERATION_FINISH);
  }

 private:
  ByteBuf run(ByteBufAllocator& alloc, std::string_view input, BrotliEncoderOperation operation) {
    constexpr int32_t kLeastRoom = 64;
    ByteBuf out = alloc.buffer(static_cast<int32_t>(input.size() / 2) + kLeastRoom);
    do {
      out.ensureWritable(std::max(kLeastRoom, out.readableBytes() / 2));
      BrotliCursor at(input, out, out.writableBytes());
      if (BrotliEncoderCompressStream(state_.get(), operation, &at.inputLeft, &at.nextInput, &at.roomLeft,
                                      &at.nextOutput, nullptr) == BROTLI_FALSE) {
        throw CompressionException("cannot compress with Brotli");
      }
      at.commit(input, out);
    } while (!input.empty() || BrotliEncoderHasMoreOutput(state_.get()) == BROTLI_TRUE);
    return out;
  }

  const std::unique_ptr<BrotliEncoderState, void (*)(BrotliEncoderState*)> state_ = {
      BrotliEncoderCreateInstance(nullptr, nullptr, nullptr), BrotliEncoderDestroyInstance};
};

// The library has no limit on the window, which a stream declares in its first byte: RFC 7932, section 9.1.
int32_t brotliWindowBitsOf(uint8_t first) {
  if ((first & 1) == 0) return 16;
  if (const int32_t large = first >> 1 & 7; large != 0) return 17 + large;
  const int32_t small = first >> 4 & 7;
  return small != 0 ? 8 + small : 17;
}

class BrotliDecompressor final : public Decompressor {
 public:
  explicit BrotliDecompressor(int32_t maxWindowSize) : maxWindowSize_(checkMaxWindowSize(maxWindowSize)) {}

  void decompress(std::string_view& input, ByteBuf& out, int32_t room) override {
    if (!hasBegun() && !input.empty()) begin(input.front());
    if (state_) {
      BrotliCursor at(input, out, room);
      const BrotliDecoderResult result = BrotliDecoderDecompressStream(state_.get(), &at.inputLeft, &at.nextInput,
                                                                       &at.roomLeft, &at.nextOutput, &outputSize_);
      if (result == BROTLI_DECODER_RESULT_ERROR) {
        throw DecompressionException(fmt::format("cannot decompress Brotli: error {}",
                                                 BrotliDecoderErrorString(BrotliDecoderGetErrorCode(state_.get()))));
      }
      at.commit(input, out);
      finished_ = result == BROTLI_DECODER_RESULT_SUCCESS;
      // While the library holds output back, it may have filled all of the window already.
      const bool mayBeFull = result == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;
      noteWindowInUse(finished_ ? 0 : std::min(mayBeFull ? window_ : static_cast<int64_t>(outputSize_), window_));
    }
    if (!finished_) return;
    state_.reset();
    input.remove_prefix(input.size());
  }
  bool hasBegun() const override { return state_ || finished_; }
  bool isFinished() const override { return finished_; }

 private:
  void begin(uint8_t first) {
    window_ = int64_t{1} << brotliWindowBitsOf(first);
    if (window_ > maxWindowSize_) {
      throw DecompressionException(
          fmt::format("a Brotli window of {} bytes is over the limit of {}", window_, maxWindowSize_));
    }
    state_.reset(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr));
    if (!state_) throw std::bad_alloc();
  }

  const int32_t maxWindowSize_;
  int64_t window_ = 0;
  size_t outputSize_ = 0;
  bool finished_ = false;
  // From the stream's first byte to its last.
  std::unique_ptr<BrotliDecoderState, void (*)(BrotliDecoderState*)> state_ = {nullptr, BrotliDecoderDestroyInstance};
};

}  // namespace

const OptionalCoding* brotliCoding() {
  static constexpr OptionalCoding kCoding = {
      [](const CompressionOptions& options) -> std::unique_ptr<Compressor> {
        return std::make_unique<BrotliCompressor>(options);
      },
      []() -> std::unique_ptr<Decompressor> { return std::make_unique<BrotliDecompressor>(kDefaultMaxWindowSize); }};
  return &kCoding;
}

}  // namespace internal

BrotliDecoder::BrotliDecoder(DecompressionLimits limits)
    : StreamDecoder(std::make_unique<internal::BrotliDecompressor>(limits.maxWindowSize), limits.maxAllocation) {}

BrotliEncoder::BrotliEncoder(const BrotliOptions& options)
    : ClosableStreamEncoder(std::make_unique<internal::BrotliCompressor>(options)) {}

void BrotliEncoder::handlerRemoved(ChannelHandlerContext& ctx) {
  ClosableStreamEncoder::handlerRemoved(ctx);
  if (!hasFinished() && ctx.channel().isActive()) finish(ctx);
}

}  // namespace netty
