// Ref, the object pool, attributes and thread-locals: who keeps what alive.
#include <array>
#include <atomic>
#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/config.h"
#include "gtest/gtest.h"
#include "netty_cpp/tests/support/latch.h"
#include "netty_cpp/tests/support/log_capture.h"
#include "netty_cpp/tests/support/on_destroy.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/util/attribute_map.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/fast_thread_local.h"
#include "netty_cpp/util/internal/object_pool.h"
#include "netty_cpp/util/ref.h"
#include "netty_cpp/util/socket_address.h"

// BUILD.bazel has the linker send the calls of operator new here.
constinit thread_local bool heapIsFull = false;
void* realNew(size_t size) __asm__("__real__Znwm");
void* failingNew(size_t size) __asm__("__wrap__Znwm");
void* failingNew(size_t size) { return heapIsFull ? throw std::bad_alloc() : realNew(size); }

namespace netty::test {
namespace {

void onFourThreads(const std::function<void()>& work) {
  std::thread threads[] = {std::thread(work), std::thread(work), std::thread(work), std::thread(work)};
  for (std::thread& thread : threads) thread.join();
}

struct Plain : ReferenceCounted {};

TEST(RefTest, TheLastOwnerDestroysTheObject) {
  int destroyed = 0;
  Ref<OnDestroy> first = make<OnDestroy>([&] { ++destroyed; });
  Ref<ReferenceCounted> second = first;
  Ref<OnDestroy> third = *first;
  EXPECT_EQ(first->refCnt(), 3);
  EXPECT_TRUE(second == third);
  first.reset();
  third = nullptr;
  EXPECT_EQ(destroyed, 0);
  second = make<Plain>();
  EXPECT_EQ(destroyed, 1);
}

TEST(RefTest, RefusesAnObjectThatMakeDidNotCreate) {
  Plain onStack;
  EXPECT_THROW(Ref<Plain>{onStack}, IllegalReferenceCountException);
  EXPECT_EQ(onStack.refCnt(), 0);

  struct Outer : ReferenceCounted {
    Plain member;
  };
  EXPECT_THROW(Ref<Plain>{make<Outer>()->member}, IllegalReferenceCountException);

  Plain copy = *make<Plain>();
  EXPECT_THROW(Ref<Plain>{copy}, IllegalReferenceCountException);
}

TEST(RefTest, AConstructorMayHandOutRefsAndMakeOtherObjects) {
  struct Early {
    Ref<Plain> other = make<Plain>();
  };
  struct Eager : Early, ReferenceCounted {
    Eager() { seen = Ref(*this)->refCnt(); }
    int32_t seen = 0;
  };
  const Ref<Eager> eager = make<Eager>();
  EXPECT_EQ(eager->seen, 2);
  EXPECT_EQ(eager->refCnt(), 1);
  EXPECT_EQ(eager->other->refCnt(), 1);
}

TEST(RefTest, AConstructorMayThrow) {
  struct Failing : ReferenceCounted {
    Failing() { throw IllegalStateException("no"); }
  };
  EXPECT_THROW(make<Failing>(), IllegalStateException);
  EXPECT_EQ(make<Plain>()->refCnt(), 1);
}

TEST(RefTest, ADestructorFindsTheRefAlreadyChanged) {
  Ref<OnDestroy> ref;
  bool sawNull = false;
  ref = make<OnDestroy>([&] { sawNull = !ref; });
  ref.reset();
  EXPECT_TRUE(sawNull);
}

TEST(RefTest, HonoursAlignment) {
  struct alignas(128) Wide : ReferenceCounted {};
  const Ref<Wide> objects[] = {make<Wide>(), make<Wide>(), make<Wide>()};
  for (const Ref<Wide>& wide : objects) EXPECT_EQ(reinterpret_cast<uintptr_t>(wide.get()) % 128, 0U);
}

TEST(RefTest, CachedCastsAgreeWithDynamicCast) {
  struct Left : virtual ReferenceCounted {
    int left = 1;
  };
  struct Right : virtual ReferenceCounted {
    int right = 2;
  };
  struct Both : Left, Right {};
  struct Reversed : Right, Left {};
  const Ref<ReferenceCounted> objects[] = {make<Left>(), make<Right>(), make<Both>(), make<Reversed>(), make<Plain>()};
  onFourThreads([&] {
    for (int pass = 0; pass < 2; ++pass) {
      for (const Ref<ReferenceCounted>& object : objects) {
        EXPECT_EQ(object.as<Left>(), dynamic_cast<Left*>(object.get()));
        EXPECT_EQ(object.as<Right>(), dynamic_cast<Right*>(object.get()));
        EXPECT_EQ(object.as<Both>(), dynamic_cast<Both*>(object.get()));
      }
    }
  });
  EXPECT_FALSE(Ref<ReferenceCounted>().is<Left>());
}

TEST(RefTest, CountsAreThreadSafe) {
  const Ref<Plain> shared = make<Plain>();
  onFourThreads([&] {
    for (int i = 0; i < 10000; ++i) Ref<Plain>(shared).reset();
  });
  EXPECT_EQ(shared->refCnt(), 1);
}

struct Marker {
  virtual ~Marker() = default;
};

// Every other one is a Marker, and some hold it further from their start than a slot of the cache can say.
template <size_t kIndex>
struct Filler : ReferenceCounted {
  std::array<char, kIndex % 5 == 0 ? 40'000 : 8 * kIndex> bytes;
};
template <size_t kIndex>
struct Kind : Filler<kIndex>, std::conditional_t<kIndex % 2 == 0, Marker, std::false_type> {};

TEST(CastCacheTest, HoldsMoreTypesThanSlotsAndAnyOffset) {
  const auto objects = []<size_t... kIndexes>(std::index_sequence<kIndexes...>) {
    return std::vector<Ref<ReferenceCounted>>{make<Kind<kIndexes>>()...};
  }(std::make_index_sequence<36>());
  for (int pass = 0; pass < 2; ++pass) {
    for (const auto& object : objects) EXPECT_EQ(object.as<Marker>(), dynamic_cast<Marker*>(object.get()));
  }
}

TEST(ObjectPoolTest, BlocksOfEverySizeKeepTheirBytesAndMayBeFreedElsewhere) {
  using internal::ObjectPool;
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<char*> blocks;
    for (size_t size = 1; size <= 600; ++size) {
      blocks.push_back(static_cast<char*>(std::memset(ObjectPool::allocate(size), static_cast<char>(size), size)));
    }
    const auto checkAndFree = [&] {
      for (size_t size = 1; size <= blocks.size(); ++size) {
        EXPECT_EQ(std::string(blocks[size - 1], size), std::string(size, static_cast<char>(size)));
        ObjectPool::free(blocks[size - 1], size);
      }
    };
    pass == 0 ? checkAndFree() : std::thread(checkAndFree).join();
  }
}

TEST(ObjectPoolTest, AReserveBridgesAFullHeapAndIsRefilled) {
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  GTEST_SKIP() << "the pool keeps nothing under AddressSanitizer";
#endif
  using internal::ObjectPool;
  std::thread([] {
    ObjectPool::free(ObjectPool::allocate(16), 16);
    std::vector<void*> blocks;
    blocks.reserve(1000);
    for (const size_t expected : {65, 130}) {
      blocks.push_back(ObjectPool::allocate(512));
      heapIsFull = true;
      try {
        while (blocks.size() < blocks.capacity()) blocks.push_back(ObjectPool::allocate(512));
      } catch (const std::bad_alloc&) {
        // The reserve is used up.
      }
      heapIsFull = false;
      EXPECT_EQ(blocks.size(), expected);
    }
    for (void* block : blocks) ObjectPool::free(block, 512);
  }).join();
}

class ClearableMap : public AttributeMap {
 public:
  using AttributeMap::clearAttributes;
};

AttributeKey<int> numberKey() { return AttributeKey<int>::valueOf("number"); }
AttributeKey<OnDestroy> probeKey() { return AttributeKey<OnDestroy>::valueOf("probe"); }

static_assert(sizeof(AttributeMap) == sizeof(void*));

TEST(AttributeTest, ANameHasOneKeyAndOneType) {
  static int run = 0;
  const std::string name = "fresh" + std::to_string(++run);
  EXPECT_FALSE(AttributeKey<int>::exists(name));
  const auto key = AttributeKey<int>::newInstance(name);
  EXPECT_TRUE(AttributeKey<int>::exists(name));
  EXPECT_EQ(key, AttributeKey<int>::valueOf(name));
  EXPECT_NE(key, numberKey());
  EXPECT_EQ(key.name(), name);

  EXPECT_EQ(thrownBy([] { AttributeKey<int>::newInstance("number"); }),
            "IllegalArgumentException: the attribute key 'number' is already in use");
  EXPECT_EQ(thrownBy([] { AttributeKey<double>::valueOf("number"); }),
            "IllegalArgumentException: the attribute key 'number' is of type netty::AttributeKey<int>, not "
            "netty::AttributeKey<double>");
  EXPECT_THROW(AttributeKey<int>::valueOf(""), IllegalArgumentException);
}

TEST(AttributeTest, PlainValuesComeOutAsOptionals) {
  AttributeMap map;
  EXPECT_FALSE(map.hasAttr(numberKey()));
  const Attribute<int> number = map.attr(numberKey());
  EXPECT_TRUE(map.hasAttr(numberKey()));
  EXPECT_FALSE(map.hasAttr(probeKey()));
  EXPECT_EQ(number.get(), std::nullopt);
  EXPECT_EQ(number.setIfAbsent(0), std::nullopt);
  EXPECT_EQ(number.setIfAbsent(2), 0);
  EXPECT_EQ(number.getAndSet(3), 0);
  EXPECT_FALSE(number.compareAndSet(0, 4));
  EXPECT_TRUE(number.compareAndSet(3, 4));
  EXPECT_EQ(map.attr(numberKey()).get(), 4);
  number.set(std::nullopt);
  EXPECT_TRUE(number.compareAndSet(std::nullopt, 5));

  const auto text = AttributeKey<std::string>::valueOf("text");
  map.attr(text).set("hello");
  EXPECT_EQ(map.attr(text).get(), "hello");
  EXPECT_EQ(number.get(), 5);
}

TEST(AttributeTest, CountedValuesComeOutAsRefs) {
  AttributeMap map;
  const Ref<Plain> value = make<Plain>();
  const Attribute<Plain> bare = map.attr(AttributeKey<Plain>::valueOf("bare"));
  const Attribute<Ref<Plain>> wrapped = map.attr(AttributeKey<Ref<Plain>>::valueOf("wrapped"));
  EXPECT_TRUE(bare.get() == nullptr);
  bare.set(value);
  wrapped.set(value);
  EXPECT_TRUE(bare.get() == value && wrapped.get() == value);
  EXPECT_FALSE(bare.compareAndSet(make<Plain>(), nullptr));
  EXPECT_TRUE(bare.compareAndSet(value, nullptr));
  EXPECT_EQ(value->refCnt(), 2);
}

TEST(AttributeTest, AValuesDestructorMayUseTheMap) {
  std::vector<std::optional<int>> seen;
  {
    ClearableMap map;
    const auto newProbe = [&] { return make<OnDestroy>([&] { seen.push_back(map.attr(numberKey()).getAndSet(7)); }); };
    map.attr(numberKey()).set(1);
    map.attr(probeKey()).set(newProbe());
    map.attr(probeKey()).set(newProbe());
    map.attr(probeKey()).setIfAbsent(newProbe());
    map.clearAttributes();
  }
  EXPECT_EQ(seen, (std::vector<std::optional<int>>{1, 7, 7}));
}

TEST(AttributeTest, WhatCannotHoldAChannelOutlastsClearing) {
  struct Route : ReferenceCounted {};
  const auto text = AttributeKey<std::string>::valueOf("text");
  const auto peer = AttributeKey<InetSocketAddress>::valueOf("peer");
  const auto list = AttributeKey<std::vector<int>>::valueOf("list");
  static_assert(kOutlastsChannel<InternalLogLevel> && !kOutlastsChannel<Route> && !kOutlastsChannel<Ref<Route>>);
  for (const bool usedBefore : {false, true}) {
    ClearableMap map, other;
    if (usedBefore) map.attr(text).set("before");
    if (usedBefore) map.attr(list).set(std::vector{1});
    map.clearAttributes();
    other.clearAttributes();
    map.attr(peer).set(InetSocketAddress(80));
    EXPECT_EQ(map.attr(text).get(), usedBefore ? std::optional<std::string>("before") : std::nullopt);
    EXPECT_EQ(map.attr(peer).get(), InetSocketAddress(80));
    EXPECT_EQ(map.attr(list).get(), std::nullopt);
    EXPECT_EQ(other.attr(peer).get(), std::nullopt);
  }
}

TEST(AttributeTest, ClearingBreaksCyclesForGood) {
  struct Owner : ReferenceCounted, ClearableMap {};
  for (const bool usedBefore : {false, true}) {
    const Ref<Owner> owner = make<Owner>();
    const auto newCycle = [&] { return make<OnDestroy>([owner] {}); };
    if (usedBefore) owner->attr(probeKey()).set(newCycle());
    owner->clearAttributes();
    owner->clearAttributes();
    owner->attr(probeKey()).set(newCycle());
    owner->attr(probeKey()).setIfAbsent(newCycle());
    EXPECT_TRUE(owner->attr(probeKey()).compareAndSet(nullptr, newCycle())) << "a retry loop must end";
    EXPECT_FALSE(owner->attr(probeKey()).get());
    EXPECT_FALSE(owner->hasAttr(probeKey()));
    EXPECT_EQ(owner->refCnt(), 1);
  }
}

TEST(AttributeTest, AHandleOutlivesItsMap) {
  auto map = std::make_unique<AttributeMap>();
  const Attribute<int> number = map->attr(numberKey());
  number.set(1);
  const Attribute<OnDestroy> probe = map->attr(probeKey());
  map.reset();
  number.set(2);
  probe.set(make<OnDestroy>([] {}));
  EXPECT_EQ(number.get(), 2);
  EXPECT_EQ(probe.get(), nullptr);
}

TEST(AttributeTest, CompareAndSetLosesNoUpdate) {
  AttributeMap map;
  onFourThreads([&] {
    const Attribute<int> number = map.attr(numberKey());
    for (int added = 0; added < 500;) {
      const std::optional<int> seen = number.get();
      if (number.compareAndSet(seen, seen.value_or(0) + 1)) ++added;
    }
  });
  EXPECT_EQ(map.attr(numberKey()).get(), 2000);
}

class Tracked : public FastThreadLocal<int> {
 public:
  std::function<void(int)> removed = [](int) {};

 private:
  int initialValue() override { return 10; }
  void onRemoval(int& value) override { removed(value); }
};

TEST(FastThreadLocalTest, EachThreadHasItsOwnValueUntilItEnds) {
  std::vector<int> removed;
  Tracked variable;
  variable.removed = [&](int value) { removed.push_back(value); };
  EXPECT_FALSE(variable.isSet());
  EXPECT_EQ(variable.getIfExists(), nullptr);
  variable.set(1);
  variable.set(2);
  std::thread([&] { EXPECT_EQ(variable.get()++, 10); }).join();
  EXPECT_EQ(variable.get(), 2);
  variable.remove();
  variable.remove();
  EXPECT_EQ(removed, (std::vector{11, 2}));
  EXPECT_EQ(variable.get(), 10);
}

TEST(FastThreadLocalTest, RemoveAllSurvivesRemovalsThatSetOrThrow) {
  const LogCapture logs;
  Tracked first, second;
  first.removed = [](int value) { throw IllegalStateException(std::to_string(value)); };
  second.removed = [&](int value) { first.set(value + 1); };
  second.set(1);
  Tracked::removeAll();
  EXPECT_FALSE(first.isSet() || second.isSet());
  EXPECT_EQ(logs.text(), "WARN netty.FastThreadLocal: onRemoval() threw IllegalStateException: 2\n");
}

TEST(FastThreadLocalTest, AValueSetByAThreadLocalDestructorIsRemovedToo) {
  int removed = 0;
  Tracked variable;
  variable.removed = [&](int value) { removed = value; };
  std::thread([&] { thread_local const OnDestroy last([&] { variable.set(3); }); }).join();
  EXPECT_EQ(removed, 3);
}

TEST(FastThreadLocalTest, AVariableMayDieBeforeItsThreads) {
  auto variable = std::make_unique<FastThreadLocal<Ref<OnDestroy>>>();
  std::unique_ptr<Tracked> successor;
  Latch isSet, isReplaced;
  bool destroyed = false;
  std::thread thread([&] {
    variable->set(make<OnDestroy>([&] { destroyed = true; }));
    isSet.countDown();
    if (isReplaced.await()) {
      EXPECT_FALSE(successor->isSet());
    }
  });
  isSet.await();
  variable.reset();
  successor = std::make_unique<Tracked>();
  isReplaced.countDown();
  thread.join();
  EXPECT_TRUE(destroyed);
}

TEST(FastThreadLocalTest, ValuesStayPutAsMoreVariablesAreUsed) {
  FastThreadLocal<std::atomic<int>> variables[100];
  const std::atomic<int>* first = &variables[0].get();
  for (int i = 0; i < 100; ++i) variables[i].get() += i;
  for (int i = 0; i < 100; ++i) EXPECT_EQ(variables[i].get(), i);
  EXPECT_EQ(&variables[0].get(), first);
}

TEST(FastThreadLocalTest, ATypeWithNoDefaultNeedsAValueFirst) {
  FastThreadLocal<InternalLogger> variable;
  EXPECT_THROW(variable.get(), IllegalStateException);
  variable.set(InternalLogger("set"));
  EXPECT_EQ(variable.get().name(), "set");
}

}  // namespace
}  // namespace netty::test
