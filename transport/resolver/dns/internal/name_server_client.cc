#include "netty_cpp/transport/resolver/dns/internal/name_server_client.h"

// Newer versions of c-ares deprecate the calls that version 1.18 has, but keep them.
#define CARES_NO_DEPRECATED
#include <ares.h>
#include <netinet/in.h>
#include <sys/uio.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/handler/codec/dns/dns_record_codec.h"
#include "netty_cpp/transport/resolver/dns/dns_exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty::internal {
namespace {

// The numbers of our sockets lie above every real descriptor.
constexpr int kFirstSocketNumber = 1 << 30;
// c-ares searches for a free ID at random, and would never stop if all 65,536 were taken.
constexpr int32_t kMaxHeldQuestions = 16'384;
// With a first delay of a fifth of the timeout, which then doubles, the timeout ends a question before its tries do.
constexpr int kTries = 6;

// The one server that c-ares is told of. Nothing is sent there, since the sockets connect to the real server instead.
sockaddr_in nominalServer() {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(53);
  return address;
}

}  // namespace

// c-ares is written in C, so nothing may be thrown through it.
struct NameServerClient::Callbacks {
  static NameServerClient& clientOf(void* data) { return *static_cast<NameServerClient*>(data); }
  static Socket& touch(void* data, ares_socket_t fd) {
    clientOf(data).hasNews_ = true;
    return clientOf(data).sockets_.at(fd);
  }

  // c-ares answers this as it does any failure of a socket, by trying again or by failing the question.
  static int lackOfMemory() {
    errno = ENOMEM;
    return -1;
  }

  static ares_socket_t open(int, int type, int, void* data) noexcept {
    NameServerClient& client = clientOf(data);
    int fd = kFirstSocketNumber;
    while (client.sockets_.contains(fd)) ++fd;
    try {
      client.sockets_.emplace(
          fd, Socket{make<NameServerSocket>(type == SOCK_STREAM, [client = Ref(client)] { client->pump(); })});
    } catch (const std::bad_alloc&) {
      return lackOfMemory();
    }
    client.hasNews_ = true;
    return fd;
  }
  static int close(ares_socket_t fd, void* data) noexcept {
    touch(data, fd).handler->markClosed();
    return 0;
  }
  static int connect(ares_socket_t, const sockaddr*, ares_socklen_t, void*) noexcept { return 0; }
  static ares_ssize_t receive(ares_socket_t fd, void* room, size_t size, int, sockaddr* from, ares_socklen_t* fromSize,
                              void* data) noexcept {
    if (from != nullptr) {
      const sockaddr_in sender = nominalServer();
      std::memcpy(from, &sender, std::min<size_t>(*fromSize, sizeof sender));
      *fromSize = sizeof sender;
    }
    return touch(data, fd).handler->receive({static_cast<std::byte*>(room), size});
  }
  static ares_ssize_t send(ares_socket_t fd, const iovec* parts, int count, void* data) noexcept {
    try {
      ByteBuf bytes = Unpooled::buffer();
      for (const iovec& part : std::span(parts, count))
        bytes.writeBytes({static_cast<const char*>(part.iov_base), part.iov_len});
      const int32_t size = bytes.readableBytes();
      touch(data, fd).handler->send(std::move(bytes));
      return size;
    } catch (const std::bad_alloc&) {
      return lackOfMemory();
    }
  }
  static void interestChanged(void* data, ares_socket_t fd, int, int writable) noexcept {
    touch(data, fd).wantsRoom = writable != 0;
  }
  static void answered(void* data, int status, int, unsigned char* response, int size) noexcept {
    std::unique_ptr<Exchange> exchange(static_cast<Exchange*>(data));
    exchange->status = status;
    NameServerClient& client = exchange->client;
    --client.held_;
    try {
      if (response != nullptr) exchange->response.assign(reinterpret_cast<const char*>(response), size);
      client.finished_.push_back(std::move(exchange));
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the question ends at its deadline.
    }
  }

  static constexpr ares_socket_functions kSocketFunctions = {open, close, connect, receive, send};
};

NameServerClient::NameServerClient(std::shared_ptr<const DnsSettings> settings, InetSocketAddress server)
    : settings_(std::move(settings)), server_(std::move(server)) {
  sockaddr_in nominal = nominalServer();
  char onlyDns[] = "b";
  ares_options options{};
  options.flags = ARES_FLAG_NOCHECKRESP | (settings_->usesEdns ? ARES_FLAG_EDNS : 0) |
                  (settings_->recursionDesired ? 0 : ARES_FLAG_NORECURSE);
  options.timeout = static_cast<int>(firstRetryDelay().count());
  options.tries = kTries;
  options.ndots = 1;
  options.servers = &nominal.sin_addr;
  options.nservers = 1;
  options.lookups = onlyDns;
  options.ednspsz = settings_->maxPayloadSize;
  options.sock_state_cb = Callbacks::interestChanged;
  options.sock_state_cb_data = this;
  int mask = ARES_OPT_FLAGS | ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES | ARES_OPT_NDOTS | ARES_OPT_SERVERS |
             ARES_OPT_DOMAINS | ARES_OPT_LOOKUPS | ARES_OPT_EDNSPSZ | ARES_OPT_SOCK_STATE_CB;
#ifdef ARES_OPT_QUERY_CACHE
  mask |= ARES_OPT_QUERY_CACHE;  // Its time is left at 0, which turns off the cache that newer versions have.
#endif
  if (const int status = ares_init_options(&ares_, &options, mask); status != ARES_SUCCESS) {
    throw IOException(fmt::format("ares_init_options: {}", ares_strerror(status)));
  }
  ares_set_socket_functions(ares_, &Callbacks::kSocketFunctions, this);
}

NameServerClient::~NameServerClient() { ares_destroy(ares_); }

std::chrono::milliseconds NameServerClient::firstRetryDelay() const {
  return std::chrono::milliseconds(std::clamp<int64_t>(settings_->queryTimeoutMillis / 5, 1, 1'000'000));
}

Future<Ref<DnsResponse>> NameServerClient::query(const Ref<DnsQuestion>& question) {
  EventLoop& loop = *settings_->loop;
  assert(loop.inEventLoop());
  const auto promise = loop.newPromise<Ref<DnsResponse>>();
  const auto refuse = [&](const char* reason) {
    return promise.setFailure(DnsNameResolverException(server_, question, reason));
  };
  if (loop.isShuttingDown()) return refuse("the loop is shutting down");
  if (held_ >= kMaxHeldQuestions) return refuse("too many questions are unanswered");
  // The versions of c-ares differ in how they read escapes.
  if (question->name().find('\\') != std::string::npos) return refuse("a name with an escape cannot be asked for");

  auto exchange = std::make_unique<Exchange>(Exchange{*this, question, promise});
  const int64_t millis = settings_->queryTimeoutMillis;
  const ScheduledFuture deadline = loop.schedule(
      [promise, question, millis, server = server_] {
        promise.tryFailure(
            DnsNameResolverTimeoutException(server, question, fmt::format("no response in {} ms", millis)));
      },
      std::chrono::milliseconds(millis));
  promise.addListener([self = Ref(*this), deadline](const auto&) {
    deadline.cancel();
    --self->awaited_;
    self->pump();
  });
  ++held_;
  ++awaited_;
  ares_query(ares_, question->name().c_str(), question->dnsClass(), question->type().intValue(), Callbacks::answered,
             exchange.release());
  pump();
  return promise;
}

void NameServerClient::close() {
  isClosed_ = true;
  pump();
}

void NameServerClient::pump() {
  hasNews_ = true;
  if (std::exchange(isPumping_, true)) return;
  const Ref<NameServerClient> self(*this);
  // After an exception, the next news or a question's deadline takes the work up again.
  const absl::Cleanup finally = [this] { isPumping_ = false; };
  while (std::exchange(hasNews_, false)) {
    if (held_ > 0 && (awaited_ == 0 || isClosed_ || settings_->loop->isShuttingDown())) ares_cancel(ares_);
    if (std::exchange(retryIsDue_, false)) ares_process_fd(ares_, ARES_SOCKET_BAD, ARES_SOCKET_BAD);
    for (auto each = sockets_.begin(); each != sockets_.end();) {
      serve(each->first, each->second);
      // c-ares closes its sockets when it has no question left, so the next question gets a new source port.
      each = each->second.handler->isClosed() ? sockets_.erase(each) : std::next(each);
    }
    for (const std::unique_ptr<Exchange>& exchange : std::exchange(finished_, {})) complete(*exchange);
    armRetryTimer();
  }
  if (held_ == 0) lastSocketFailure_ = {};
}

void NameServerClient::serve(int fd, Socket& socket) {
  NameServerSocket& handler = *socket.handler;
  if (std::exchange(socket.wantsRoom, false) && !handler.isClosed()) ares_process_fd(ares_, ARES_SOCKET_BAD, fd);
  for (int64_t before = -1; handler.isReadable() && std::exchange(before, handler.receives()) != handler.receives();) {
    if (handler.failure()) lastSocketFailure_ = handler.failure();
    ares_process_fd(ares_, fd, ARES_SOCKET_BAD);
  }
  handler.sync(*settings_, server_);
}

void NameServerClient::complete(Exchange& exchange) const {
  const auto fail = [&](const char* reason, const Throwable& cause) {
    exchange.promise.tryFailure(DnsNameResolverException(server_, exchange.question, reason, cause));
  };
  if (exchange.promise.isDone()) return;
  if (exchange.status == ARES_ECANCELLED) return fail("the resolver or its loop was closed", {});
  if (exchange.status == ARES_ETIMEOUT) {
    exchange.promise.tryFailure(DnsNameResolverTimeoutException(server_, exchange.question, "no response"));
    return;
  }
  if (exchange.response.empty()) return fail(ares_strerror(exchange.status), lastSocketFailure_);
  const Ref<DnsResponse> response = make<DatagramDnsResponse>(server_, SocketAddress(), 0);
  try {
    DnsRecordDecoder::defaultDecoder().decodeMessage(Unpooled::wrappedBuffer(std::move(exchange.response)), *response);
  } catch (...) {
    return fail("the response is malformed", Throwable::current());
  }
  exchange.promise.trySuccess(response);
}

void NameServerClient::armRetryTimer() {
  if (held_ == 0 && retryTimer_) std::exchange(retryTimer_, {}).cancel();
  if (held_ == 0 || retryTimer_) return;
  // The wait is never longer than a new question's first delay, so a timer that is set need not be moved.
  std::chrono::microseconds delay = firstRetryDelay();
  if (timeval left{}; ares_timeout(ares_, nullptr, &left) != nullptr) {
    delay = std::min(delay, std::chrono::microseconds(int64_t{left.tv_sec} * 1'000'000 + left.tv_usec + 1000));
  }
  try {
    retryTimer_ = settings_->loop->schedule(
        [self = Ref(*this)] {
          self->retryTimer_ = {};
          self->retryIsDue_ = true;
          self->pump();
        },
        delay);
  } catch (const RejectedExecutionException&) {
    isClosed_ = hasNews_ = true;
  }
}

}  // namespace netty::internal
