#include "netty_cpp/handler/codec/http/multipart/http_data.h"

#include <algorithm>
#include <istream>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/http/internal/http_syntax.h"
#include "netty_cpp/handler/codec/http/multipart/file_upload.h"
#include "netty_cpp/handler/codec/http/multipart/http_attribute.h"
#include "netty_cpp/handler/codec/http/multipart/internal/data_file.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {

using internal::DataFile;
using internal::http::excerpt;

namespace {

int32_t sizeForBuffer(int64_t size) {
  if (size > INT32_MAX) throw IOException(std::to_string(size) + " bytes do not fit in a buffer");
  return static_cast<int32_t>(size);
}

}  // namespace

HttpData::HttpData(std::string name, Charset charset, int64_t definedLength, HttpDataStorage storage)
    : name_(std::move(name)), storage_(std::move(storage)), definedLength_(definedLength), charset_(charset) {}

HttpData::~HttpData() = default;

void HttpData::checkSize(int64_t newSize) const {
  if (maxSize_ >= 0 && newSize > maxSize_) {
    throw IOException(excerpt(name_) + " is over its limit of " + std::to_string(maxSize_) + " bytes");
  }
}

std::unique_ptr<DataFile> HttpData::spill(const std::string& folder) const {
  std::unique_ptr<DataFile> file = DataFile::createIn(folder);
  if (length_ > 0) file->append(getByteBuf().readableView());
  return file;
}

// The bytes are copied, since a small slice would keep all of the buffer that it was read into.
void HttpData::addContent(ByteBuf buffer, bool last) {
  if (completed_) throw IllegalStateException(excerpt(name_) + " is complete already");
  const std::string_view more = buffer.readableView();
  const int64_t total = length_ + std::ssize(more);
  checkSize(total);
  if (file_ == nullptr && total > std::max<int64_t>(storage_.limitSize, 0)) file_ = spill(storage_.baseDir);
  if (file_ != nullptr) {
    bytes_ = {};
    file_->append(more);
    if (last) file_->rest();
  } else if (!more.empty()) {
    if (length_ == 0 || bytes_.writableBytes() < std::ssize(more)) {
      const int64_t roomy = last ? total : std::min({2 * total, storage_.limitSize, int64_t{INT32_MAX}});
      ByteBuf larger = ByteBufAllocator::defaultAllocator().buffer(sizeForBuffer(std::max(total, roomy)));
      if (length_ > 0) larger.writeBytes(bytes_, 0, static_cast<int32_t>(length_));
      bytes_ = std::move(larger);
    }
    bytes_.writeBytes(more);
  }
  length_ = total;
  completed_ = last;
}

void HttpData::setContent(ByteBuf buffer) {
  checkSize(buffer.readableBytes());
  deleteContent();
  addContent(std::move(buffer), true);
}

void HttpData::setContent(std::istream& stream) {
  constexpr int32_t kPieceSize = 64 * 1024;
  deleteContent();
  for (bool last = false; !last;) {
    ByteBuf piece = ByteBufAllocator::defaultAllocator().buffer(kPieceSize);
    last = !stream.read(reinterpret_cast<char*>(piece.writableSpan().data()), kPieceSize);
    if (last && !stream.eof()) throw IOException("the stream for " + excerpt(name_) + " cannot be read");
    addContent(std::move(piece.writerIndex(static_cast<int32_t>(stream.gcount()))), last);
  }
}

void HttpData::setContentFromFile(const std::string& path) {
  // Dropping the present content would delete that very file.
  if (file_ != nullptr && file_->isAt(path)) return void(completed_ = true);
  std::unique_ptr<DataFile> file = DataFile::borrow(path);
  checkSize(file->size());
  if (storage_.limitSize == HttpDataStorage::kMemory) return setContent(file->read(0, sizeForBuffer(file->size())));
  deleteContent();
  length_ = file->size();
  file_ = std::move(file);
  completed_ = true;
}

void HttpData::deleteContent() {
  file_.reset();
  bytes_ = {};
  length_ = chunkOffset_ = 0;
  completed_ = false;
}

ByteBuf HttpData::getChunk(int64_t offset, int32_t length) const {
  internal::checkAtLeast(0, offset, "offset");
  const auto size =
      static_cast<int32_t>(std::min<int64_t>(internal::checkAtLeast(0, length, "length"), length_ - offset));
  if (size <= 0) return Unpooled::emptyBuffer();
  return file_ != nullptr ? file_->read(offset, size) : bytes_.slice(static_cast<int32_t>(offset), size);
}

ByteBuf HttpData::getChunk(int32_t length) {
  ByteBuf chunk = getChunk(chunkOffset_, length);
  chunkOffset_ = chunkOffset_ == length_ ? 0 : chunkOffset_ + chunk.readableBytes();
  return chunk;
}

ByteBuf HttpData::getByteBuf() const { return getChunk(0, sizeForBuffer(length_)); }

std::string HttpData::get() const {
  const ByteBuf all = getByteBuf();
  return std::string(all.readableView());
}

std::string HttpData::getString(Charset encoding) const {
  const ByteBuf all = getByteBuf();
  return CharsetUtil::decode(all.readableView(), encoding);
}

ByteBuf& HttpData::content() {
  if (!bytes_.isValid()) bytes_ = getByteBuf();
  return bytes_;
}

std::string HttpData::getFile() {
  if (isInMemory()) throw IOException(excerpt(name_) + " is in memory, and has no file");
  if (file_ == nullptr) file_ = spill(storage_.baseDir);
  return file_->path();
}

bool HttpData::moveTo(const std::string& dest, bool replaces) {
  if (!completed_) throw IllegalStateException(excerpt(name_) + " is not complete, so it cannot be moved yet");
  return file_ != nullptr ? file_->moveTo(dest, replaces) : spill(DataFile::folderOf(dest))->moveTo(dest, replaces);
}

Ref<ByteBufHolder> HttpData::completeCopy(Ref<HttpData> other, ByteBuf content) const {
  other->maxSize_ = maxSize_;
  other->setContent(std::move(content));
  return other;
}

void HttpAttribute::setValue(std::string_view value) {
  setContent(Unpooled::wrappedBuffer(CharsetUtil::encode(value, getCharset())));
}

Ref<ByteBufHolder> HttpAttribute::replace(ByteBuf content) const {
  return completeCopy(make<HttpAttribute>(getName(), definedLength(), getCharset(), storage()), std::move(content));
}

std::string FileUpload::getBaseName() const {
  const std::string base = filename_.substr(filename_.find_last_of("/\\") + 1);
  return base == "." || base == ".." || std::ranges::any_of(base, internal::http::isControl) ? "" : base;
}

Ref<ByteBufHolder> FileUpload::replace(ByteBuf content) const {
  return completeCopy(
      make<FileUpload>(getName(), filename_, contentType_, transferEncoding_, getCharset(), definedLength(), storage()),
      std::move(content));
}

std::string FileUpload::toString() const {
  return "FileUpload(" + excerpt(getName()) + ", " + excerpt(filename_) + ", " + std::to_string(length()) + " bytes)";
}

}  // namespace netty
