// Servers send responses that RFC 9112 forbids and that clients read all the same. These put the headers of such a
// response in order, so that whoever is sent them next can read them in only one way. No request is repaired. Internal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/http/http_message.h"
#include "netty_cpp/util/throwable.h"

namespace netty::internal {

// Where a body ends.
struct HttpFraming {
  std::optional<int64_t> length;
  bool chunked = false;
  // Another reader could find another end, so whatever follows the body cannot be trusted.
  bool inDoubt = false;
};

class HttpResponseRepair {
 public:
  // Joins folded lines, and drops the blanks before colons. The lines have passed a tolerant HttpFieldsParser.
  HttpHeaders unfold(std::string_view lines);
  // Finds the framing in the unfolded headers. Gives the fault if they leave no single reading to prefer.
  Throwable readFraming(const HttpHeaders& headers);
  // Leaves one framing in the headers, beside the codings that remain to be undone, and says how to read the body.
  HttpFraming settle(HttpMessage& response, bool hasBody) const;

 private:
  HttpFraming framing_;
  std::string otherCodings_;  // All but chunked and identity.
};

}  // namespace netty::internal
