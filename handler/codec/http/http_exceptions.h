// What the HTTP codecs report of input that is over a limit.
#pragma once

#include "netty_cpp/handler/codec/codec_exceptions.h"

namespace netty {

class TooLongHttpLineException : public TooLongFrameException {
 public:
  using TooLongFrameException::TooLongFrameException;
};

class TooLongHttpHeaderException : public TooLongFrameException {
 public:
  using TooLongFrameException::TooLongFrameException;
};

class HttpHeadTimeoutException : public DecoderException, public internal::TimedOut {
 public:
  using DecoderException::DecoderException;
};

class TooLongHttpContentException : public TooLongFrameException {
 public:
  using TooLongFrameException::TooLongFrameException;
};

}  // namespace netty
