// The codecs that both ends use.
#pragma once

#include "netty_cpp/examples/rpc/rpc.pb.h"
#include "netty_cpp/handler/codec/protobuf/protobuf_decoder.h"
#include "netty_cpp/handler/codec/protobuf/protobuf_encoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_frame_decoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_length_field_prepender.h"
#include "netty_cpp/netty.h"

namespace rpc {

inline constexpr int32_t kMaxMessage = 1024 * 1024;

template <class Inbound>
netty::ChannelPipeline& addCodecs(netty::ChannelPipeline& pipeline) {
  using namespace netty;
  return pipeline.addLast(make<ProtobufVarint32FrameDecoder>(kMaxMessage),
                          make<ProtobufDecoder>(Inbound::default_instance()),
                          make<ProtobufVarint32LengthFieldPrepender>(), make<ProtobufEncoder>());
}

}  // namespace rpc
