// DecoderResultProvider, the base of the messages that carry their decoder's verdict.
//
//   if (const auto* decoded = msg.as<DecoderResultProvider>()) valid = decoded->decoderResult().isSuccess();
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/decoder_result.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class DecoderResultProvider : public virtual ReferenceCounted {
 public:
  const DecoderResult& decoderResult() const { return decoderResult_; }
  void setDecoderResult(DecoderResult result) { decoderResult_ = std::move(result); }

 protected:
  DecoderResultProvider() = default;

 private:
  DecoderResult decoderResult_;
};

}  // namespace netty
