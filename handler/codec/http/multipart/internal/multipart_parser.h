// MultipartParser reads multipart/form-data (RFC 7578), and a multipart/mixed part within it (RFC 2388). Internal.
//
// The first delimiter's line says whether lines end with CRLF or with LF. Only that ending goes before a later
// delimiter, so no byte of a file is ever taken for a part of one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/http/multipart/internal/form_parser.h"

namespace netty::internal {

class MultipartParser final : public FormParser {
 public:
  MultipartParser(FormEntries&& entries, std::string_view boundary);

 private:
  // kSkipping is before the first delimiter of a form or a nested part, and after the last of a nested part.
  enum class State : uint8_t { kSkipping, kHeaders, kContent, kEpilogue };
  struct Match;

  void parse(std::string_view& input, bool atEnd) override;
  // These are false if they need more input.
  bool readToDelimiter(std::string_view& input, bool atEnd);
  bool readHeaders(std::string_view& input);

  Match findDelimiter(std::string_view input, bool atEnd);
  static Match matchAt(std::string_view input, size_t start, std::string_view delimiter, bool atEnd);
  void beginPart(PartHeaders&& part);

  std::string delimiter_;       // CRLF, two hyphens and the boundary.
  std::string outerDelimiter_;  // Empty unless this is within a nested part.
  std::string nestedName_;
  size_t nestedCount_ = 0;
  size_t searched_ = 0;  // Of the headers.
  State state_ = State::kSkipping;
  bool atStartOfLine_ = true;  // Then a delimiter needs no line ending before it.
  bool hasCr_ = false;
};

}  // namespace netty::internal
