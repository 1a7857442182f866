#include "netty_cpp/handler/codec/http/http_content_decompressor.h"

#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/compression/internal/content_codings.h"
#include "netty_cpp/handler/codec/http/http_header_names.h"
#include "netty_cpp/handler/codec/http/http_response.h"
#include "netty_cpp/handler/codec/http/http_util.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/internal/stream_channel.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

// The codings that a header names, but for chunked, which the codec has undone.
std::vector<std::string> codingsOf(const HttpMessage& head, const HttpHeaderName& header) {
  std::vector<std::string> codings;
  for (const AsciiString& value : head.headers().getAll(header)) {
    for (std::string_view list = value; !list.empty();) {
      const std::string_view coding = internal::http::takeElement(list);
      if (!AsciiString::contentEqualsIgnoreCase(coding, HttpHeaderValues::kChunked)) codings.emplace_back(coding);
    }
  }
  return codings;
}

}  // namespace

HttpContentDecompressor::HttpContentDecompressor(bool strict, int64_t maxInflatedSize)
    : DecompressingHandler("the body"), strict_(strict), maxInflatedSize_(maxInflatedSize) {
  internal::checkAtLeast(1, maxInflatedSize, "maxInflatedSize");
}

void HttpContentDecompressor::accept(ChannelHandlerContext& ctx, Message& msg) {
  if (!msg.is<HttpObject>()) return;
  if (hasFailed()) return msg.reset();
  auto* head = msg.as<HttpMessage>();
  if (head != nullptr) begin(ctx.channel(), *head);
  if (const auto* content = msg.as<HttpContent>(); content != nullptr && decompressor_) {
    decompress(*decompressor_, content->content(), head != nullptr ? Shape::kWhole : Shape::kPieces);
  }
}

void HttpContentDecompressor::begin(Channel& channel, HttpMessage& head) {
  decompressor_.reset();
  // A transfer coding lies outside any content coding, so it is the one to undo if there are both.
  std::vector<std::string> codings = codingsOf(head, HttpHeaderNames::kTransferEncoding);
  const HttpHeaderName header =
      codings.empty() ? HttpHeaderNames::kContentEncoding : HttpHeaderNames::kTransferEncoding;
  if (codings.empty()) codings = codingsOf(head, header);
  if (codings.size() != 1 || head.decoderResult().isFailure()) return;
  decompressor_ = internal::decompressorFor(codings.front(), strict_);
  if (!decompressor_) return;
  if (channel.is<internal::StreamChannel>()) decompressor_->countWindowFor(*channel.parent());
  allow(maxInflatedSize_);
  head.headers().remove(header).remove(HttpHeaderNames::kContentLength);
  // A request that says nothing has no body, so where it is forwarded its content would be taken for another request.
  const bool endsWithConnection = head.is<HttpResponse>() && head.protocolVersion() < HttpVersion::kHttp11;
  const bool chunked = !head.is<HttpContent>() && !endsWithConnection;
  if (chunked != HttpUtil::isTransferEncodingChunked(head)) HttpUtil::setTransferEncodingChunked(head, chunked);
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
