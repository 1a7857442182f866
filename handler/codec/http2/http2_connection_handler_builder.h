// The builders of an Http2ConnectionHandler. They are values, for one thread at a time. The settings that they share
// with Http2FrameCodecBuilder are described in internal/http2_options_builder.h.
//
//   Http2ConnectionHandlerBuilder().server(true).frameListener(make<MyListener>()).build()
#pragma once

#include <utility>

#include "netty_cpp/handler/codec/http2/http2_connection_handler.h"
#include "netty_cpp/handler/codec/http2/internal/http2_connection_model.h"
#include "netty_cpp/handler/codec/http2/internal/http2_options_builder.h"

namespace netty {

// The base of the builder `B` of a handler `T`.
template <class T, class B>
class AbstractHttp2ConnectionHandlerBuilder : public internal::Http2OptionsBuilder<B> {
 public:
  virtual ~AbstractHttp2ConnectionHandlerBuilder() = default;

  // True by default. A connection that is given decides instead.
  B& server(bool isServer) { return this->set(this->options_.isServer, isServer); }
  // It serves one handler, so set another before the next build(). By default each handler gets a new one.
  B& connection(Ref<Http2Connection> connection) {
    if (connection) server(connection->isServer());
    return this->set(connection_, std::move(connection));
  }
  // One that is also an Http2Connection::Listener must be added to the connection as well.
  B& frameListener(Ref<Http2FrameListener> listener) { return this->set(frameListener_, std::move(listener)); }

  Ref<T> build() {
    const Ref<Http2Connection> connection = connection_ ? connection_ : make<Http2Connection>(this->isServer());
    connection->model().configure(this->options_);
    const auto decoder = make<Http2ConnectionDecoder>(connection);
    Ref<T> handler = build(decoder, make<Http2ConnectionEncoder>(connection), this->options_.settings);
    if (!decoder->frameListener()) decoder->frameListener(frameListener_);
    // A builder that is kept for the next connection must not keep this connection's handler.
    if (frameListener_.template as<Http2ConnectionHandler>() == handler.get()) frameListener_ = nullptr;
    return handler;
  }

 protected:
  AbstractHttp2ConnectionHandlerBuilder() {
    this->options_.gracefulShutdownTimeoutMillis = Http2CodecUtil::kDefaultGracefulShutdownTimeoutMillis;
  }
  AbstractHttp2ConnectionHandlerBuilder(const AbstractHttp2ConnectionHandlerBuilder&) = default;
  AbstractHttp2ConnectionHandlerBuilder& operator=(const AbstractHttp2ConnectionHandlerBuilder&) = default;

  // An override hides the other build(), which `using AbstractHttp2ConnectionHandlerBuilder::build;` brings back.
  virtual Ref<T> build(Ref<Http2ConnectionDecoder> decoder, Ref<Http2ConnectionEncoder> encoder,
                       const Http2Settings& initialSettings) = 0;

 private:
  Ref<Http2Connection> connection_;
  Ref<Http2FrameListener> frameListener_;
};

class Http2ConnectionHandlerBuilder final
    : public AbstractHttp2ConnectionHandlerBuilder<Http2ConnectionHandler, Http2ConnectionHandlerBuilder> {
 public:
  using AbstractHttp2ConnectionHandlerBuilder::build;

 private:
  Ref<Http2ConnectionHandler> build(Ref<Http2ConnectionDecoder> decoder, Ref<Http2ConnectionEncoder> encoder,
                                    const Http2Settings& initialSettings) override {
    return make<Http2ConnectionHandler>(std::move(decoder), std::move(encoder), initialSettings);
  }
};

}  // namespace netty
