#include "netty_cpp/handler/codec/json/json_object_decoder.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

// Java's white space in ASCII. It includes the record separator, with which RFC 7464 opens each value.
constexpr std::string_view kWhiteSpace = " \t\n\v\f\r\x1c\x1d\x1e\x1f";

}  // namespace

JsonObjectDecoder::JsonObjectDecoder(int32_t maxObjectLength, bool streamArrayElements)
    : FrameDecoder(maxObjectLength),
      maxObjectLength_(internal::checkAtLeast(1, maxObjectLength, "maxObjectLength")),
      streamArrayElements_(streamArrayElements) {}

Message JsonObjectDecoder::decode(ChannelHandlerContext& ctx, ByteBuf& in) {
  if (state_ == State::kInValue || state_ == State::kInElement) return continueValue(ctx, in);
  const std::string_view input = in.readableView();
  const size_t start = state_ == State::kCorrupted ? input.npos : input.find_first_not_of(kWhiteSpace);
  in.skipBytes(static_cast<int32_t>(std::min(start, input.size())));
  if (!in.isReadable()) return {};
  begin(in);
  return state_ == State::kInValue || state_ == State::kInElement ? continueValue(ctx, in) : Message();
}

// Decides by its first byte what comes next.
void JsonObjectDecoder::begin(ByteBuf& in) {
  const char first = in.readableView().front();
  if (state_ == State::kBeforeFirstElement && first == ']') {
    in.skipBytes(1);
    state_ = State::kBetweenValues;
  } else if (state_ != State::kBetweenValues) {
    depth_ = 1;
    state_ = State::kInElement;
  } else if (first == '[' && streamArrayElements_) {
    in.skipBytes(1);
    state_ = State::kBeforeFirstElement;
  } else if (first == '[' || first == '{') {
    depth_ = 0;
    state_ = State::kInValue;
  } else {
    state_ = State::kCorrupted;
    throw CorruptedFrameException(
        fmt::format("a JSON object or array cannot open with the byte 0x{:02x}", static_cast<uint8_t>(first)));
  }
}

// Takes in one byte. True if it is the last of a value, or the comma or the bracket after an element.
bool JsonObjectDecoder::endsWith(char byte) {
  if (inString_) {
    inString_ = escaped_ || byte != '"';
    escaped_ = !escaped_ && byte == '\\';
    return false;
  }
  if (byte == '}' || byte == ']') return --depth_ == 0;
  if (byte == '{' || byte == '[') ++depth_;
  inString_ = byte == '"';
  return byte == ',' && depth_ == 1 && state_ == State::kInElement;
}

Message JsonObjectDecoder::continueValue(ChannelHandlerContext& ctx, ByteBuf& in) {
  const bool isElement = state_ == State::kInElement;
  // One byte past the limit shows that a value is too long, unless that byte is the end of an element.
  const std::string_view input = in.readableView().substr(0, skipping_ ? SIZE_MAX : size_t{1} + maxObjectLength_);
  bool ended = false;
  while (!ended && scanned_ < std::ssize(input)) ended = endsWith(input[scanned_++]);
  std::string_view value = input.substr(0, scanned_ - (ended && isElement));
  const bool isTooLong = !skipping_ && std::ssize(value) > maxObjectLength_;
  if (!ended && !skipping_ && !isTooLong) return {};

  const int32_t start = in.readerIndex(), size = std::exchange(scanned_, 0);
  const bool isWanted = !std::exchange(skipping_, !ended) && !isTooLong;
  if (ended) state_ = depth_ == 0 ? State::kBetweenValues : State::kBeforeElement;
  if (ended && isElement && input[size - 1] == '}') {
    state_ = State::kCorrupted;
    throw CorruptedFrameException("a JSON array is closed by }");
  }
  value = value.substr(0, value.find_last_not_of(kWhiteSpace) + 1);
  in.skipBytes(size);
  if (isTooLong)
    throw TooLongFrameException(fmt::format("a JSON value is over the limit of {} bytes", maxObjectLength_));
  ByteBuf extracted = isWanted ? extractObject(ctx, in, start, static_cast<int32_t>(value.size())) : ByteBuf();
  return extracted.isValid() ? Message(std::move(extracted)) : Message();
}

}  // namespace netty
