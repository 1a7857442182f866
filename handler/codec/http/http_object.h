// HttpObject, the base of all that the HTTP codecs read and write. One message is this sequence, or one Full* object:
//
//   HttpRequest or HttpResponse, any number of HttpContent, LastHttpContent
//
// Create them with make<Default...>(). They may move between threads, but only one may use them at a time.
#pragma once

#include <string>
#include <utility>

#include "netty_cpp/handler/codec/decoder_result_provider.h"
#include "netty_cpp/handler/codec/http/http_exceptions.h"
#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/throwable.h"

namespace netty {

class HttpObject : public DecoderResultProvider {
 protected:
  HttpObject() = default;
};

}  // namespace netty
