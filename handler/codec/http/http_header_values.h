// Common header values, and parts of them.
#pragma once

#include <string_view>

#include "netty_cpp/util/requirements.h"

namespace netty {

struct HttpHeaderValues {
  static constexpr std::string_view kApplicationJson = "application/json";
  static constexpr std::string_view kApplicationOctetStream = "application/octet-stream";
  static constexpr std::string_view kApplicationXWwwFormUrlencoded = "application/x-www-form-urlencoded";
  static constexpr std::string_view kApplicationXml = "application/xml";
  static constexpr std::string_view kAttachment = "attachment";
  static constexpr std::string_view kBase64 = "base64";
  static constexpr std::string_view kBinary = "binary";
  static constexpr std::string_view kBoundary = "boundary";
  static constexpr std::string_view kBr = "br";
  static constexpr std::string_view kBytes = "bytes";
  static constexpr std::string_view kCharset = "charset";
  static constexpr std::string_view kChunked = "chunked";
  static constexpr std::string_view kClose = "close";
  static constexpr std::string_view kContinue = "100-continue";
  static constexpr std::string_view kDeflate = "deflate";
  static constexpr std::string_view kFile = "file";
  static constexpr std::string_view kFilename = "filename";
  static constexpr std::string_view kFormData = "form-data";
  static constexpr std::string_view kGzip = "gzip";
  static constexpr std::string_view kIdentity = "identity";
  static constexpr std::string_view kKeepAlive = "keep-alive";
  static constexpr std::string_view kMaxAge = "max-age";
  static constexpr std::string_view kMultipartFormData = "multipart/form-data";
  static constexpr std::string_view kMultipartMixed = "multipart/mixed";
  static constexpr std::string_view kMustRevalidate = "must-revalidate";
  static constexpr std::string_view kName = "name";
  static constexpr std::string_view kNoCache = "no-cache";
  static constexpr std::string_view kNoStore = "no-store";
  static constexpr std::string_view kNoTransform = "no-transform";
  static constexpr std::string_view kNone = "none";
  static constexpr std::string_view kPrivate = "private";
  static constexpr std::string_view kPublic = "public";
  static constexpr std::string_view kQuotedPrintable = "quoted-printable";
  static constexpr std::string_view kTextCss = "text/css";
  static constexpr std::string_view kTextEventStream = "text/event-stream";
  static constexpr std::string_view kTextHtml = "text/html";
  static constexpr std::string_view kTextPlain = "text/plain";
  static constexpr std::string_view kTrailers = "trailers";
  static constexpr std::string_view kUpgrade = "upgrade";
  static constexpr std::string_view kWebsocket = "websocket";
  static constexpr std::string_view kZero = "0";
  static constexpr std::string_view kZstd = "zstd";
};

}  // namespace netty
