// HttpResponseStatus, a value: a code and its reason phrase. Only the code counts in comparisons.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "netty_cpp/util/ascii_string.h"

namespace netty {
namespace internal {

// A status code as it stands in a status line: three digits and a space.
struct StatusCodeText {
  constexpr explicit StatusCodeText(int32_t code) : chars{digit(code / 100), digit(code / 10), digit(code), ' '} {}
  static constexpr char digit(int32_t number) { return static_cast<char>('0' + number % 10); }

  std::array<char, 4> chars;
};

}  // namespace internal

enum class HttpStatusClass : uint8_t { kUnknown, kInformational, kSuccess, kRedirection, kClientError, kServerError };

class HttpResponseStatus {
 public:
  static const HttpResponseStatus kContinue, kSwitchingProtocols, kProcessing, kEarlyHints;
  static const HttpResponseStatus kOk, kCreated, kAccepted, kNonAuthoritativeInformation, kNoContent, kResetContent,
      kPartialContent, kMultiStatus;
  static const HttpResponseStatus kMultipleChoices, kMovedPermanently, kFound, kSeeOther, kNotModified, kUseProxy,
      kTemporaryRedirect, kPermanentRedirect;
  static const HttpResponseStatus kBadRequest, kUnauthorized, kPaymentRequired, kForbidden, kNotFound,
      kMethodNotAllowed, kNotAcceptable, kProxyAuthenticationRequired, kRequestTimeout, kConflict, kGone,
      kLengthRequired, kPreconditionFailed, kRequestEntityTooLarge, kRequestUriTooLong, kUnsupportedMediaType,
      kRequestedRangeNotSatisfiable, kExpectationFailed, kMisdirectedRequest, kUnprocessableEntity, kLocked,
      kFailedDependency, kUnorderedCollection, kUpgradeRequired, kPreconditionRequired, kTooManyRequests,
      kRequestHeaderFieldsTooLarge;
  static const HttpResponseStatus kInternalServerError, kNotImplemented, kBadGateway, kServiceUnavailable,
      kGatewayTimeout, kHttpVersionNotSupported, kVariantAlsoNegotiates, kInsufficientStorage, kNotExtended,
      kNetworkAuthenticationRequired;

  // These throw IllegalArgumentException for a code outside 100 to 999, and for a reason with CR, LF or another control
  // character but tab.
  HttpResponseStatus(int32_t code, std::string_view reasonPhrase);
  static HttpResponseStatus valueOf(int32_t code);
  static HttpResponseStatus valueOf(int32_t code, std::string_view reasonPhrase);

  int32_t code() const { return code_; }
  const AsciiString& reasonPhrase() const { return reason_; }
  HttpStatusClass codeClass() const { return static_cast<HttpStatusClass>(code_ < 600 ? codeText_.chars[0] - '0' : 0); }
  // 1xx other than 101: the request's real response is still to come.
  bool isInterim() const { return code_ < 200 && code_ != 101; }
  // 1xx, 204 and 304 end with their headers, whatever those say.
  bool isContentAlwaysEmpty() const { return code_ < 200 || code_ == 204 || code_ == 304; }
  std::string toString() const;

  bool operator==(const HttpResponseStatus& other) const { return code_ == other.code_; }
  template <class H>
  friend H AbslHashValue(H state, const HttpResponseStatus& status) {
    return H::combine(std::move(state), status.code_);
  }

  // For the library's encoder.
  internal::StatusCodeText codeText() const { return codeText_; }

 private:
  constexpr HttpResponseStatus(std::string_view literal, int32_t code)
      : reason_(AsciiString::cached(literal)), code_(code) {}

  AsciiString reason_;
  int32_t code_;
  internal::StatusCodeText codeText_{code_};
};

}  // namespace netty
