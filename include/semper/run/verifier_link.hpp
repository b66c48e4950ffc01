// The client's side of the verifier protocol: requests, and the answers that belong to them.
// docs/protocol.md defines it. It needs nlohmann/json.
#pragma once

#include <semper/core/model.hpp>
#include <semper/io/json_text.hpp>
#include <semper/io/trail.hpp>
#include <semper/run/child_process.hpp>
#include <semper/run/patience.hpp>

#include <chrono>
#include <exception>
#include <string>
#include <utility>
#include <vector>

namespace semper {

struct verifier_options {
    std::chrono::duration<double> timeout = std::chrono::seconds(30);  ///< For each answer.
    /// For the answers to `verify` and `transitions`, which may need a search.
    std::chrono::duration<double> search_timeout = std::chrono::minutes(10);
    std::size_t max_answer = std::size_t{64} << 20;  ///< In bytes.
};

namespace detail {

inline constexpr std::size_t protocol_version = 1;

/// Every failure is a `broken_model`, or the model's own `failed_assertion`. After any but an `error` answer, the
/// verifier is stopped.
class verifier_link {
public:
    verifier_link(const std::vector<std::string>& command, const verifier_options& limits)
        : limits_{patience_for("the timeout", limits.timeout),
                  patience_for("the search timeout", limits.search_timeout), limits.max_answer},
          child_(command) {
        for (const std::string& each : command) append(name_, {name_.empty() ? "" : " ", each});
        name_ = concat({"the verifier `", brief(name_), "` "});
    }

    /// Sends all the requests at once, and calls `read(answer)` for each, which may throw a `bad_message`.
    template <class Read>
    void ask(std::vector<nlohmann::json> requests, const Read& read) {
        if (is_stopped_) throw broken_model(name_ + "had been stopped");
        std::string lines;
        std::exception_ptr first_error;  // it waits until all the answers have been read
        for (std::size_t i = 0; i < requests.size(); ++i) {
            requests[i]["id"] = asked_ + i + 1;
            (lines += requests[i].dump()) += '\n';
        }
        child_.send(lines);
        const std::size_t earlier = std::exchange(asked_, asked_ + requests.size());
        for (const nlohmann::json& request : requests) {
            std::string_view line;
            try {
                if (request["op"] == "verify" || request["op"] == "transitions") last_search_ = asked_;
                while (answered_ < earlier) next_line();  // for a search that a limit has ended
                line = next_line();
                const json_message answer = json_message::parse(line);
                json_message::require(answer.number("id") == answered_, "id", "that of the request");
                if (!answer.has("error")) read(answer);
                else if (!first_error) first_error = error_in(answer, request);
            } catch (const bad_message& error) {
                stop(concat({"answered nonsense: ", error.what(), "\n  answer:  ", brief(line)}), request);
            } catch (const child_failure& error) {
                stop(error.what(), request);
            }
        }
        if (first_error) std::rethrow_exception(first_error);
    }

    template <class Read>
    void ask_one(nlohmann::json request, const Read& read) {
        std::vector<nlohmann::json> requests;
        requests.push_back(std::move(request));
        ask(std::move(requests), read);
    }

private:
    static std::string brief(std::string_view text) {
        std::string out;
        append_trail_text(out, text.substr(0, 300));
        return text.size() > 300 ? out + "..." : out;
    }

    [[nodiscard]] std::exception_ptr error_in(const json_message& answer, const nlohmann::json& request) const {
        if (answer.has("assertion") && (request["op"] == "choices" || request["op"] == "fire"))
            return std::make_exception_ptr(failed_assertion(answer.text("assertion")));
        return std::make_exception_ptr(
            broken_model(concat({name_, "refused ", brief(request.dump()), ": ", answer.text("error")})));
    }

    std::string_view next_line() {
        const auto since = std::chrono::steady_clock::now();
        const auto timeout = answered_ < last_search_ ? limits_.search_timeout : limits_.timeout;
        std::string_view line;
        while (is_blank(line)) line = child_.read_line(since, timeout, limits_.max_answer);
        ++answered_;
        return line;
    }

    [[noreturn]] void stop(const std::string& deed, const nlohmann::json& request) {
        child_.kill();
        is_stopped_ = true;
        throw broken_model(concat({name_, deed, "\n  request: ", brief(request.dump())}));
    }

    verifier_options limits_;
    child_process child_;
    std::string name_;
    std::size_t asked_ = 0, answered_ = 0, last_search_ = 0;  // ids
    bool is_stopped_ = false;
};

}  // namespace detail
}  // namespace semper
