// StreamChannel, the life of a channel that is one stream of its parent, for HTTP/2 and QUIC alike. It delivers the
// stream's input as autoRead and pauses allow, ends each batch with the connection's own read, and closes once the
// stream has ended and all of it has been read and sent. A subclass keeps the input, and does the writing. All but
// Channel's own members are for the loop.
#pragma once

#include <atomic>
#include <utility>

#include "netty_cpp/transport/abstract_channel.h"

namespace netty::internal {

class StreamChannel : public AbstractChannel {
 public:
  bool isOpen() const final { return open_; }
  bool isActive() const final { return open_; }
  SocketAddress localAddress() const final { return connection_.localAddress(); }
  SocketAddress remoteAddress() const final { return connection_.remoteAddress(); }

  // The connection calls this once at the end of a read in which joinConnectionRead() has returned true.
  void connectionReadComplete();
  // Tells the handlers once, unless they have all that they wait for.
  void connectionFailed(const Throwable& cause);
  // Whether the stream has ended, and the channel is open only because its handlers have not taken all of its input.
  bool awaitsReader() const { return streamEnded_ && isOpen() && (hasUnread() || (inputStands_ && isReadPaused())); }
  // After the stream's end: closes the channel. If its input is whole and still of use, the channel first delivers what
  // is unread, whatever autoRead and pauses say.
  void stopAwaitingReader();

 protected:
  // What the input is worth once the stream has ended.
  enum class Input : uint8_t {
    kWhole,     // It is delivered even if the connection closes first.
    kReadable,  // It is cut short, and is delivered only to a handler that asks in time.
    kUseless
  };

  explicit StreamChannel(Channel& connection, Framing framing);

  // Holds channelReadComplete() back until connectionReadComplete(). True unless it is held back already.
  bool joinConnectionRead() { return !std::exchange(inConnectionRead_, true); }
  void deliver();
  // Nothing more will come, and nothing more can be written.
  void endStream(Input input);
  bool hasStreamEnded() const { return streamEnded_; }
  bool owesReadComplete() const { return owesReadComplete_; }
  bool isConnectionFailure(const Throwable& cause) const { return cause == connectionFailure_; }
  // A subclass calls this whenever isSending() may have become false.
  void closeIfDone();

 private:
  virtual bool hasUnread() const = 0;
  // Only if hasUnread(). The message is null for an end that has none.
  virtual Message takeUnread() = 0;
  virtual void dropUnread() = 0;
  // Comes after each round of delivering, once no channelReadComplete() is owed for the moment.
  virtual void afterDelivery() = 0;
  virtual bool isSending() const = 0;
  // Whether the handlers have got, or can still read, all that they wait for.
  virtual bool needsNoConnection() const = 0;
  // The channel has closed. Unless hasStreamEnded(), the peer must be told.
  virtual void closeStream() = 0;

  bool isCompatible(EventLoop& loop) const final { return &loop == &connection_.eventLoop(); }
  void doBind(const SocketAddress& localAddress) final;
  void doBeginRead() final;
  bool doClearReadPending() final { return std::exchange(readPending_, false); }
  void doClose() final;

  Channel& connection_;  // It is the parent, which the base keeps alive.
  Throwable connectionFailure_;
  std::atomic<bool> open_ = true;
  bool readPending_ = false;
  bool inConnectionRead_ = false;
  bool delivering_ = false;
  bool owesReadComplete_ = false;
  bool streamEnded_ = false;
  bool inputStands_ = false;  // The stream has ended, and its input is whole and still of use.
  bool impatient_ = false;
};

}  // namespace netty::internal
