#include "netty_cpp/handler/codec/http/multipart/internal/url_encoded_parser.h"

#include <algorithm>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/handler/codec/http/multipart/multipart_exceptions.h"

namespace netty::internal {

// One line ending at the end of the body, as a file or `echo` gives it, is no part of the form.
void UrlEncodedParser::parse(std::string_view& input, bool atEnd) {
  std::string_view text = input;
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  const size_t size = text.size();
  while (entries().current() ? readValue(text, atEnd) : readName(text, atEnd)) {
  }
  input.remove_prefix(size - text.size());
}

bool UrlEncodedParser::readName(std::string_view& input, bool atEnd) {
  const HttpPostDecoderConfig& config = entries().config();
  const std::string_view window = input.substr(0, size_t{1} + config.maxBufferedBytes);
  const auto endsName = [](char c) { return c == '=' || c == '&'; };
  searched_ = std::ranges::find_if(window.substr(std::min(searched_, window.size())), endsName) - window.begin();
  if (searched_ > static_cast<size_t>(config.maxBufferedBytes)) {
    throw TooLongFormFieldException("a field's name is over the limit of " + std::to_string(config.maxBufferedBytes) +
                                    " bytes that maxBufferedBytes sets");
  }
  if (searched_ == input.size() && (!atEnd || !isForm_ || input.empty())) return false;
  const std::string_view name = input.substr(0, std::exchange(searched_, 0));
  const bool hasValue = input.substr(name.size()).starts_with('=');
  input.remove_prefix(std::min(name.size() + 1, input.size()));
  if (name.empty() && !hasValue) return true;
  decoded_.clear();
  http::appendPercentDecoded(decoded_, name, ' ');
  entries().beginField(CharsetUtil::decode(decoded_, charsetOfNames(config.charset)));
  if (!hasValue) addContent({}, true);
  return true;
}

bool UrlEncodedParser::readValue(std::string_view& input, bool atEnd) {
  // A long value is decoded in slices, so that a whole body in one buffer is not copied whole.
  constexpr size_t kSlice = 64 * 1024;
  std::string_view value = input.substr(0, kSlice);
  const size_t ampersand = value.find('&');
  const bool hasMore = ampersand != value.npos || input.size() > kSlice;
  const bool last = ampersand != value.npos || (atEnd && !hasMore);
  value = value.substr(0, ampersand);
  if (!last) {
    // An escape that is cut waits for its digits.
    value = value.substr(0, value.find('%', value.size() - std::min<size_t>(value.size(), 2)));
  }
  input.remove_prefix(value.size() + (ampersand != value.npos ? 1 : 0));
  decoded_.clear();
  http::appendPercentDecoded(decoded_, value, ' ');
  const auto size = static_cast<int32_t>(decoded_.size());
  entries().add(ByteBufAllocator::defaultAllocator().buffer(size).writeBytes(decoded_), last);
  return hasMore;
}

}  // namespace netty::internal
