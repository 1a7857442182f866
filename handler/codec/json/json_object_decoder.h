// JsonObjectDecoder cuts a stream of JSON objects and arrays, in UTF-8, into one buffer for each. It only counts
// brackets outside strings, so give the buffers to a JSON parser.
//
//   pipeline.addLast(make<JsonObjectDecoder>(), make<StringDecoder>(), make<MyHandler>());
//
// A value that is too long raises TooLongFrameException as it passes the limit, and is skipped. Anything but white
// space between the values raises one CorruptedFrameException, and all that follows is dropped.
#pragma once

#include <concepts>
#include <cstdint>

#include "netty_cpp/handler/codec/internal/frame_decoder.h"

namespace netty {

class JsonObjectDecoder : public internal::FrameDecoder {
 public:
  static constexpr int32_t kDefaultMaxObjectLength = 1024 * 1024;

  // With `streamArrayElements`, each element of an outermost array is passed on as it arrives, and the limit is on the
  // element with the white space after it.
  explicit JsonObjectDecoder(int32_t maxObjectLength = kDefaultMaxObjectLength, bool streamArrayElements = false);
  explicit JsonObjectDecoder(std::same_as<bool> auto streamArrayElements)
      : JsonObjectDecoder(kDefaultMaxObjectLength, streamArrayElements) {}

 protected:
  Message decode(ChannelHandlerContext& ctx, ByteBuf& in) override;
  // Gives the value at these indexes. An override may give ByteBuf() to drop the value.
  virtual ByteBuf extractObject(ChannelHandlerContext& ctx, ByteBuf& buffer, int32_t index, int32_t length) {
    return buffer.slice(index, length);
  }

 private:
  enum class State : uint8_t { kBetweenValues, kInValue, kBeforeFirstElement, kBeforeElement, kInElement, kCorrupted };

  void begin(ByteBuf& in);
  Message continueValue(ChannelHandlerContext& ctx, ByteBuf& in);
  bool endsWith(char byte);

  const int32_t maxObjectLength_;
  const bool streamArrayElements_;
  State state_ = State::kBetweenValues;
  bool inString_ = false;
  bool escaped_ = false;   // The last byte was a backslash in a string.
  bool skipping_ = false;  // The value is too long.
  int32_t scanned_ = 0;    // How many of the unread bytes have been looked at.
  int64_t depth_ = 0;      // The open brackets, with that of an array whose elements are streamed.
};

}  // namespace netty
