// DatagramBatch, the arguments of one system call for several datagrams. It lives on the stack, and only views the
// bytes.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "netty_cpp/transport/unix/internal/os.h"

namespace netty::internal {

class DatagramBatch {
 public:
  // The system is always given room for its control messages. That costs nothing while no option asks for any, and
  // another thread may turn one on at any time.
  void addRoom(std::span<std::byte> room) {
    msghdr& header = add(room);
    header.msg_name = addresses_[size_ - 1].get();
    header.msg_namelen = addresses_[size_ - 1].size();
    header.msg_control = controls_[size_ - 1].bytes;
    header.msg_controllen = sizeof(os::ControlRoom);
  }

  // A null `recipient` means the peer. `endsWrite` says that no more of the same write follows.
  void addOutput(std::span<const std::byte> bytes, const NativeAddress* recipient, const os::DatagramControl& control,
                 bool endsWrite) {
    const size_t index = size_;
    msghdr& header = add(bytes);
    endsWrite_[index] = endsWrite;
    if (recipient != nullptr) {
      addresses_[index] = *recipient;
      header.msg_name = addresses_[index].get();
      header.msg_namelen = recipient->size();
    }
    if (!control.isEmpty()) os::putControl(header, controls_[index], control);
    if (index == 0) startsSegmented_ = control.segmentSize > 0;
  }

  bool isFull() const { return size_ == os::kMaxDatagramsInCall; }
  std::span<os::Datagram> datagrams() { return {datagrams_.data(), size_}; }

  // For input.
  SocketAddress senderOf(size_t index) const { return addresses_[index].toSocketAddress(); }
  os::DatagramControl controlOf(size_t index) {
    msghdr& header = datagrams_[index].header;
    return header.msg_controllen > 0 ? os::controlOf(header) : os::DatagramControl();
  }

  // For output.
  int32_t sizeOf(size_t index) const { return static_cast<int32_t>(pieces_[index].iov_len); }
  bool endsWrite(size_t index) const { return endsWrite_[index]; }
  bool startsSegmented() const { return startsSegmented_; }

 private:
  msghdr& add(std::span<const std::byte> bytes) {
    pieces_[size_] = {const_cast<std::byte*>(bytes.data()), bytes.size()};
    msghdr& header = datagrams_[size_].header;
    header.msg_iov = &pieces_[size_++];
    header.msg_iovlen = 1;
    return header;
  }

  size_t size_ = 0;
  bool startsSegmented_ = false;
  std::array<bool, os::kMaxDatagramsInCall> endsWrite_{};
  std::array<os::Datagram, os::kMaxDatagramsInCall> datagrams_;
  std::array<iovec, os::kMaxDatagramsInCall> pieces_{};
  std::array<NativeAddress, os::kMaxDatagramsInCall> addresses_;
  std::array<os::ControlRoom, os::kMaxDatagramsInCall> controls_;  // Each is left unset until it is used.
};

}  // namespace netty::internal
