// DelimiterBasedFrameDecoder cuts the input at any of several byte sequences.
//
//   make<DelimiterBasedFrameDecoder>(8192, Delimiters::lineDelimiter())
//   make<DelimiterBasedFrameDecoder>(8192, "$_")
//
// The delimiter that gives the shortest frame wins, and of those the first listed. While the bytes so far leave that
// open, as "\r" does between "\r\n" and "\r", the frame waits for the next byte or the end of the input. A frame longer
// than maxFrameLength is skipped and raises TooLongFrameException: at once with `failFast`, or else at its end.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/delimiters.h"
#include "netty_cpp/handler/codec/internal/delimiter_splitter.h"
#include "netty_cpp/handler/codec/internal/frame_decoder.h"

namespace netty {
namespace internal {

template <class T>
concept Delimiter = std::same_as<T, ByteBuf> || std::convertible_to<const T&, std::string_view>;

}  // namespace internal

class DelimiterBasedFrameDecoder : public internal::FrameDecoder {
 public:
  DelimiterBasedFrameDecoder(int32_t maxFrameLength, bool stripDelimiter, bool failFast,
                             const std::vector<std::string>& delimiters);
  DelimiterBasedFrameDecoder(int32_t maxFrameLength, bool stripDelimiter, const std::vector<std::string>& delimiters)
      : DelimiterBasedFrameDecoder(maxFrameLength, stripDelimiter, true, delimiters) {}
  DelimiterBasedFrameDecoder(int32_t maxFrameLength, const std::vector<std::string>& delimiters)
      : DelimiterBasedFrameDecoder(maxFrameLength, true, true, delimiters) {}

  // The same with each delimiter as a buffer or as text.
  DelimiterBasedFrameDecoder(int32_t maxFrameLength, std::same_as<bool> auto stripDelimiter,
                             std::same_as<bool> auto failFast, const internal::Delimiter auto&... delimiters)
      : DelimiterBasedFrameDecoder(maxFrameLength, stripDelimiter, failFast,
                                   std::vector<std::string>{bytesOf(delimiters)...}) {}
  DelimiterBasedFrameDecoder(int32_t maxFrameLength, std::same_as<bool> auto stripDelimiter,
                             const internal::Delimiter auto&... delimiters)
      : DelimiterBasedFrameDecoder(maxFrameLength, stripDelimiter, true, delimiters...) {}
  DelimiterBasedFrameDecoder(int32_t maxFrameLength, const internal::Delimiter auto&... delimiters)
      : DelimiterBasedFrameDecoder(maxFrameLength, true, true, delimiters...) {}

 protected:
  Message decode(ChannelHandlerContext& ctx, ByteBuf& in) override;

 private:
  static std::string bytesOf(const ByteBuf& delimiter) { return std::string(delimiter.readableView()); }
  static std::string bytesOf(std::string_view delimiter) { return std::string(delimiter); }

  void onEndOfInput() override { splitter_.endOfInput(); }

  internal::DelimiterSplitter splitter_;
};

}  // namespace netty
