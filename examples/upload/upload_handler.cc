#include "netty_cpp/examples/upload/upload_handler.h"

#include <system_error>

#include "netty_cpp/handler/codec/http/absolute_uri.h"
#include "netty_cpp/handler/codec/http/full_http_response.h"
#include "netty_cpp/handler/codec/http/http_util.h"

namespace example {

using namespace netty;
using Status = HttpResponseStatus;

namespace {

constexpr std::string_view kPage = R"(<!DOCTYPE html>
<title>Upload</title>
<form method="post" action="/upload" enctype="multipart/form-data">
  <input type="file" name="file" multiple> <button>Upload</button>
</form>
)";

// A browser must not take the names in a report for markup.
Ref<FullHttpResponse> pageOf(const Status& status, std::string_view text, std::string_view type = "text/plain") {
  auto response = make<DefaultFullHttpResponse>(HttpVersion::kHttp11, status, Unpooled::copiedBuffer(text));
  response->headers()
      .add(HttpHeaderNames::kContentType, fmt::format("{}; charset=utf-8", type))
      .add("x-content-type-options", "nosniff")
      .addInt(HttpHeaderNames::kContentLength, std::ssize(text));
  return response;
}

// A base name cannot leave the folder, and renameToNew() neither replaces nor follows what has that name.
std::pair<Status, std::string> storeIn(const std::string& root, FileUpload& upload) {
  const std::string name = upload.getBaseName();
  if (name.empty()) return {Status::kBadRequest, fmt::format("not stored: {} has no usable name", upload)};
  try {
    if (!upload.renameToNew(root + "/" + name)) return {Status::kConflict, fmt::format("not stored: {} exists", name)};
    return {Status::kOk, fmt::format("stored {} ({} bytes)", name, upload.length())};
  } catch (const IOException& fault) {
    const bool isBadName = fault.code() == std::errc::filename_too_long;
    if (!isBadName) fmt::print(stderr, "{}\n", fault);
    return {isBadName ? Status::kBadRequest : Status::kInternalServerError,
            fmt::format("not stored: {}: {}", name, fault.code().message())};
  }
}

}  // namespace

void UploadHandler::channelRead0(ChannelHandlerContext& ctx, HttpObject& msg) {
  if (closing_) return;
  if (const Throwable& fault = msg.decoderResult().cause()) return refuse(ctx, Status::kBadRequest, fault.what());
  try {
    if (auto* request = msg.as<HttpRequest>()) begin(ctx, *request);
    if (const auto* content = msg.as<HttpContent>(); content != nullptr && form_) form_->offer(*content);
  } catch (const ErrorDataDecoderException& fault) {
    if (!fault.cause().is<IOException>()) return refuse(ctx, Status::kBadRequest, fault.what());
    fmt::print(stderr, "{}: {}\n", ctx.channel(), fault.cause());
    return refuse(ctx, Status::kInternalServerError, "the upload cannot be written to disk");
  } catch (const DecoderException& overLimit) {
    return refuse(ctx, Status::kRequestEntityTooLarge, overLimit.what());
  }
  // Nothing is stored before the end, so a request that is cut short leaves nothing.
  if (form_ && msg.is<LastHttpContent>()) store(ctx);
}

void UploadHandler::begin(ChannelHandlerContext& ctx, HttpRequest& request) {
  const std::optional<AbsoluteUri> absolute = AbsoluteUri::tryParse(request.uri());
  const std::string target = absolute ? absolute->target() : request.uri().toString();
  const std::string path = target.substr(0, target.find('?'));
  const bool reads = request.method() == HttpMethod::kGet || request.method() == HttpMethod::kHead;
  if (path == "/" && reads) {
    ctx.writeAndFlush(pageOf(Status::kOk, kPage, HttpHeaderValues::kTextHtml));
  } else if (path != "/upload") {
    refuse(ctx, Status::kNotFound, "there are only GET / and POST /upload");
  } else if (request.method() != HttpMethod::kPost) {
    refuse(ctx, Status::kMethodNotAllowed, "/upload takes only POST");
  } else {
    form_ = make<HttpPostRequestDecoder>(settings_.factory, request, settings_.limits);
  }
}

void UploadHandler::store(ChannelHandlerContext& ctx) {
  Status worst = Status::kOk;
  std::string report;
  for (const Ref<InterfaceHttpData>& data : form_->getBodyHttpDatas()) {
    auto* upload = data.as<FileUpload>();
    // A browser sends a part even for a file input in which nothing was chosen.
    if (upload == nullptr || (upload->getFilename().empty() && upload->length() == 0)) continue;
    const auto [status, line] = storeIn(settings_.root, *upload);
    if (status.code() > worst.code()) worst = status;
    report += line + "\n";
  }
  const bool isMultipart = std::exchange(form_, nullptr)->isMultipart();
  if (!isMultipart) return refuse(ctx, Status::kUnsupportedMediaType, "files must be sent as multipart/form-data");
  ctx.writeAndFlush(pageOf(worst, report.empty() ? "no files\n" : report));
}

// The rest of the body is not worth reading, so the answer is the connection's last.
void UploadHandler::refuse(ChannelHandlerContext& ctx, const Status& status, std::string_view reason) {
  closing_ = true;
  form_.reset();
  Ref<FullHttpResponse> response = pageOf(status, fmt::format("{}\n", reason));
  if (status == Status::kMethodNotAllowed) response->headers().add(HttpHeaderNames::kAllow, "POST");
  HttpUtil::setKeepAlive(*response, false);
  ctx.writeAndFlush(std::move(response)).addListener(kCloseGracefully);
}

void UploadHandler::channelWritabilityChanged(ChannelHandlerContext& ctx) {
  ctx.channel().config().setAutoRead(ctx.channel().isWritable());
}

void UploadHandler::userEventTriggered(ChannelHandlerContext& ctx, Message event) {
  if (!event.is<ChannelInputShutdownEvent>() || closing_) return;
  if (form_) return refuse(ctx, Status::kBadRequest, "the body was cut short");
  ctx.writeAndFlush(Unpooled::emptyBuffer()).addListener(ChannelFutureListener::kClose);
}

void UploadHandler::exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) {
  if (!cause.is<IOException>()) fmt::print(stderr, "{}: {}\n", ctx.channel(), cause);
  ctx.close();
}

}  // namespace example
