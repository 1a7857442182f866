#include <sstream>

#include "google/protobuf/util/delimited_message_util.h"
#include "gtest/gtest.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/protobuf/byte_buf_zero_copy_streams.h"
#include "netty_cpp/handler/codec/protobuf/protobuf_decoder.h"
#include "netty_cpp/handler/codec/protobuf/protobuf_encoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_frame_decoder.h"
#include "netty_cpp/handler/codec/protobuf_varint32_length_field_prepender.h"
#include "netty_cpp/tests/handler/codec/protobuf/sample.pb.h"
#include "netty_cpp/tests/support/thrown.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty::test {
namespace {

class ProtobufTest : public testing::Test {
 protected:
  EmbeddedChannel channel{make<ProtobufVarint32FrameDecoder>(), make<ProtobufDecoder>(Sample::default_instance()),
                          make<ProtobufVarint32LengthFieldPrepender>(), make<ProtobufEncoder>()};
};

TEST_F(ProtobufTest, AgreesWithProtobufsOwnDelimitedFormat) {
  for (const int size : {0, 123, 124, 20'000, 3'000'000}) {
    Sample sample;
    sample.set_id(7);
    sample.set_text(std::string(size, 'x'));
    std::ostringstream wire;
    ASSERT_TRUE(google::protobuf::util::SerializeDelimitedToOstream(sample, &wire));

    channel.writeOutbound(sample);
    ByteBuf bytes = channel.readOutbound<ByteBuf>().value();
    EXPECT_TRUE(bytes.readableView() == wire.str()) << size;
    EXPECT_FALSE(channel.writeInbound(bytes.readSlice(2)));
    channel.writeInbound(std::move(bytes));
    const Sample decoded = channel.readInbound<Sample>().value();
    EXPECT_EQ(decoded.id(), 7);
    EXPECT_TRUE(decoded.text() == sample.text()) << size;
  }
}

TEST_F(ProtobufTest, NamesWhatIsWrongAndGoesOn) {
  EXPECT_EQ(thrownBy([&] { channel.writeInbound(Unpooled::copiedBuffer("\x02\x08\xff")); }),
            "DecoderException: a frame of 2 bytes is not a valid netty.test.Sample");
  EXPECT_EQ(thrownBy([&] { channel.writeInbound(Unpooled::copiedBuffer("\x03\x12\x01x")); }),
            "DecoderException: a netty.test.Sample lacks required fields: id");
  EXPECT_EQ(thrownBy([&] { channel.writeOutbound(Sample()); }),
            "EncoderException: a netty.test.Sample lacks required fields: id");
  channel.writeInbound(Unpooled::copiedBuffer("\x02\x08\x05"));
  EXPECT_EQ(channel.readInbound<Sample>().value().id(), 5);
  channel.writeOutbound("other");
  EXPECT_EQ(channel.readOutbound<std::string>(), "other");
}

TEST(ZeroCopyStreamTest, MessagesFollowEachOtherInOneBufferOrInItsPieces) {
  const auto sampleOf = [](int size) {
    Sample sample;
    sample.set_id(size);
    for (int i = 0; i < size; ++i) *sample.mutable_text() += static_cast<char>(i % 251);
    return sample;
  };
  const auto sizes = {0, 3, 200, 70'000};
  ByteBuf wire = Unpooled::buffer(1).writeBytes(">");
  ByteBufZeroCopyOutputStream out(wire);
  std::ostringstream expected;
  for (const int size : sizes) {
    ASSERT_TRUE(google::protobuf::util::SerializeDelimitedToZeroCopyStream(sampleOf(size), &out));
    ASSERT_TRUE(google::protobuf::util::SerializeDelimitedToOstream(sampleOf(size), &expected));
    ASSERT_TRUE(wire.readableView() == ">" + expected.str()) << size;
  }
  EXPECT_EQ(out.ByteCount(), std::ssize(expected.str()));

  CompositeByteBuf pieces = Unpooled::compositeBuffer(10'000);
  for (ByteBuf rest = wire.writeBytes("<").slice(); rest.isReadable();) {
    pieces.addComponent(true, rest.readSlice(std::min(rest.readableBytes(), pieces.numComponents() % 100)).copy());
  }
  const auto readAll = [&](auto& buffer) {
    ByteBufZeroCopyInputStream in(buffer.skipBytes(1));
    for (const int size : sizes) {
      Sample sample;
      ASSERT_TRUE(google::protobuf::util::ParseDelimitedFromZeroCopyStream(&sample, &in, nullptr));
      EXPECT_TRUE(sample.id() == size && sample.text() == sampleOf(size).text()) << size;
    }
    EXPECT_EQ(in.ByteCount(), std::ssize(expected.str()));
    EXPECT_EQ(buffer.toString(CharsetUtil::kUtf8), "<");
    EXPECT_FALSE(in.Skip(2));
    EXPECT_FALSE(buffer.isReadable());
  };
  readAll(wire);
  readAll(pieces);
}

TEST(ZeroCopyStreamTest, OutputEndsAtTheBuffersLimit) {
  Sample sample;
  sample.set_id(1);
  sample.set_text(std::string(100, 'x'));
  const auto size = static_cast<int32_t>(sample.ByteSizeLong());
  for (const int32_t limit : {size - 1, size}) {
    ByteBuf wire = Unpooled::buffer(0, limit);
    ByteBufZeroCopyOutputStream out(wire);
    EXPECT_EQ(sample.SerializeToZeroCopyStream(&out), limit == size);
  }
  ByteBuf readOnly = Unpooled::buffer().asReadOnly();
  EXPECT_THROW(ByteBufZeroCopyOutputStream{readOnly}, ReadOnlyBufferException);
}

}  // namespace
}  // namespace netty::test
