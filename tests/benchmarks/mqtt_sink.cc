// Decodes MQTT's PUBLISH packets. It answers each one of QoS 1 with a PUBACK, whose identifier is a sum over the
// packets since the last, so that the load can tell that all were decoded. MqttSink.java is the same.
#include <cstdint>
#include <utility>

#include "netty_cpp/examples/common/example.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_decoder.h"
#include "netty_cpp/handler/codec/mqtt/mqtt_encoder.h"
#include "netty_cpp/netty.h"

namespace netty::benchmark {
namespace {

class MqttSink final : public ChannelInboundHandlerAdapter {
 public:
  void channelRead(ChannelHandlerContext& ctx, Message msg) override {
    const auto& publish = msg.cast<MqttPublishMessage>();
    const ByteBuf& payload = publish.payload();
    sum_ += publish.variableHeader().topicName().length() + payload.readableBytes() +
            payload.getUnsignedByte(payload.writerIndex() - 1);
    if (publish.fixedHeader().qosLevel() == MqttQoS::kAtMostOnce) return;
    const auto id = MqttMessageIdVariableHeader::from(static_cast<int32_t>(std::exchange(sum_, 0) % 0xFFFF + 1));
    ctx.write(make<MqttPubAckMessage>(MqttFixedHeader(MqttMessageType::kPuback), id), ctx.voidPromise());
  }
  void channelReadComplete(ChannelHandlerContext& ctx) override { ctx.flush(); }
  void exceptionCaught(ChannelHandlerContext& ctx, const Throwable& cause) override {
    if (!cause.is<IOException>()) fmt::print(stderr, "{}\n", cause);
    ctx.close();
  }

 private:
  int64_t sum_ = 0;
};

void addHandlers(SocketChannel& ch) {
  ch.pipeline().addLast(make<MqttDecoder>(), MqttEncoder::instance(), make<MqttSink>());
}

}  // namespace
}  // namespace netty::benchmark

int main(int argc, char** argv) {
  return example::run(argc, argv, "Decodes PUBLISH packets, for the benchmarks.", [] {
    example::Transport transport;
    return transport.serve(
        transport.server().childHandler([](netty::SocketChannel& ch) { netty::benchmark::addHandlers(ch); }));
  });
}
