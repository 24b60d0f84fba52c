#include "apps/service/http.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <array>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <cstdio>
#include <ctime>
#include <future>
#include <limits>
#include <list>
#include <thread>

#include "apps/common/file_job.hpp"
#include "io/text.hpp"

namespace planish::app {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr double header_seconds = 10;
constexpr double linger_seconds = 5;
constexpr double grace_seconds = 0.5;  // before a wait may be abandoned: a header that is on its way has come by then
constexpr std::size_t header_bytes = 16 << 10;
constexpr std::size_t buffer_bytes = 64 << 10;
constexpr std::size_t spare_connections = 256;  // beyond those of jobs: for health checks, refusals and downloads
constexpr int poll_milliseconds = 100;          // how soon a wait notices a signal or a deadline
constexpr std::chrono::milliseconds pause_when_full{10};  // between looks for a connection that has ended

bool happens(int descriptor, short events, int milliseconds) {
  pollfd wanted{descriptor, events, 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

/// A stream for Beast whose reads and writes give up at a deadline.
class TimedSocket {
 public:
  explicit TimedSocket(tcp::socket socket) : socket_(std::move(socket)) {
    socket_.non_blocking(true);
    socket_.set_option(tcp::no_delay(true));
  }

  /// Sets the time for what follows. Past a short grace, waiting also ends when `abandon` returns true.
  void allow(double seconds, std::function<bool()> abandon) {
    start_ = Clock::now();
    seconds_ = seconds;
    abandon_ = std::move(abandon);
  }

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, error_code& error) {
    return retry(POLLIN, error, [&] { return socket_.read_some(buffers, error); });
  }
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, error_code& error) {
    return retry(POLLOUT, error, [&] { return socket_.write_some(buffers, error); });
  }
  // Beast wants these declared, and never calls them.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers);

  bool peer_closed() { return happens(socket_.native_handle(), POLLRDHUP, 0); }

  /// Discards what the client still sends. Closing on unread bytes would reset the connection and lose the answer.
  void drain() {
    error_code error;
    socket_.shutdown(tcp::socket::shutdown_send, error);
    std::array<char, buffer_bytes> discarded{};
    while (!error) read_some(asio::buffer(discarded), error);
  }

 private:
  std::size_t retry(short events, error_code& error, const std::function<std::size_t()>& attempt) {
    while (seconds_since(start_) < seconds_) {
      const std::size_t bytes = attempt();
      if (error != asio::error::would_block) return bytes;
      if (seconds_since(start_) > grace_seconds && abandon_()) {
        error = asio::error::operation_aborted;
        return 0;
      }
      happens(socket_.native_handle(), events, poll_milliseconds);
    }
    error = asio::error::timed_out;
    return 0;
  }

  tcp::socket socket_;
  Clock::time_point start_{};
  double seconds_ = 0;
  std::function<bool()> abandon_;
};

HttpError read_failure(const error_code& error, std::string_view what, double seconds) {
  if (error == asio::error::timed_out) return {408, fmt::format("the {} took more than {} s to arrive", what, seconds)};
  if (error == asio::error::operation_aborted) {
    return {503, fmt::format("the server is stopping or full, and cannot wait for the {}", what)};
  }
  if (error == http::error::header_limit) return {431, fmt::format("the header is over {} bytes", header_bytes)};
  if (error == asio::error::connection_reset) return {client_left, "the client left"};
  return {400, fmt::format("the {} is not valid HTTP: {}", what, error.message())};
}

void log_request(const std::string& client, const Request& request, const Response& response, double seconds) {
  std::array<char, 32> when{};
  std::tm parts{};
  const std::time_t now = std::time(nullptr);
  std::strftime(when.data(), when.size(), "%FT%TZ", gmtime_r(&now, &parts));
  const std::string line = fmt::format("{} {} {} {:.500} {} {:.3f}s {:.500}", when.data(), client, request.method,
                                       request.target, response.status, seconds, response.note);
  std::fputs((io::printable(io::trim(line)) + "\n").c_str(), stderr);
}

class Connection {
 public:
  Connection(tcp::socket socket, double timeout, bool (*cancelling)())
      : client_(socket.remote_endpoint().address().to_string()),
        socket_(std::move(socket)),
        timeout_(timeout),
        cancelling_(cancelling) {
    buffer_.reserve(buffer_bytes);
    parser_.header_limit(header_bytes);
    parser_.body_limit(std::numeric_limits<std::uint64_t>::max());  // until `read_body` sets the real one
  }

  /// `unwanted` ends the waits in which the connection holds no request.
  void serve(const Handler& handler, const std::function<bool()>& unwanted) {
    const Clock::time_point start = Clock::now();
    Request request{.method = "-", .target = "-"};
    Response response;
    try {
      socket_.allow(std::min(header_seconds, timeout_), unwanted);
      read_header(request);
      response = handler(request);
    } catch (const HttpError& error) {
      response = error_response(error);
    } catch (const std::exception& error) {
      response = error_response({500, error.what()});
    }
    if (!parser_.got_some()) return;  // a probe of the port, and no request
    if (response.status != client_left) send(response, request.method == "HEAD");
    log_request(client_, request, response, seconds_since(start));
    socket_.allow(linger_seconds, unwanted);
    if (!parser_.is_done()) socket_.drain();
  }

 private:
  void read_header(Request& request) {
    error_code error;
    http::read_header(socket_, buffer_, parser_, error);
    if (error) throw read_failure(error, "header", std::min(header_seconds, timeout_));
    request.method = std::string(parser_.get().method_string());
    request.target = std::string(parser_.get().target());
    for (const auto& field : parser_.get()) {
      request.headers.emplace(io::lower_case(std::string(field.name_string())), std::string(field.value()));
    }
    request.length = parser_.content_length().value_or(0);
    request.read_body = [this](std::size_t limit) { return read_body(limit); };
    request.client_gone = [this] { return socket_.peer_closed(); };
  }

  std::string read_body(std::size_t limit) {
    if (parser_.content_length().value_or(0) > limit) throw body_too_large(limit);
    error_code error;
    socket_.allow(timeout_, cancelling_);
    if (boost::beast::iequals(parser_.get()[http::field::expect], "100-continue")) {
      http::write(socket_, http::response<http::string_body>(http::status::continue_, 11), error);
    }
    parser_.body_limit(limit);
    if (!error && !parser_.is_done()) http::read(socket_, buffer_, parser_, error);
    if (error == http::error::body_limit) throw body_too_large(limit);
    if (error) throw read_failure(error, "body", timeout_);
    return std::move(parser_.get().body());
  }

  void send(Response& response, bool header_only) {
    http::response<http::string_body> message;
    message.result(response.status);
    message.keep_alive(false);
    message.set(http::field::content_type, response.type);
    for (const auto& [name, value] : response.headers) message.set(name, value);
    message.content_length(response.body.size());
    if (!header_only) message.body() = std::move(response.body);
    error_code error;
    socket_.allow(timeout_, cancelling_);
    http::write(socket_, std::as_const(message), error);
    if (error) response.note += " (not delivered: " + error.message() + ")";
  }

  std::string client_;
  TimedSocket socket_;
  double timeout_;
  bool (*cancelling_)();
  boost::beast::flat_buffer buffer_{buffer_bytes};
  http::request_parser<http::string_body> parser_;
};

tcp::acceptor open_port(asio::io_context& context, const ServiceConfig& config) {
  try {
    tcp::acceptor acceptor(context, tcp::endpoint(asio::ip::make_address(config.address()), config.port));
    acceptor.non_blocking(true);
    return acceptor;
  } catch (const boost::system::system_error& error) {
    throw Error(fmt::format("cannot listen on {}, port {}: {}", config.host, config.port, error.code().message()));
  }
}

}  // namespace

void serve_http(const ServiceConfig& config, const Handler& handler, const Shutdown& shutdown) {
  asio::io_context context;
  std::atomic<bool> full = false;  // then idle connections make way, so that they cannot keep a health check out
  const std::function<bool()> unwanted = [&] { return full || shutdown.stopping(); };
  const auto serve = [&](tcp::socket socket) {
    Connection(std::move(socket), config.timeout, shutdown.cancelling).serve(handler, unwanted);
  };
  std::list<std::future<void>> connections;  // each waits for its thread when it goes, and drops what that threw
  tcp::acceptor acceptor = open_port(context, config);
  const tcp::endpoint local = acceptor.local_endpoint();
  const std::string host = local.address().is_v6() ? "[" + config.address() + "]" : config.address();
  std::printf("Listening on http://%s:%d\n", host.c_str(), local.port());
  std::fflush(stdout);

  const auto finished = [](const std::future<void>& connection) {
    return connection.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  while (!shutdown.stopping()) {
    const bool knocking = happens(acceptor.native_handle(), POLLIN, poll_milliseconds);
    connections.remove_if(finished);
    full = knocking && connections.size() >= spare_connections + config.jobs + config.queue;
    try {
      if (knocking && !full) connections.push_back(std::async(std::launch::async, serve, acceptor.accept()));
    } catch (const std::exception&) {
      full = true;  // out of descriptors or threads
    }
    if (full) std::this_thread::sleep_for(pause_when_full);
  }
}

}  // namespace planish::app
