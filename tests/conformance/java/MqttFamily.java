import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.mqtt.*;

/** scenarios/mqtt.txt describes the steps. */
final class MqttFamily extends EchoingScript {
  @Override
  ChannelHandler makeHandler(Step words) {
    if (words.get(0).equals("encoder")) return MqttEncoder.INSTANCE;
    return words.size() > 1 ? new MqttDecoder(words.integer(1)) : new MqttDecoder();
  }

  @Override
  String describe(Object msg) {
    if (!(msg instanceof MqttMessage packet)) return super.describe(msg);
    if (packet.decoderResult().isFailure()) return "failed " + Driver.nameOf(packet.decoderResult().cause());
    MqttFixedHeader fixed = packet.fixedHeader();
    String text = msg.getClass().getSimpleName();
    text += words(fixed.messageType(), fixed.isDup(), fixed.qosLevel(), fixed.isRetain(), fixed.remainingLength());
    if (packet.variableHeader() instanceof MqttMessageIdVariableHeader id) text += " id=" + id.messageId();
    if (msg instanceof MqttConnectMessage m) {
      MqttConnectVariableHeader h = m.variableHeader();
      MqttConnectPayload p = m.payload();
      text += words(h.name(), h.version(), h.hasUserName(), h.hasPassword(), h.isWillRetain(), h.willQos());
      text += words(h.isWillFlag(), h.isCleanSession(), h.keepAliveTimeSeconds(), bytesOf(p.clientIdentifier()));
      text += words(bytesOf(p.willTopic()), bytesOf(p.willMessageInBytes()));
      text += words(bytesOf(p.userName()), bytesOf(p.passwordInBytes()));
    } else if (msg instanceof MqttConnAckMessage m) {
      text += words(m.variableHeader().connectReturnCode().byteValue() & 255, m.variableHeader().isSessionPresent());
    } else if (msg instanceof MqttPublishMessage m) {
      text += words(bytesOf(m.variableHeader().topicName()), m.variableHeader().packetId(), bytesOf(m));
    } else if (msg instanceof MqttSubscribeMessage m) {
      for (MqttTopicSubscription each : m.payload().topicSubscriptions()) {
        text += " " + bytesOf(each.topicName()) + "=" + each.qualityOfService();
      }
    } else if (msg instanceof MqttSubAckMessage m) {
      text += words(m.payload().grantedQoSLevels().toArray());
    } else if (msg instanceof MqttUnsubscribeMessage m) {
      for (String topic : m.payload().topics()) text += " " + bytesOf(topic);
    }
    return text;
  }

  private static String words(Object... values) {
    return " %s".repeat(values.length).formatted(values);
  }
}
