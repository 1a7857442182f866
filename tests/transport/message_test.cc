#include <array>
#include <memory>

#include "netty_cpp/tests/transport/contract/transport_fixture.h"

namespace netty::test {
namespace {

struct Shape {
  virtual ~Shape() = default;
};
struct Square : Shape {
  int side = 3;
};
struct Request : ReferenceCounted {};
struct Get final : Request {};

static_assert(!std::is_copy_constructible_v<Message>);
static_assert(!std::is_constructible_v<Message, const char*>);
static_assert(!std::is_constructible_v<Message, std::span<const std::byte>>);

TEST(MessageTest, HoldsSmallLargeAndMoveOnlyValues) {
  Message small = 7;
  Message large = std::array<int64_t, 100>{1, 2};
  Message unique = std::make_unique<int>(5);
  EXPECT_TRUE(small.is<int>() && !small.is<int64_t>());
  EXPECT_EQ((Message(std::move(large)).take<std::array<int64_t, 100>>()[1]), 2);
  EXPECT_THROW(unique.retain(), UnsupportedOperationException);
  EXPECT_EQ(*unique.take<std::unique_ptr<int>>(), 5);
  EXPECT_FALSE(unique);
}

TEST(MessageTest, TextBecomesAString) {
  EXPECT_EQ(Message("literal").take<std::string>(), "literal");
  EXPECT_EQ(Message(std::string_view("view")).take<std::string>(), "view");
}

TEST(MessageTest, PolymorphicValuesMatchTheirBasesButAreNeverSliced) {
  Message square = Square();
  EXPECT_EQ(square.as<Shape>(), square.as<Square>());
  EXPECT_THROW(square.take<Shape>(), ClassCastException);
  EXPECT_THROW(square.take<Request>(), ClassCastException);
  EXPECT_EQ(square.take<Square>().side, 3);
}

TEST(MessageTest, CountedObjectsAreShared) {
  const Ref<Get> get = make<Get>();
  const Message msg = get;
  EXPECT_EQ(msg.retain().take<Request>(), get);
  EXPECT_EQ(get->refCnt(), 2);
}

TEST(MessageTest, RetainedBuffersHaveTheirOwnIndexes) {
  const Message msg = bytes("abc");
  EXPECT_EQ(msg.retain().take<ByteBuf>().skipBytes(2).readableView(), "c");
  EXPECT_EQ(msg.as<ByteBuf>()->readableView(), "abc");
}

TEST(MessageTest, ACompositeCountsAsAByteBuf) {
  CompositeByteBuf composite = Unpooled::compositeBuffer();
  composite.addComponent(true, bytes("ab")).addComponent(true, bytes("cd"));
  Message msg = std::move(composite);
  EXPECT_TRUE(msg.is<ByteBuf>() && msg.is<CompositeByteBuf>());
  EXPECT_EQ(msg.as<ByteBuf>()->readableView(), "abcd");
}

}  // namespace
}  // namespace netty::test
