// A program of its own, since it is about what gets linked.
#include <dlfcn.h>

#include "google/protobuf/message_lite.h"
#include "gtest/gtest.h"
#include "netty_cpp/handler/codec/protobuf/protobuf_decoder.h"
#include "netty_cpp/handler/codec/protobuf/protobuf_encoder.h"
#include "netty_cpp/tests/handler/codec/protobuf/lite.pb.h"
#include "netty_cpp/transport/embedded/embedded_channel.h"

namespace netty {
namespace {

TEST(ProtobufLite, MessagesPassBothWays) {
  EmbeddedChannel channel(make<ProtobufDecoder>(test::Note::default_instance()), make<ProtobufEncoder>());
  test::Note note;
  note.set_text("hello");
  channel.writeOutbound(note);
  channel.writeInbound(channel.readOutbound<ByteBuf>().value());
  EXPECT_EQ(channel.readInbound<test::Note>().value().text(), "hello");
}

TEST(ProtobufLite, TheFullLibraryIsNotLinked) {
  // These are the type_info objects of MessageLite and of Message.
  EXPECT_NE(dlsym(RTLD_DEFAULT, "_ZTIN6google8protobuf11MessageLiteE"), nullptr);
  EXPECT_EQ(dlsym(RTLD_DEFAULT, "_ZTIN6google8protobuf7MessageE"), nullptr);
}

}  // namespace
}  // namespace netty
