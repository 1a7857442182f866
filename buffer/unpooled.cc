#include "netty_cpp/buffer/unpooled.h"

#include "netty_cpp/buffer/internal/buffer_source.h"
#include "netty_cpp/buffer/unpooled_byte_buf_allocator.h"

namespace netty {
namespace {

int32_t checkedSize(int64_t size) {
  if (size > ByteBufAllocator::kDefaultMaxCapacity) {
    throw IllegalArgumentException(std::to_string(size) + " bytes are more than a buffer can hold");
  }
  return static_cast<int32_t>(size);
}

template <class Container>
ByteBuf adopt(Container bytes) {
  struct Storage : internal::BufferStorage {
    Container container;
  };
  const int32_t size = checkedSize(std::ssize(bytes));
  if (size == 0) return Unpooled::emptyBuffer();
  auto* storage = new Storage;
  storage->container = std::move(bytes);
  const auto dispose = [](internal::BufferStorage& self) noexcept { delete static_cast<Storage*>(&self); };
  return storage->wrap(MutableBytes(storage->container), size, dispose, internal::BufferSource::unpooledDefault());
}

}  // namespace

ByteBuf Unpooled::emptyBuffer() { return internal::BufferSource::emptyBuffer(); }

ByteBuf Unpooled::buffer(int32_t initialCapacity, int32_t maxCapacity) {
  return UnpooledByteBufAllocator::defaultAllocator().buffer(initialCapacity, maxCapacity);
}

CompositeByteBuf Unpooled::compositeBuffer(int32_t maxNumComponents) {
  return UnpooledByteBufAllocator::defaultAllocator().compositeBuffer(maxNumComponents);
}

ByteBuf Unpooled::ofSize(int64_t size) { return buffer(checkedSize(size)); }

ByteBuf Unpooled::copiedBuffer(ConstBytes bytes) { return ofSize(std::ssize(bytes)).writeBytes(bytes); }

ByteBuf Unpooled::copiedBuffer(std::string_view text, Charset charset) {
  return charset == CharsetUtil::kUtf8 ? copiedBuffer(text) : copiedBuffer(CharsetUtil::encode(text, charset));
}

ByteBuf Unpooled::wrappedBuffer(std::string bytes) { return adopt(std::move(bytes)); }
ByteBuf Unpooled::wrappedBuffer(std::vector<uint8_t> bytes) { return adopt(std::move(bytes)); }
ByteBuf Unpooled::wrappedBuffer(std::vector<std::byte> bytes) { return adopt(std::move(bytes)); }

}  // namespace netty
