// HttpPostRequestDecoder reads the form in one request's body, which is multipart/form-data or else URL-encoded. It is
// no handler: make one for each request, and offer it the content as that arrives.
//
//   decoder->offer(content);
//   while (const Ref<InterfaceHttpData> data = decoder->next()) use(*data);
//
// The outcome does not depend on how the body is cut. A form that is malformed, cut short or past a limit makes the
// constructor or offer() throw a DecoderException. The decoder then drops its entries, and later calls throw that
// again.
//
// Ownership: it holds each entry until it is destroyed. An entry and its file last as long as any Ref to the entry.
// Threads: one at a time. offer() waits for the disk while it writes a large entry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "netty_cpp/handler/codec/http/http_request.h"
#include "netty_cpp/handler/codec/http/last_http_content.h"
#include "netty_cpp/handler/codec/http/multipart/http_data_factory.h"
#include "netty_cpp/handler/codec/http/multipart/http_post_decoder_config.h"
#include "netty_cpp/handler/codec/http/multipart/multipart_exceptions.h"

namespace netty {
namespace internal {

class FormEntries;
class FormParser;

}  // namespace internal

class HttpPostRequestDecoder : public ReferenceCounted {
 public:
  using ErrorDataDecoderException = netty::ErrorDataDecoderException;
  using NotEnoughDataDecoderException = netty::NotEnoughDataDecoderException;
  using TooManyFormFieldsException = netty::TooManyFormFieldsException;
  using TooLongFormFieldException = netty::TooLongFormFieldException;

  // A FullHttpRequest is decoded at once.
  HttpPostRequestDecoder(Ref<HttpDataFactory> factory, HttpRequest& request, const HttpPostDecoderConfig& config = {});
  explicit HttpPostRequestDecoder(HttpRequest& request, const HttpPostDecoderConfig& config = {});
  // Netty's forms, in which a limit of zero or less is none.
  HttpPostRequestDecoder(HttpRequest& request, int32_t maxFields, int32_t maxBufferedBytes);
  HttpPostRequestDecoder(Ref<HttpDataFactory> factory, HttpRequest& request, Charset charset,
                         int32_t maxFields = HttpPostDecoderConfig().maxFields,
                         int32_t maxBufferedBytes = HttpPostDecoderConfig().maxBufferedBytes);
  ~HttpPostRequestDecoder() override;

  static bool isMultipart(const HttpRequest& request);
  bool isMultipart() const { return isMultipart_; }

  // Leaves `content` as it is. Whatever follows a LastHttpContent is ignored.
  HttpPostRequestDecoder& offer(const HttpContent& content);

  // The entries that are complete, each once. next() gives null while there is no other.
  bool hasNext() const;
  Ref<InterfaceHttpData> next();
  // The entry whose content is arriving, or null.
  Ref<InterfaceHttpData> currentPartialHttpData() const;

  // These throw NotEnoughDataDecoderException before the LastHttpContent. Names match in any case.
  std::vector<Ref<InterfaceHttpData>> getBodyHttpDatas() const;
  std::vector<Ref<InterfaceHttpData>> getBodyHttpDatas(std::string_view name) const;
  // The first of that name, or null.
  Ref<InterfaceHttpData> getBodyHttpData(std::string_view name) const;

  // Both do now what the destructor would. The other methods then throw IllegalStateException.
  void destroy();
  void cleanFiles() { destroy(); }

 private:
  const internal::FormEntries& entries() const;
  const std::vector<Ref<InterfaceHttpData>>& wholeForm() const;

  std::shared_ptr<internal::FormParser> parser_;  // Null after a failure or destroy().
  Throwable failure_;
  size_t nextIndex_ = 0;
  const bool isMultipart_;
  bool ended_ = false;
};

using InterfaceHttpPostRequestDecoder = HttpPostRequestDecoder;

}  // namespace netty
