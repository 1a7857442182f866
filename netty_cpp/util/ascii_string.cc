#include "netty_cpp/util/ascii_string.h"

#include "netty_cpp/util/internal/object_pool.h"

namespace netty {

AsciiString::AsciiString(std::string_view text) {
  if (text.empty()) return;
  char* block = static_cast<char*>(internal::ObjectPool::allocate(sizeof(Count) + text.size()));
  owners_ = ::new (block) Count(1);
  text_ = {block + sizeof(Count), text.copy(block + sizeof(Count), text.size())};
}

void AsciiString::assignAnew(std::string_view text) { *this = AsciiString(text); }

void AsciiString::release() noexcept {
  // Most strings have one owner, which can release them without a locked instruction.
  if (owners_->load(std::memory_order_acquire) == 1 || owners_->fetch_sub(1, std::memory_order_acq_rel) == 1) {
    internal::ObjectPool::free(owners_, sizeof(Count) + text_.size());
  }
}

}  // namespace netty
