// The exceptions of encoders and decoders. Anything else that decode() or encode() throws becomes the cause of a
// DecoderException or an EncoderException.
#pragma once

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class CodecException : public RuntimeException {
 public:
  using RuntimeException::RuntimeException;
};

class DecoderException : public CodecException {
 public:
  using CodecException::CodecException;
};

class EncoderException : public CodecException {
 public:
  using CodecException::CodecException;
};

class CorruptedFrameException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

class TooLongFrameException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

class PrematureChannelClosureException : public CodecException {
 public:
  using CodecException::CodecException;
};

class UnsupportedMessageTypeException : public CodecException {
 public:
  using CodecException::CodecException;
};

namespace internal {

// The exception being handled if it is an E, or else an E that it caused.
template <class E>
Throwable currentAs() {
  Throwable thrown = Throwable::current();
  return thrown.is<E>() ? thrown : Throwable(E(thrown));
}

}  // namespace internal
}  // namespace netty
