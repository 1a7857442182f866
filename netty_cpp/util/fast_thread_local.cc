#include "netty_cpp/util/fast_thread_local.h"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <system_error>
#include <vector>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal/mutex.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty::internal {
namespace {

// Hands out indexes into the threads' tables, reusing old ones so that the tables stay small.
class IndexPool {
 public:
  static IndexPool& instance() {
    static auto* const pool = new IndexPool;  // Never destroyed: threads may end while the process exits.
    return *pool;
  }

  size_t take() {
    const MutexLock lock(mutex_);
    if (unused_.empty()) return next_++;
    const size_t index = unused_.back();
    unused_.pop_back();
    return index;
  }

  void giveBack(size_t index) {
    const MutexLock lock(mutex_);
    unused_.push_back(index);
  }

 private:
  Mutex mutex_;
  std::vector<size_t> unused_ ABSL_GUARDED_BY(mutex_);
  size_t next_ ABSL_GUARDED_BY(mutex_) = 0;
};

// A key's destructor runs after those of thread_local objects, which may therefore still use the variables.
pthread_key_t createThreadEndKey() {
  pthread_key_t key{};
  if (const int error = pthread_key_create(&key, [](void*) { FastThreadLocalBase::removeAll(); })) {
    throw IOException("pthread_key_create", std::error_code(error, std::generic_category()));
  }
  return key;
}

}  // namespace

struct FastThreadLocalBase::Registration {
  explicit Registration(FastThreadLocalBase* owner) : variable(owner) {}
  ~Registration() { IndexPool::instance().giveBack(index); }

  // Guards `variable`, and is held during onRemoval(), so that the variable's destructor waits for that call. It cannot
  // be a Mutex, because onRemoval() may set and remove the same variable again.
  std::recursive_mutex mutex;
  FastThreadLocalBase* variable;  // Null once it is being destroyed.
  const size_t index = IndexPool::instance().take();
};

FastThreadLocalBase::FastThreadLocalBase()
    : registration_(std::make_shared<Registration>(this)), index_(registration_->index) {}

FastThreadLocalBase::~FastThreadLocalBase() { remove(); }

void FastThreadLocalBase::stopNotifying() {
  const std::lock_guard lock(registration_->mutex);
  registration_->variable = nullptr;
}

void FastThreadLocalBase::remove() {
  if (isSet()) removeAt(index_);
}

void FastThreadLocalBase::removeAll() {
  // A removal may set other variables, so go round until none is left.
  for (bool removed = true; std::exchange(removed, false);) {
    for (size_t index = 0; index < table_.size; ++index) {
      if (table_.slots[index] == nullptr) continue;
      removeAt(index);
      removed = true;
    }
  }
  delete[] std::exchange(table_, {}).slots;
}

void FastThreadLocalBase::store(std::unique_ptr<Slot> slot) {
  slot->registration = registration_;
  if (index_ >= table_.size) growTable(2 * (index_ + 1));
  delete std::exchange(table_.slots[index_], slot.release());
}

void FastThreadLocalBase::removeAt(size_t index) {
  const std::unique_ptr<Slot> slot(std::exchange(table_.slots[index], nullptr));
  try {
    const std::lock_guard lock(slot->registration->mutex);
    if (FastThreadLocalBase* variable = slot->registration->variable) variable->notifyRemoval(*slot);
  } catch (...) {
    InternalLogger("netty.FastThreadLocal").warn("onRemoval() threw {}", Throwable::current());
  }
}

void FastThreadLocalBase::growTable(size_t size) {
  static const pthread_key_t threadEndKey = createThreadEndKey();
  const Table grown{new Slot*[size](), size};
  std::copy_n(table_.slots, table_.size, grown.slots);
  delete[] std::exchange(table_, grown).slots;
  pthread_setspecific(threadEndKey, &table_);
}

void throwNoInitialValue() {
  throw IllegalStateException("this FastThreadLocal has no value here: call set() first, or override initialValue()");
}

}  // namespace netty::internal
