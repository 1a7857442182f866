// HttpObject, the base of all that the HTTP codecs read and write. One message is this sequence, or one Full* object:
//
//   HttpRequest or HttpResponse, any number of HttpContent, LastHttpContent
//
// Create them with make<Default...>(). They may move between threads, but only one may use them at a time.
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/codec_exceptions.h"
#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class TooLongHttpLineException : public TooLongFrameException {
 public:
  using TooLongFrameException::TooLongFrameException;
};

class TooLongHttpHeaderException : public TooLongFrameException {
 public:
  using TooLongFrameException::TooLongFrameException;
};

class TooLongHttpContentException : public TooLongFrameException {
 public:
  using TooLongFrameException::TooLongFrameException;
};

// A decoder reports malformed input in the object that it was decoding, not as an exception.
class DecoderResult {
 public:
  static DecoderResult success() { return {}; }
  static DecoderResult failure(Throwable cause) {
    if (!cause) throw NullPointerException("a failed DecoderResult needs a cause");
    DecoderResult result;
    result.cause_ = std::move(cause);
    return result;
  }

  bool isSuccess() const { return !cause_; }
  bool isFailure() const { return !isSuccess(); }
  const Throwable& cause() const { return cause_; }
  std::string toString() const { return cause_ ? "failure(" + cause_.toString() + ")" : "success"; }

 private:
  Throwable cause_;
};

class HttpObject : public virtual ReferenceCounted {
 public:
  const DecoderResult& decoderResult() const { return decoderResult_; }
  void setDecoderResult(DecoderResult result) { decoderResult_ = std::move(result); }

 protected:
  HttpObject() = default;

 private:
  DecoderResult decoderResult_;
};

}  // namespace netty
