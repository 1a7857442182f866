// LocalInbox, what waits for one local channel, and the registry of addresses. It is all that two channels share, so
// neither keeps the other alive. Thread-safe.
#pragma once

#include <deque>
#include <mutex>

#include "netty_cpp/transport/message.h"
#include "netty_cpp/util/socket_address.h"

namespace netty::internal {

class AbstractLocalChannel;

class LocalInbox final : public ReferenceCounted {
 public:
  struct Status {
    bool isEmpty;
    bool accepted;
    bool ended;
  };

  // Gives the address bound, which for LocalAddress::any() is a new one. Throws BindException.
  static LocalAddress bind(const LocalAddress& address, Ref<LocalInbox> serverInbox);
  static void unbind(const LocalAddress& address);
  // Null unless a server is bound there.
  static Ref<LocalInbox> findServer(const LocalAddress& address);

  // For the other side. Each tells the reader in a task. push() is false, and leaves `msg`, once the reader has closed.
  bool push(Message& msg);
  void markAccepted();
  void markEnded();

  // For the reader, which must detach before it can be destroyed.
  void attach(AbstractLocalChannel* reader);
  void notifyUnlessEmpty();
  Message pop();
  Status status();
  void close();

 private:
  void notify(std::unique_lock<std::mutex> lock);

  std::mutex mutex_;
  std::deque<Message> messages_;
  AbstractLocalChannel* reader_ = nullptr;
  bool notifying_ = false;
  bool accepted_ = false;
  bool ended_ = false;
  bool closed_ = false;
};

}  // namespace netty::internal
