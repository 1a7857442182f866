// HttpAnswerOrder follows the responses that pass a handler, and tells whether every request that the handler has
// passed on has had all of its response. Internal.
#pragma once

#include <cstdint>

#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/transport/message.h"

namespace netty::internal {

class HttpAnswerOrder {
 public:
  void notePassedOn() { ++unfinished_; }
  bool hasUnfinished() const { return unfinished_ > 0; }
  // For each message that is written while hasUnfinished().
  void noteWritten(const Message& msg) {
    const auto* whole = msg.as<DefaultFullHttpResponse>();
    if (whole == nullptr) return notePartWritten(msg);
    inInterim_ = whole->status().isInterim();
    if (!inInterim_) --unfinished_;
  }

 private:
  void notePartWritten(const Message& msg);

  int32_t unfinished_ = 0;
  bool inInterim_ = false;
};

}  // namespace netty::internal
