#include "netty_cpp/handler/codec/http/http_response_status.h"

#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

#define NETTY_STATUSES(X)                                                  \
  X(kContinue, 100, "Continue")                                            \
  X(kSwitchingProtocols, 101, "Switching Protocols")                       \
  X(kProcessing, 102, "Processing")                                        \
  X(kEarlyHints, 103, "Early Hints")                                       \
  X(kOk, 200, "OK")                                                        \
  X(kCreated, 201, "Created")                                              \
  X(kAccepted, 202, "Accepted")                                            \
  X(kNonAuthoritativeInformation, 203, "Non-Authoritative Information")    \
  X(kNoContent, 204, "No Content")                                         \
  X(kResetContent, 205, "Reset Content")                                   \
  X(kPartialContent, 206, "Partial Content")                               \
  X(kMultiStatus, 207, "Multi-Status")                                     \
  X(kMultipleChoices, 300, "Multiple Choices")                             \
  X(kMovedPermanently, 301, "Moved Permanently")                           \
  X(kFound, 302, "Found")                                                  \
  X(kSeeOther, 303, "See Other")                                           \
  X(kNotModified, 304, "Not Modified")                                     \
  X(kUseProxy, 305, "Use Proxy")                                           \
  X(kTemporaryRedirect, 307, "Temporary Redirect")                         \
  X(kPermanentRedirect, 308, "Permanent Redirect")                         \
  X(kBadRequest, 400, "Bad Request")                                       \
  X(kUnauthorized, 401, "Unauthorized")                                    \
  X(kPaymentRequired, 402, "Payment Required")                             \
  X(kForbidden, 403, "Forbidden")                                          \
  X(kNotFound, 404, "Not Found")                                           \
  X(kMethodNotAllowed, 405, "Method Not Allowed")                          \
  X(kNotAcceptable, 406, "Not Acceptable")                                 \
  X(kProxyAuthenticationRequired, 407, "Proxy Authentication Required")    \
  X(kRequestTimeout, 408, "Request Timeout")                               \
  X(kConflict, 409, "Conflict")                                            \
  X(kGone, 410, "Gone")                                                    \
  X(kLengthRequired, 411, "Length Required")                               \
  X(kPreconditionFailed, 412, "Precondition Failed")                       \
  X(kRequestEntityTooLarge, 413, "Request Entity Too Large")               \
  X(kRequestUriTooLong, 414, "Request-URI Too Long")                       \
  X(kUnsupportedMediaType, 415, "Unsupported Media Type")                  \
  X(kRequestedRangeNotSatisfiable, 416, "Requested Range Not Satisfiable") \
  X(kExpectationFailed, 417, "Expectation Failed")                         \
  X(kMisdirectedRequest, 421, "Misdirected Request")                       \
  X(kUnprocessableEntity, 422, "Unprocessable Entity")                     \
  X(kLocked, 423, "Locked")                                                \
  X(kFailedDependency, 424, "Failed Dependency")                           \
  X(kUnorderedCollection, 425, "Unordered Collection")                     \
  X(kUpgradeRequired, 426, "Upgrade Required")                             \
  X(kPreconditionRequired, 428, "Precondition Required")                   \
  X(kTooManyRequests, 429, "Too Many Requests")                            \
  X(kRequestHeaderFieldsTooLarge, 431, "Request Header Fields Too Large")  \
  X(kInternalServerError, 500, "Internal Server Error")                    \
  X(kNotImplemented, 501, "Not Implemented")                               \
  X(kBadGateway, 502, "Bad Gateway")                                       \
  X(kServiceUnavailable, 503, "Service Unavailable")                       \
  X(kGatewayTimeout, 504, "Gateway Timeout")                               \
  X(kHttpVersionNotSupported, 505, "HTTP Version Not Supported")           \
  X(kVariantAlsoNegotiates, 506, "Variant Also Negotiates")                \
  X(kInsufficientStorage, 507, "Insufficient Storage")                     \
  X(kNotExtended, 510, "Not Extended")                                     \
  X(kNetworkAuthenticationRequired, 511, "Network Authentication Required")

namespace netty {

#define NETTY_DEFINE(name, code, reason) constinit const HttpResponseStatus HttpResponseStatus::name(reason, code);
NETTY_STATUSES(NETTY_DEFINE)

namespace {

const HttpResponseStatus* knownStatus(int32_t code) {
#define NETTY_CASE(name, code, reason) \
  case code:                           \
    return &HttpResponseStatus::name;
  switch (code) { NETTY_STATUSES(NETTY_CASE) }
  return nullptr;
}

}  // namespace

HttpResponseStatus::HttpResponseStatus(int32_t code, std::string_view reasonPhrase)
    : reason_(reasonPhrase), code_(code) {
  if (code < 100 || code > 999) throw IllegalArgumentException(std::to_string(code) + " is not a status of 100 to 999");
  if (!internal::http::isFieldText(reasonPhrase)) {
    throw IllegalArgumentException("the reason " + internal::http::excerpt(reasonPhrase) + " has a control character");
  }
}

HttpResponseStatus HttpResponseStatus::valueOf(int32_t code) {
  if (const HttpResponseStatus* known = knownStatus(code)) return *known;
  static constexpr const char* kClasses[] = {"Unknown Status", "Informational", "Success",
                                             "Redirection",    "Client Error",  "Server Error"};
  return {code, std::string(kClasses[code > 0 && code < 600 ? code / 100 : 0]) + " (" + std::to_string(code) + ")"};
}

HttpResponseStatus HttpResponseStatus::valueOf(int32_t code, std::string_view reasonPhrase) {
  const HttpResponseStatus* known = knownStatus(code);
  return known != nullptr && known->reason_ == reasonPhrase ? *known : HttpResponseStatus(code, reasonPhrase);
}

std::string HttpResponseStatus::toString() const { return std::to_string(code_) + " " + reason_.toString(); }

}  // namespace netty
