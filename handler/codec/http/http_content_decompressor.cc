#include "netty_cpp/handler/codec/http/http_content_decompressor.h"

#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/util/argument_checks.h"

namespace netty {

HttpContentDecompressor::HttpContentDecompressor(bool strict, int64_t maxInflatedSize)
    : strict_(strict), maxInflatedSize_(maxInflatedSize) {
  internal::checkAtLeast(1, maxInflatedSize, "maxInflatedSize");
}

void HttpContentDecompressor::decode(ChannelHandlerContext& ctx, HttpObject& msg, MessageList& out) {
  if (failed_) return;
  auto* head = msg.as<HttpMessage>();
  if (head != nullptr) begin(*head);
  auto* content = msg.as<HttpContent>();
  if (inflater_ && content != nullptr) {
    failed_ = true;  // Unless it returns.
    content->content() = inflate(ctx, *content);
    failed_ = false;
    if (head != nullptr) HttpUtil::setContentLength(*head, content->content().readableBytes());
    if (msg.is<LastHttpContent>()) {
      inflater_.reset();
    } else if (!content->content().isReadable() && msg.decoderResult().isSuccess()) {
      return;
    }
  }
  out.add(msg);
}

void HttpContentDecompressor::begin(HttpMessage& head) {
  inflater_.reset();
  const std::vector<AsciiString> codings = head.headers().getAll(HttpHeaderNames::kContentEncoding);
  if (codings.size() != 1 || head.decoderResult().isFailure()) return;
  const auto is = [&](std::string_view name) { return codings.front().contentEqualsIgnoreCase(name); };
  if (is("gzip") || is("x-gzip")) {
    inflater_.emplace(ZlibWrapper::kGzip, true);
  } else if (is("deflate") || is("x-deflate")) {
    inflater_.emplace(strict_ ? ZlibWrapper::kZlib : ZlibWrapper::kZlibOrNone, false);
  } else {
    return;
  }
  allowance_ = maxInflatedSize_;
  head.headers().remove(HttpHeaderNames::kContentEncoding).remove(HttpHeaderNames::kContentLength);
  // A request that says nothing has no body, so where it is forwarded its content would be taken for another request.
  const bool endsWithConnection = head.is<HttpResponse>() && head.protocolVersion() < HttpVersion::kHttp11;
  HttpUtil::setTransferEncodingChunked(head, !head.is<HttpContent>() && !endsWithConnection);
}

ByteBuf HttpContentDecompressor::inflate(ChannelHandlerContext& ctx, const HttpContent& content) {
  std::optional<ByteBuf> output = inflater_->inflate(ctx.alloc(), content.content().readableView(), allowance_);
  if (!output)
    throw DecompressionException("the body inflates to more than " + std::to_string(maxInflatedSize_) + " bytes");
  allowance_ -= output->readableBytes();
  // A message with no body at all, such as the answer to HEAD, is complete.
  if (content.is<LastHttpContent>() && content.decoderResult().isSuccess() && inflater_->hasBegun() &&
      !inflater_->isFinished()) {
    throw DecompressionException("the body ends before its compressed stream does");
  }
  return std::move(*output);
}

}  // namespace netty
