#include "netty_cpp/transport/io_uring/internal/receive_buffers.h"

#include <liburing.h>
#include <sys/mman.h>

#include <cerrno>
#include <new>
#include <numeric>

#include "netty_cpp/buffer/byte_buf_allocator.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"

namespace netty::internal {
namespace {

// Gives a released buffer if there is no memory.
ByteBuf tryAllocate(int32_t size) noexcept {
  try {
    return ByteBufAllocator::defaultAllocator().ioBuffer(size);
  } catch (const std::bad_alloc&) {
    return {};
  }
}

}  // namespace

ReceiveBuffers::ReceiveBuffers(int32_t count, int32_t size)
    : size_(size),
      buffers_(count),
      withheld_(count),
      table_(::mmap(nullptr, tableSize(), PROT_READ | PROT_WRITE, MAP_ANONYMOUS | MAP_PRIVATE, -1, 0)) {
  if (table_ == MAP_FAILED) throw std::bad_alloc();
  std::iota(withheld_.begin(), withheld_.end(), 0);
}

ReceiveBuffers::~ReceiveBuffers() { ::munmap(table_, tableSize()); }

size_t ReceiveBuffers::tableSize() const { return buffers_.size() * sizeof(io_uring_buf); }

void ReceiveBuffers::replenish() noexcept {
  auto* table = static_cast<io_uring_buf_ring*>(table_);
  int added = 0;
  for (; std::ssize(withheld_) * size_ >= parkedBytes_ + size_; withheld_.pop_back()) {
    ByteBuf& buffer = buffers_[withheld_.back()];
    if (!buffer.isValid()) buffer = tryAllocate(size_);
    if (!buffer.isValid()) break;
    // Not io_uring_buf_ring_add(): in C++, some versions of the kernel's header misplace its array.
    io_uring_buf& entry = static_cast<io_uring_buf*>(table_)[(table->tail + added++) & (buffers_.size() - 1)];
    entry.addr = reinterpret_cast<uintptr_t>(buffer.writableSpan().data());
    entry.len = size_;
    entry.bid = withheld_.back();
  }
  if (added > 0) io_uring_buf_ring_advance(table, added);
  exhausted_ = withheld_.size() == buffers_.size();
}

ByteBuf ReceiveBuffers::takeFrom(ByteBuf& filled, int32_t count) const noexcept {
  ByteBuf copy = count < size_ / 4 ? tryAllocate(count) : ByteBuf();
  if (!copy.isValid()) return std::move(filled.writerIndex(count));
  copy.writeBytes(std::span<const std::byte>(filled.writableSpan().first(count)));
  return copy;
}

ByteBuf ReceiveBuffers::take(uint16_t id, int32_t count) noexcept {
  withheld_.push_back(id);  // The vector has held every id before, so this allocates nothing.
  return takeFrom(buffers_[id], count);
}

int32_t ReceiveBuffers::receiveNow(int fd, ByteBuf& received) const noexcept {
  ByteBuf buffer = tryAllocate(size_);
  if (!buffer.isValid()) return -ENOMEM;
  const auto result = static_cast<int32_t>(SystemCalls::current().recv(fd, buffer.writableSpan()));
  if (result > 0) received = takeFrom(buffer, result);
  return result;
}

}  // namespace netty::internal
