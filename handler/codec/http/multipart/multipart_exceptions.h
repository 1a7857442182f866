// The exceptions of forms. HttpPostRequestDecoder and HttpPostRequestEncoder also have them as members, as in Netty.
#pragma once

#include "netty_cpp/handler/codec/codec_exceptions.h"

namespace netty {

// The form is malformed, or else the cause says why it could not be stored.
class ErrorDataDecoderException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

// All of the form was asked for before its end.
class NotEnoughDataDecoderException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

class TooManyFormFieldsException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

// A name, a part's headers or a value is over its limit.
class TooLongFormFieldException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

class ErrorDataEncoderException : public EncoderException {
 public:
  using EncoderException::EncoderException;
};

}  // namespace netty
