#include "netty_cpp/handler/codec/http/http_content_decompressor.h"

#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/compression/internal/inflater.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

HttpContentDecompressor::HttpContentDecompressor(bool strict, int64_t maxInflatedSize)
    : DecompressingHandler("the body"), strict_(strict), maxInflatedSize_(maxInflatedSize) {
  internal::checkAtLeast(1, maxInflatedSize, "maxInflatedSize");
}

void HttpContentDecompressor::accept(ChannelHandlerContext& ctx, Message& msg) {
  if (!msg.is<HttpObject>()) return;
  if (hasFailed()) return msg.reset();
  auto* head = msg.as<HttpMessage>();
  if (head != nullptr) begin(*head);
  if (const auto* content = msg.as<HttpContent>(); content != nullptr && decompressor_) {
    decompress(*decompressor_, content->content(), head != nullptr ? Shape::kWhole : Shape::kPieces);
  }
}

void HttpContentDecompressor::begin(HttpMessage& head) {
  decompressor_.reset();
  const std::vector<AsciiString> codings = head.headers().getAll(HttpHeaderNames::kContentEncoding);
  if (codings.size() != 1 || head.decoderResult().isFailure()) return;
  const auto is = [&](std::string_view name) { return codings.front().contentEqualsIgnoreCase(name); };
  if (is("gzip") || is("x-gzip")) {
    decompressor_ = std::make_unique<internal::Inflater>(ZlibWrapper::kGzip, true);
  } else if (is("deflate") || is("x-deflate")) {
    decompressor_ =
        std::make_unique<internal::Inflater>(strict_ ? ZlibWrapper::kZlib : ZlibWrapper::kZlibOrNone, false);
  } else {
    return;
  }
  allow(maxInflatedSize_);
  head.headers().remove(HttpHeaderNames::kContentEncoding).remove(HttpHeaderNames::kContentLength);
  // A request that says nothing has no body, so where it is forwarded its content would be taken for another request.
  const bool endsWithConnection = head.is<HttpResponse>() && head.protocolVersion() < HttpVersion::kHttp11;
  HttpUtil::setTransferEncodingChunked(head, !head.is<HttpContent>() && !endsWithConnection);
}

Message HttpContentDecompressor::wrap(Message& source, ByteBuf piece, bool isLast) {
  if (!isLast) return make<DefaultHttpContent>(std::move(piece));
  HttpContent& content = *source.as<HttpContent>();
  const bool isSound = content.decoderResult().isSuccess();
  if (content.is<LastHttpContent>()) {
    // A message with no body at all, such as the answer to HEAD, is complete.
    if (isSound && decompressor_->hasBegun() && !decompressor_->isFinished()) {
      throw DecompressionException("the body ends before its compressed stream does");
    }
    decompressor_.reset();
  } else if (isSound && !piece.isReadable()) {
    return {};
  }
  if (auto* head = source.as<HttpMessage>()) HttpUtil::setContentLength(*head, piece.readableBytes());
  content.content() = std::move(piece);
  return std::move(source);
}

}  // namespace netty
