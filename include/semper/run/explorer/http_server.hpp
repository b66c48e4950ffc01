// The explorer's HTTP server, on Boost.Beast. It runs on a thread of its own.
//
// Any site that the user visits can send requests to a local port. So the Host header must name this server, which
// defeats DNS rebinding, and an Origin header must be the page's own.
#pragma once

#include <semper/core/errors.hpp>
#include <semper/core/text.hpp>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace semper::detail::page {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using tcp = asio::ip::tcp;
using net_error = boost::system::error_code;

struct http_reply {
    http::status status;
    std::string body;
    const char* type = "text/plain; charset=utf-8";
};

using http_request = http::request<http::string_body>;
/// It may be called later, and from any thread.
using responder = std::function<void(http_reply)>;

struct http_service {
    std::vector<std::string> hosts;  ///< Names of the server, beside its address and those of loopback.
    std::function<void(http_request, responder)> handle;
};

/// An address as a URL spells it.
inline std::string host_text(const asio::ip::address& address) {
    if (address.is_v4()) return address.to_string();
    if (address.to_v6().is_v4_mapped()) return make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string();
    return "[" + address.to_string() + "]";
}

class http_connection : public std::enable_shared_from_this<http_connection> {
public:
    static constexpr std::size_t max_body_bytes = std::size_t{64} << 20, max_header_bytes = std::size_t{64} << 10;

    http_connection(tcp::socket socket, const http_service& service)
        : socket_(std::move(socket)), timer_(socket_.get_executor()), service_(service) {}

    void read_header() {
        parser_.emplace();
        parser_->header_limit(max_header_bytes);
        parser_->body_limit(max_body_bytes);
        http::async_read_header(socket_, buffer_, *parser_, then(&http_connection::read_body));
    }

private:
    using continuation = std::function<void(net_error, std::size_t)>;

    /// Gives the operation that is about to start a minute.
    continuation then(void (http_connection::*next)(net_error)) {
        timer_.expires_after(std::chrono::minutes(1));
        timer_.async_wait([self = shared_from_this()](net_error cancelled) {
            if (!cancelled) self->socket_.close(cancelled);  // NOLINT(bugprone-unused-return-value, cert-err33-c)
        });
        return [self = shared_from_this(), next](net_error error, std::size_t /*bytes*/) {
            self->timer_.cancel();
            ((*self).*next)(error);
        };
    }

    [[nodiscard]] bool is_own(const http_request& request) const {
        const std::string host(request[http::field::host]);
        const std::size_t colon = host.find_last_not_of("0123456789");
        const std::string name = colon != std::string::npos && host[colon] == ':' ? host.substr(0, colon) : host;
        net_error error;
        std::vector<std::string> known = service_.hosts;
        known.insert(known.end(),
                     {"localhost", "127.0.0.1", "[::1]", host_text(socket_.local_endpoint(error).address())});
        const auto is_name = [&](const std::string& each) { return boost::beast::iequals(each, name); };
        if (request.count(http::field::host) != 1 || std::none_of(known.begin(), known.end(), is_name)) return false;
        const auto [first, last] = request.equal_range(http::field::origin);
        return std::all_of(first, last, [&](const auto& origin) {
            return origin.value() == "http://" + host || origin.value() == "https://" + host;
        });
    }

    void read_body(net_error error) {
        if (error) return fail(error);
        if (!is_own(parser_->get()))
            return send({http::status::forbidden, "semper: this request comes from a foreign origin, or names a host "
                                                  "that is not in explorer_options::hosts"},
                        false);
        http::async_read(socket_, buffer_, *parser_, then(&http_connection::answer));
    }

    void answer(net_error error) {
        if (error) return fail(error);
        const bool stays_open = parser_->keep_alive() && parser_->get().method() != http::verb::head;
        service_.handle(parser_->release(), [self = shared_from_this(), stays_open](http_reply reply) {
            asio::post(self->socket_.get_executor(), [self, stays_open, made = std::move(reply)]() mutable {
                self->send(std::move(made), stays_open);
            });
        });
    }

    void fail(net_error error) {
        if (error == http::error::body_limit)
            send({http::status::payload_too_large, concat({"a request may have at most ", size_text(max_body_bytes)})},
                 false);
        else if (error == http::error::header_limit)
            send({http::status::request_header_fields_too_large, "the headers are too long"}, false);
        else if (error != http::error::end_of_stream) send({http::status::bad_request, error.message()}, false);
    }

    void send(http_reply reply, bool stays_open) {
        response_ = {reply.status, 11, std::move(reply.body)};
        response_.set(http::field::content_type, reply.type);
        response_.set(http::field::cache_control, "no-store");
        response_.set("X-Content-Type-Options", "nosniff");
        response_.set("Content-Security-Policy", "frame-ancestors 'none'");
        response_.keep_alive(stays_open);
        response_.prepare_payload();
        http::async_write(socket_, response_, then(&http_connection::sent));
    }

    void sent(net_error error) {
        if (error) return;
        if (response_.keep_alive()) return read_header();
        socket_.shutdown(tcp::socket::shutdown_send, error);  // NOLINT(bugprone-unused-return-value, cert-err33-c)
        drain(error);
    }

    /// Closing with bytes unread would reset the connection, and the client would never see why it was refused.
    void drain(net_error error) {
        if (error) return;
        buffer_.clear();
        socket_.async_read_some(buffer_.prepare(max_header_bytes), then(&http_connection::drain));
    }

    tcp::socket socket_;
    asio::steady_timer timer_;
    const http_service& service_;
    boost::beast::flat_buffer buffer_{2 * max_header_bytes};
    std::optional<http::request_parser<http::string_body>> parser_;
    http::response<http::string_body> response_;
};

/// It must outlive the responders that it has handed out.
class http_server {
public:
    http_server(const std::string& address, std::uint16_t port) {
        net_error error;
        const tcp::endpoint where(asio::ip::make_address(address == "localhost" ? "127.0.0.1" : address, error), port);
        if (error)
            refuse_argument({"the explorer listens on an IP address, such as 127.0.0.1, and not `", address, "`"});
        try {
            acceptor_ = tcp::acceptor(io_, where);
        } catch (const boost::system::system_error& cause) {
            throw std::system_error(cause.code().value(), std::generic_category(),
                                    concat({"semper: cannot listen on ", host_text(where.address()), ":", port}));
        }
    }

    [[nodiscard]] std::string url() const {
        const tcp::endpoint where = acceptor_.local_endpoint();
        return concat({"http://", where.address().is_unspecified() ? "127.0.0.1" : host_text(where.address()), ":",
                       where.port(), "/"});
    }

    /// Serves until the thread is destroyed.
    [[nodiscard]] std::jthread start(http_service service) {
        service_ = std::move(service);
        accept();
        return std::jthread([this](const std::stop_token& stop) {
            const std::stop_callback at_stop(stop, [this] { io_.stop(); });
            io_.run();
        });
    }

private:
    void accept() {
        acceptor_.async_accept([this](net_error error, tcp::socket socket) {
            if (!error) std::make_shared<http_connection>(std::move(socket), service_)->read_header();
            // Out of descriptors, it would fail again at once.
            pause_.expires_after(std::chrono::milliseconds(error ? 100 : 0));
            pause_.async_wait([this](net_error /*cancelled*/) { accept(); });
        });
    }

    http_service service_;
    asio::io_context io_{1};
    tcp::acceptor acceptor_{io_};
    asio::steady_timer pause_{io_};
};

}  // namespace semper::detail::page
