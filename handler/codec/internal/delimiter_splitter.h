// Cuts frames at delimiters, for the line and the delimiter decoder. A search resumes where the last one stopped, and
// the outcome does not depend on how the input was cut.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/transport/message.h"
#include "netty_cpp/util/throwable.h"

namespace netty::internal {

class DelimiterSplitter {
 public:
  // At most one is set. Neither: more input is needed, or some was skipped.
  struct Result {
    Message frame;
    Throwable error;
  };

  // No delimiters means "\r\n" and "\n".
  DelimiterSplitter(int32_t maxFrameLength, bool stripDelimiter, bool failFast, std::vector<std::string> delimiters);

  bool splitsLines() const { return delimiters_.empty(); }
  Result next(ByteBuf& in);
  // From now on, the start of a delimiter at the end of the input is plain content.
  void endOfInput() { ended_ = true; }

 private:
  // Each moves scanned_ to the first place where a delimiter is or may be, and returns its length if it is complete.
  size_t findLineEnd(std::string_view text);
  size_t findDelimiter(std::string_view text);

  std::vector<std::string> delimiters_;
  std::string firstBytes_;
  size_t scanned_ = 0;   // From the reader index.
  int64_t skipped_ = 0;  // Of a frame that is too long.
  const int32_t maxFrameLength_;
  const bool stripDelimiter_;
  const bool failFast_;
  bool ended_ = false;
};

}  // namespace netty::internal
