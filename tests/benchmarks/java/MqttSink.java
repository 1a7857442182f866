import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPubAckMessage;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttQoS;

/** The same as mqtt_sink.cc. */
final class MqttSink extends Pipelines.ClosingHandler {
  private static final MqttFixedHeader PUBACK =
      new MqttFixedHeader(MqttMessageType.PUBACK, false, MqttQoS.AT_MOST_ONCE, false, 0);

  private long sum;

  @Override
  public void channelRead(ChannelHandlerContext ctx, Object msg) {
    MqttPublishMessage publish = (MqttPublishMessage) msg;
    ByteBuf payload = publish.payload();
    sum += publish.variableHeader().topicName().length() + payload.readableBytes();
    sum += payload.getUnsignedByte(payload.writerIndex() - 1);
    payload.release();
    if (publish.fixedHeader().qosLevel() == MqttQoS.AT_MOST_ONCE) {
      return;
    }
    MqttMessageIdVariableHeader id = MqttMessageIdVariableHeader.from((int) (sum % 0xFFFF + 1));
    sum = 0;
    ctx.write(new MqttPubAckMessage(PUBACK, id), ctx.voidPromise());
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    ctx.flush();
  }
}
