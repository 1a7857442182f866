// The exceptions of the compression codecs.
#pragma once

#include "netty_cpp/handler/codec/codec_exceptions.h"

namespace netty {

class CompressionException : public EncoderException {
 public:
  using EncoderException::EncoderException;
};

class DecompressionException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

}  // namespace netty
