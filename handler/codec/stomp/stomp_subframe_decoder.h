// StompSubframeDecoder turns bytes into the subframes of stomp_frames.h. It skips the empty lines between frames, which
// are heart-beats, and undoes the escapes of STOMP 1.1 and 1.2 in every frame but CONNECT and CONNECTED.
//
//   pipeline.addLast(make<StompSubframeDecoder>(), make<StompSubframeEncoder>(),
//                    make<StompSubframeAggregator>(1 << 20), make<MyHandler>());
//
// Malformed input gives one subframe whose decoderResult() is a failure. All that follows is dropped, so test each
// subframe, and close the channel.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

#include "netty_cpp/handler/codec/byte_to_message_decoder.h"
#include "netty_cpp/handler/codec/stomp/stomp_frames.h"

namespace netty {

class StompSubframeDecoder : public ByteToMessageDecoder {
 public:
  static constexpr int32_t kDefaultMaxLineLength = 1024;
  static constexpr int32_t kDefaultMaxChunkSize = 8132;
  static constexpr int32_t kDefaultMaxNumHeaders = 128;

  // A line that is too long, or one header too many, fails with TooLongFrameException. `validateHeaders` makes a fault
  // of a line without a name or a colon, which is otherwise skipped, and of a colon that should have been escaped.
  StompSubframeDecoder(int32_t maxLineLength, int32_t maxChunkSize, bool validateHeaders = false,
                       int32_t maxNumHeaders = kDefaultMaxNumHeaders);
  StompSubframeDecoder() : StompSubframeDecoder(kDefaultMaxLineLength, kDefaultMaxChunkSize) {}
  explicit StompSubframeDecoder(std::same_as<bool> auto validateHeaders)
      : StompSubframeDecoder(kDefaultMaxLineLength, kDefaultMaxChunkSize, validateHeaders) {}

 protected:
  void decode(ChannelHandlerContext& ctx, ByteBuf& in, MessageList& out) override;

 private:
  enum class State : uint8_t { kCommand, kHeaders, kCountedBody, kBodyUntilNul, kFailed };

  std::optional<std::string_view> readLine(ByteBuf& in);
  void readCommand(ByteBuf& in);
  void readHeader(ByteBuf& in, MessageList& out);
  void addHeader(std::string_view line);
  void readCountedBody(ByteBuf& in, MessageList& out);
  void readBodyUntilNul(ByteBuf& in, MessageList& out);
  void endFrame(ByteBuf& in, int32_t lastBytes, MessageList& out);

  const int32_t maxLineLength_;
  const int32_t maxChunkSize_;
  const int32_t maxNumHeaders_;
  const bool validateHeaders_;
  State state_ = State::kCommand;
  int32_t searched_ = 0;  // How much of the present line is known to have no line feed.
  int32_t headerLines_ = 0;
  int64_t bodyBytesLeft_ = 0;
  Ref<StompHeadersSubframe> head_;  // Set in kHeaders.
};

}  // namespace netty
