import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundInvoker;
import io.netty.channel.ChannelOutboundInvoker;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.channel.WriteBufferWaterMark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The steps that families with a channel share. scenarios/pipeline.txt describes them. */
abstract class ChannelScript implements Family {
  private final Map<String, List<Step>> rules = new HashMap<>();
  private final Map<String, ChannelHandler> handlers = new HashMap<>();
  private final Map<String, ChannelHandlerContext> contexts = new HashMap<>();
  private final Map<String, ChannelPromise> promises = new HashMap<>();
  volatile Channel channel;
  volatile boolean stopped;

  /** Traces a handler's callback, and runs its rules around passOn. */
  void callback(String handler, String event, Object detail, Runnable passOn) {
    if (stopped) {
      passOn.run();
      return;
    }
    Driver.trace(handler + " " + event + " " + detail);
    if (runRules("on " + handler + " " + event)) passOn.run();
    runRules("after " + handler + " " + event);
  }

  /** False if a rule swallows the event. */
  private boolean runRules(String key) {
    List<Step> due = rules.remove(key);
    boolean passOn = true;
    for (Step rule : due == null ? List.<Step>of() : due) {
      switch (rule.get(0)) {
        case "throw" -> throw new UnsupportedOperationException();
        case "swallow" -> passOn = false;
        default -> Driver.attempt(() -> perform(rule));
      }
    }
    return passOn;
  }

  void keep(String handler, ChannelHandlerContext ctx) {
    if (channel == null) channel = ctx.channel();
    if (!handler.startsWith("init")) contexts.put(handler, ctx);
  }

  static String describe(Object msg) {
    if (!(msg instanceof ByteBuf buffer)) return msg instanceof String text ? text : msg.getClass().getSimpleName();
    return buffer.toString(UTF_8).split("\\.", 2)[0] + "/" + buffer.readableBytes();
  }

  /** Of the words `TEXT [SIZE]`. */
  static ByteBuf message(Step words) {
    String padding = words.size() > 1 ? ".".repeat(words.integer(1) - words.get(0).length()) : "";
    return Unpooled.wrappedBuffer((words.get(0) + padding).getBytes(UTF_8));
  }

  ChannelHandler handler(String name) {
    return handlers.computeIfAbsent(name, unused -> ScriptedHandler.create(this, name));
  }

  /** Traces the future's outcome under this name when it comes. */
  <F extends ChannelFuture> F watch(String name, F future) {
    future.addListener(done -> callback(name, "done", Driver.outcomeOf(done), () -> {}));
    return future;
  }

  ChannelPromise promise(String name) {
    return promises.computeIfAbsent(name, unused -> watch(name, channel.newPromise()));
  }

  /** A subclass overrides it for steps of its own, which rules can then use too. */
  void perform(Step step) throws Exception {
    switch (step.get(0)) {
      case "on", "after" -> rules
          .computeIfAbsent(String.join(" ", step.slice(0, 3).words()), unused -> new ArrayList<>())
          .add(step.slice(3));
      case "ifOpen" -> {
        if (channel.isOpen()) perform(step.slice(1));
      }
      case "log" -> Driver.trace(step.get(1));
      case "cancel" -> Driver.trace(promise(step.get(1)).cancel(false));
      case "later" -> channel.eventLoop().execute(() -> {
        if (!stopped) Driver.attempt(() -> perform(step.slice(1)));
      });
      default -> {
        ChannelHandlerContext ctx = contexts.get(step.target());
        if (step.target().equals("pipeline")) changePipeline(step);
        else if (step.target().equals("ch")) configure(step);
        else if (ctx == null) Driver.trace(step.target() + " has no context");
        else if (step.verb().equals("isRemoved")) Driver.trace(ctx.isRemoved());
        else invoke(ctx, step);
      }
    }
  }

  private void changePipeline(Step step) {
    ChannelPipeline pipeline = channel.pipeline();
    String last = step.get(step.size() - 1);
    switch (step.verb()) {
      case "addFirst" -> pipeline.addFirst(step.get(1), handler(last));
      case "addLast" -> pipeline.addLast(step.get(1), handler(last));
      case "addBefore" -> pipeline.addBefore(step.get(1), step.get(2), handler(last));
      case "addAfter" -> pipeline.addAfter(step.get(1), step.get(2), handler(last));
      case "replace" -> pipeline.replace(step.get(1), step.get(2), handler(last));
      case "remove" -> pipeline.remove(step.get(1));
      case "removeFirst" -> pipeline.removeFirst();
      case "removeLast" -> pipeline.removeLast();
      // Not names(), which has the tail too. A generated name has the handler's class in it.
      case "names" -> Driver.trace("names " + String.join(" ", pipeline.toMap().keySet()).replaceAll("\\S*#\\d+", "#"));
      default -> invoke(pipeline, step);
    }
  }

  private void configure(Step step) {
    switch (step.verb()) {
      case "autoRead" -> channel.config().setAutoRead(step.flag(1));
      case "waterMarks" -> channel.config()
          .setWriteBufferWaterMark(new WriteBufferWaterMark(step.integer(1), step.integer(2)));
      case "closeFuture" -> watch(step.get(1), channel.closeFuture());
      case "bytesBeforeUnwritable" -> Driver.trace(channel.bytesBeforeUnwritable());
      case "state" -> Driver.trace("open=" + channel.isOpen() + " active=" + channel.isActive()
          + " registered=" + channel.isRegistered() + " writable=" + channel.isWritable());
      default -> invoke(channel.pipeline(), step);
    }
  }

  private <T extends ChannelInboundInvoker & ChannelOutboundInvoker> void invoke(T target, Step step) {
    switch (step.verb()) {
      case "fireChannelRead" -> target.fireChannelRead(message(step.slice(1)));
      case "fireChannelReadComplete" -> target.fireChannelReadComplete();
      case "fireChannelActive" -> target.fireChannelActive();
      case "fireUserEventTriggered" -> target.fireUserEventTriggered(step.get(1));
      case "fireExceptionCaught" -> target.fireExceptionCaught(new IOException());
      case "write" -> target.write(message(step.slice(1)), promise(step.get(1)));
      case "writeAndFlush" -> target.writeAndFlush(message(step.slice(1)), promise(step.get(1)));
      case "writeVoid" -> target.write(message(step.slice(1)), target.voidPromise());
      case "writeString" -> target.write(step.get(1), promise(step.get(1)));
      case "flush" -> target.flush();
      case "read" -> target.read();
      case "close" -> target.close(promise(step.get(1)));
      case "closeVoid" -> target.close(target.voidPromise());
      case "disconnect" -> target.disconnect(promise(step.get(1)));
      case "deregister" -> target.deregister(promise(step.get(1)));
      default -> throw new Step.Bad("unknown step " + step.get(0));
    }
  }
}
