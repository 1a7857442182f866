#include "netty_cpp/handler/codec/internal/delimiter_splitter.h"

#include <algorithm>
#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty::internal {

DelimiterSplitter::DelimiterSplitter(int32_t maxFrameLength, bool stripDelimiter, bool failFast,
                                     std::vector<std::string> delimiters)
    : maxFrameLength_(checkAtLeast(0, maxFrameLength, "maxFrameLength")),
      stripDelimiter_(stripDelimiter),
      failFast_(failFast) {
  if (delimiters.size() == 2 && std::ranges::count(delimiters, "\n") == 1 &&
      std::ranges::count(delimiters, "\r\n") == 1) {
    return;
  }
  delimiters_ = std::move(delimiters);
  for (const std::string& delimiter : delimiters_) {
    if (delimiter.empty()) throw IllegalArgumentException("a delimiter is empty");
    if (firstBytes_.find(delimiter[0]) == std::string::npos) firstBytes_ += delimiter[0];
  }
}

size_t DelimiterSplitter::findLineEnd(std::string_view text) {
  const size_t lineFeed = text.find('\n', scanned_);
  const size_t end = std::min(lineFeed, text.size());
  scanned_ = end > 0 && text[end - 1] == '\r' ? end - 1 : end;
  return lineFeed == std::string_view::npos ? 0 : lineFeed + 1 - scanned_;
}

size_t DelimiterSplitter::findDelimiter(std::string_view text) {
  for (;; ++scanned_) {
    const size_t candidate =
        firstBytes_.size() == 1 ? text.find(firstBytes_[0], scanned_) : text.find_first_of(firstBytes_, scanned_);
    scanned_ = std::min(candidate, text.size());
    const std::string_view rest = text.substr(scanned_);
    if (rest.empty()) return 0;
    for (const std::string& delimiter : delimiters_) {
      if (rest.starts_with(delimiter)) return delimiter.size();
      if (!ended_ && delimiter.starts_with(rest)) return 0;
    }
  }
}

DelimiterSplitter::Result DelimiterSplitter::next(ByteBuf& in) {
  const std::string_view text = in.readableView();
  if (scanned_ > text.size()) scanned_ = 0;  // A subclass has consumed bytes itself.
  const auto delimiterLength = static_cast<int32_t>(splitsLines() ? findLineEnd(text) : findDelimiter(text));
  const auto length = static_cast<int32_t>(scanned_);
  const bool complete = delimiterLength > 0;
  const int64_t total = skipped_ + length;

  if (total <= maxFrameLength_) [[likely]] {
    if (!complete) return {};
    scanned_ = 0;
    ByteBuf frame = in.slice(in.readerIndex(), stripDelimiter_ ? length : length + delimiterLength);
    in.skipBytes(length + delimiterLength);
    return {std::move(frame), {}};
  }

  const bool report = failFast_ ? skipped_ == 0 : complete;
  in.skipBytes(length + delimiterLength);
  scanned_ = 0;
  skipped_ = complete ? 0 : total;
  if (!report) return {};
  return {{},
          TooLongFrameException(fmt::format("a frame of {}{} bytes is over the limit of {}",
                                            complete ? "" : "at least ", total, maxFrameLength_))};
}

}  // namespace netty::internal
