import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.util.HashMap;
import java.util.Map;

/** Handlers in an EmbeddedChannel, between two that trace. cpp/embedded_script.h explains each method. */
abstract class EmbeddedScript implements Family {
  private final Map<Integer, Step> rules = new HashMap<>();
  private final StringBuilder unflushed = new StringBuilder();
  private boolean inStep;
  final EmbeddedChannel embedded =
      new EmbeddedChannel() {
        /** As on a real loop, tasks wait until the step has returned. */
        @Override
        public void runPendingTasks() {
          if (!inStep) super.runPendingTasks();
        }
      };
  final ChannelPipeline pipeline = embedded.pipeline();
  private int messages;
  private int errors;

  EmbeddedScript() {
    pipeline.addLast("front", new Front()).addLast("back", new Back());
  }

  @Override
  public void run(Step step) {
    inStep = true;
    Driver.attempt(() -> perform(step));
    inStep = false;
    embedded.runPendingTasks();
  }

  abstract ChannelHandler makeHandler(Step words) throws Exception;

  Object makeMessage(String word) throws Exception {
    if (word.startsWith("int:")) return Integer.valueOf(word.substring(4));
    boolean isText = word.startsWith("text:");
    ByteBuf bytes = Notation.buffer(Notation.unescapeBytes(isText ? word.substring(5) : word));
    return isText ? bytes.toString(UTF_8) : bytes;
  }

  String describe(Object msg) {
    if (msg instanceof Integer) return "(int:" + msg + ")";
    if (msg instanceof String text) {
      return "(text:" + Notation.escapeBytes(Notation.bytesOf(Unpooled.copiedBuffer(text, UTF_8))) + ")";
    }
    return msg instanceof ByteBuf bytes ? Notation.escapeBytes(Notation.bytesOf(bytes)) : "(unknown)";
  }

  String describeEvent(Object event) {
    return "event";
  }

  void onMessage(Object msg) {
    Driver.trace("message [" + describe(msg) + "]");
  }

  void onReadComplete() {
    Driver.trace("complete");
  }

  void onWritabilityChanged() {}

  void onError(Throwable cause) {
    Driver.trace(Driver.nameOf(cause) + (cause.getCause() == null ? "" : " from " + Driver.nameOf(cause.getCause())));
  }

  void onRead() {
    if (!embedded.config().isAutoRead() && embedded.isOpen()) Driver.trace("read");
  }

  void onWrite(Object msg) {
    unflushed.append(describe(msg));
  }

  void onFlush() {
    if (embedded.isOpen()) Driver.trace("flush [" + unflushed + "]");
    unflushed.setLength(0);
  }

  final void write(Object msg) {
    pipeline.write(msg).addListener(future -> Driver.trace("written " + Driver.outcomeOf(future)));
  }

  void perform(Step step) throws Exception {
    switch (step.get(0)) {
      case "add" -> pipeline.addBefore("back", step.get(1), makeHandler(step.slice(1)));
      case "replace" -> pipeline.replace(step.get(1), step.get(2), makeHandler(step.slice(2)));
      case "remove" -> pipeline.remove(step.get(1));
      case "on" -> rules.put(step.integer(1), step.slice(2));
      case "in", "fire" -> {
        for (String word : step.slice(1).words()) pipeline.fireChannelRead(makeMessage(word));
        if (step.get(0).equals("in")) pipeline.fireChannelReadComplete();
      }
      case "drain" -> {
        for (int before = -1; before != errors; ) {
          before = errors;
          pipeline.fireChannelRead(Unpooled.buffer());
        }
      }
      case "out", "write" -> {
        for (String word : step.slice(1).words()) write(makeMessage(word));
        if (step.get(0).equals("out")) pipeline.flush();
      }
      case "flush" -> pipeline.flush();
      case "read" -> pipeline.read();
      case "close" -> pipeline.close();
      case "error" -> pipeline.fireExceptionCaught(new IllegalStateException());
      case "shutdown" -> pipeline.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
      case "hangUp" -> embedded.unsafe().close(embedded.unsafe().voidPromise());
      case "autoRead" -> embedded.config().setAutoRead(step.flag(1));
      case "writable" -> embedded.unsafe().outboundBuffer().setUserDefinedWritability(1, step.flag(1));
      default -> throw new Step.Bad("unknown step " + step.get(0));
    }
  }

  private final class Front extends ChannelOutboundHandlerAdapter {
    @Override
    public void read(ChannelHandlerContext ctx) {
      onRead();
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object msg, ChannelPromise promise) {
      onWrite(msg);
      ctx.write(msg, promise);
    }

    @Override
    public void flush(ChannelHandlerContext ctx) {
      onFlush();
      ctx.flush();
    }
  }

  private final class Back extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext ctx, Object msg) {
      onMessage(msg);
      Step rule = rules.get(++messages);
      if (rule != null) Driver.attempt(() -> perform(rule));
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ctx) {
      onReadComplete();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
      onWritabilityChanged();
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
      Driver.trace("inactive");
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
      String line = describeEvent(event);
      if (!line.isEmpty()) Driver.trace(line);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
      errors++;
      onError(cause);
    }
  }
}
