// What the fragments of code in these pages take for granted.
#pragma once

#include "gtest/gtest.h"
#include "netty_cpp/buffer/byte_buf_output_stream.h"
#include "netty_cpp/examples/rpc/rpc.pb.h"
#include "netty_cpp/handler/codec/compression/brotli.h"
#include "netty_cpp/handler/codec/compression/zstd_decoder.h"
#include "netty_cpp/handler/codec/compression/zstd_encoder.h"
#include "netty_cpp/handler/codec/http/cors/cors_handler.h"
#include "netty_cpp/handler/codec/http/full_http_request.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_client_codec.h"
#include "netty_cpp/handler/codec/http/http_content_compressor.h"
#include "netty_cpp/handler/codec/http/http_object_aggregator.h"
#include "netty_cpp/handler/codec/http/http_server_codec.h"
#include "netty_cpp/handler/codec/http/http_server_keep_alive_handler.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_decoder.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_request_encoder.h"
#include "netty_cpp/handler/codec/http2/http2_client_upgrade_codec.h"
#include "netty_cpp/handler/codec/http2/http2_frame_codec_builder.h"
#include "netty_cpp/handler/codec/http2/http2_multiplex_handler.h"
#include "netty_cpp/handler/codec/http2/http2_stream_frame_to_http_object_codec.h"
#include "netty_cpp/handler/codec/http2/http_to_http2_connection_handler.h"
#include "netty_cpp/handler/codec/http2/inbound_http2_to_http_adapter.h"
#include "netty_cpp/handler/codec/http2/pool/http2_stream_pool.h"
#include "netty_cpp/handler/codec/length_field_based_frame_decoder.h"
#include "netty_cpp/handler/codec/length_field_prepender.h"
#include "netty_cpp/handler/codec/protobuf/protobuf_decoder.h"
#include "netty_cpp/handler/codec/protobuf/protobuf_encoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_frame_decoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_length_field_prepender.h"
#include "netty_cpp/handler/codec/string_decoder.h"
#include "netty_cpp/handler/codec/string_encoder.h"
#include "netty_cpp/handler/codec/websocket/web_socket_client_protocol_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_frame_aggregator.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_compression_handler.h"
#include "netty_cpp/handler/codec/websocket/web_socket_server_protocol_handler.h"
#include "netty_cpp/handler/ssl/reloadable_ssl_context.h"
#include "netty_cpp/handler/ssl/ssl_context_builder.h"
#include "netty_cpp/netty.h"

using namespace netty;
using namespace std::chrono_literals;

using MyHandler = ChannelInboundHandlerAdapter;
using rpc::Request;

void runScenario(ByteBufAllocator& alloc);

#define SNIPPET_PARAMETERS                                                                                     \
  ChannelHandlerContext &ctx, ChannelPipeline &pipeline, Channel &ch, const std::string &path, ByteBuf header, \
      ByteBuf payload, ByteBuf trailer
