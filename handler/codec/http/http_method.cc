#include "netty_cpp/handler/codec/http/http_method.h"

#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

constinit const HttpMethod HttpMethod::kOptions(AsciiString::cached("OPTIONS"));
constinit const HttpMethod HttpMethod::kGet(AsciiString::cached("GET"));
constinit const HttpMethod HttpMethod::kHead(AsciiString::cached("HEAD"));
constinit const HttpMethod HttpMethod::kPost(AsciiString::cached("POST"));
constinit const HttpMethod HttpMethod::kPut(AsciiString::cached("PUT"));
constinit const HttpMethod HttpMethod::kPatch(AsciiString::cached("PATCH"));
constinit const HttpMethod HttpMethod::kDelete(AsciiString::cached("DELETE"));
constinit const HttpMethod HttpMethod::kTrace(AsciiString::cached("TRACE"));
constinit const HttpMethod HttpMethod::kConnect(AsciiString::cached("CONNECT"));

HttpMethod HttpMethod::lookUp(std::string_view name) {
  for (const HttpMethod* known : {&kPost, &kHead, &kPut, &kDelete, &kOptions, &kPatch, &kConnect, &kTrace}) {
    if (known->name_ == name) return *known;
  }
  if (!internal::http::isToken(name)) {
    throw IllegalArgumentException(internal::http::excerpt(name) + " is not an HTTP method");
  }
  return HttpMethod(AsciiString(name));
}

}  // namespace netty
