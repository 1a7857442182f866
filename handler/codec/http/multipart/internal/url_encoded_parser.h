// UrlEncodedParser reads application/x-www-form-urlencoded. Internal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/handler/codec/http/multipart/internal/form_parser.h"

namespace netty::internal {

class UrlEncodedParser final : public FormParser {
 public:
  // Unless the request says that it is a form, text at its end that has no "=" is no field. So JSON, say, gives none.
  UrlEncodedParser(FormEntries&& entries, bool isForm) : FormParser(std::move(entries)), isForm_(isForm) {}

 private:
  void parse(std::string_view& input, bool atEnd) override;
  // These are false if they need more input.
  bool readName(std::string_view& input, bool atEnd);
  bool readValue(std::string_view& input, bool atEnd);

  std::string decoded_;
  size_t searched_ = 0;  // Of the name.
  const bool isForm_;
};

}  // namespace netty::internal
