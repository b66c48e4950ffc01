// A program that speaks the verifier protocol, as a model. It needs nlohmann/json.
#pragma once

#include <semper/core/description.hpp>
#include <semper/core/errors.hpp>
#include <semper/run/json_forms.hpp>
#include <semper/run/verifier_link.hpp>

#include <memory>
#include <mutex>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace semper {

struct verification;

/// Copies share the one process, which ends with the last of them.
class verifier {
public:
    using state = std::string;
    using action = std::string;
    static constexpr bool for_one_thread = true, cuts_transitions = true;

    struct transition_list {
        std::vector<std::string> transitions;
        bool complete = true;
    };

    /// Starts `command[0]` with the other arguments as they are. Throws `std::system_error` if that cannot be done,
    /// and `model_error` if it does not speak the protocol.
    explicit verifier(const std::vector<std::string>& command, const verifier_options& limits = {}) {
        if (command.empty()) detail::refuse_argument({"a verifier needs the name of a program"});
        for (const std::string& each : command)
            if (each.find('\0') != std::string::npos) detail::refuse_argument({"a program's argument has a null byte"});
        shared_ = std::make_shared<session>(command, limits);
        ask_in_turn({{"op", "hello"}, {"version", detail::protocol_version}}, [&](const message& answer) {
            message::require(answer.number("version") == detail::protocol_version, "version", "1");
            shared_->can_verify = answer.flag("verify");
            shared_->about->within = answer.text_if_any("bound");
        });
    }
    /// Without this, `{"a", "b"}` could be taken for a range of characters.
    verifier(std::initializer_list<std::string> command, const verifier_options& limits = {})
        : verifier(std::vector<std::string>(command), limits) {}

    [[nodiscard]] std::vector<state> initial() const {
        std::vector<state> all;
        ask_in_turn({{"op", "initial"}}, [&](const message& answer) { all = answer.texts("configurations"); });
        return all;
    }

    void successors(const state& s, auto&& step) const {
        for (const move& each : moves_from(s)) {
            if (each.next) step(each.name, *each.next);
            else detail::cut(step, each.name);
        }
    }

    [[nodiscard]] bool is_final(const state& s) const {
        const std::scoped_lock turn(shared_->in_use);
        if (shared_->last_asked != s) choices_in(s);
        return shared_->is_last_final;
    }

    /// Known for each action that `successors` has given.
    [[nodiscard]] bool is_optional(const action& name) const {
        const std::scoped_lock turn(shared_->in_use);
        const auto found = shared_->is_optional.find(name);
        return found != shared_->is_optional.end() && found->second;
    }

    [[nodiscard]] std::shared_ptr<const detail::description> describe() const { return shared_->about; }

    /// The names of the model's transitions.
    [[nodiscard]] transition_list transitions() const {
        transition_list list;
        ask_in_turn({{"op", "transitions"}},
                    [&](const message& answer) { list = {answer.texts("transitions"), !answer.flag("partial")}; });
        return list;
    }

    [[nodiscard]] bool can_verify() const { return shared_->can_verify; }

    /// The program's own verdict on a property in its own language. Its trace is replayed before it is returned.
    [[nodiscard]] verification verify(std::string_view property) const;

private:
    using message = detail::json_message;

    struct move {
        action name;
        std::optional<state> next;  // none if it is cut off
    };

    struct outline final : detail::description {
        [[nodiscard]] const detail::schema& state() const override { return detail::schema_of<std::string>(); }
        [[nodiscard]] const detail::schema& action() const override { return state(); }
        [[nodiscard]] std::string bound() const override { return within; }
        std::string within;
    };

    struct session {
        session(const std::vector<std::string>& command, const verifier_options& limits) : link(command, limits) {}

        std::mutex in_use;
        detail::verifier_link link;
        std::shared_ptr<outline> about = std::make_shared<outline>();
        std::unordered_map<action, bool> is_optional;
        std::optional<state> last_asked;
        bool is_last_final = false, can_verify = false;
    };

    template <class Read>
    void ask_in_turn(nlohmann::json request, const Read& read) const {
        const std::scoped_lock turn(shared_->in_use);
        shared_->link.ask_one(std::move(request), read);
    }

    /// Those that are not cut off have a place for their next state.
    std::vector<move> choices_in(const state& s) const {  // NOLINT(modernize-use-nodiscard)
        std::vector<move> moves;
        shared_->link.ask_one({{"op", "choices"}, {"configuration", s}}, [&](const message& answer) {
            std::vector<std::string> names = answer.texts("choices");
            const std::vector<bool> optional = answer.subset("optional", names.size());
            const std::vector<bool> cut = answer.subset("cut", names.size());
            moves.reserve(names.size());
            for (std::size_t i = 0; i < names.size(); ++i) {
                message::require(shared_->is_optional.try_emplace(names[i], optional[i]).first->second == optional[i],
                                 "optional", "the same for a transition wherever it is a choice");
                moves.push_back({std::move(names[i]), cut[i] ? std::nullopt : std::optional<state>("")});
            }
            shared_->is_last_final = answer.flag("final");
            shared_->last_asked = s;
        });
        return moves;
    }

    [[nodiscard]] std::vector<move> moves_from(const state& s) const {
        const std::scoped_lock turn(shared_->in_use);
        std::vector<move> moves = choices_in(s);
        // Each request repeats the configuration, so only so many exist at once.
        constexpr std::size_t max_requests = 256;
        for (std::size_t i = 0; i < moves.size();) {
            std::vector<nlohmann::json> requests;
            std::vector<state*> places;
            for (; i < moves.size() && requests.size() < max_requests; ++i) {
                std::optional<state>& next = moves[i].next;
                if (!next) continue;
                nlohmann::json& request = requests.emplace_back();
                request["op"] = "fire";
                request["configuration"] = s;
                request["choice"] = i;
                places.push_back(&*next);
            }
            auto place = places.begin();
            shared_->link.ask(std::move(requests),
                              [&](const message& answer) { **place++ = answer.text("configuration"); });
        }
        return moves;
    }

    std::shared_ptr<session> shared_;
};

struct [[nodiscard]] verification {
    semper::verdict verdict = semper::verdict::inconclusive;
    std::string reason;  ///< Why it is inconclusive.
    std::string report;  ///< For people, if the program gives one.
    std::optional<semper::trace<verifier>> trace;

    explicit operator bool() const { return verdict == semper::verdict::holds; }

    /// The program's report, or else its verdict, reason and trace.
    friend std::ostream& operator<<(std::ostream& out, const verification& found) {
        if (!found.report.empty()) return out << found.report << (found.report.ends_with('\n') ? "" : "\n");
        out << found.verdict << (found.reason.empty() ? "" : ": ") << found.reason << '\n';
        return found.trace ? out << *found.trace : out;
    }
};

inline verification verifier::verify(std::string_view property) const {
    if (!can_verify()) detail::refuse_argument({"this verifier has no verify; give it to semper::check instead"});
    if (detail::as_utf8(property) != property) detail::refuse_argument({"a verifier's property must be UTF-8"});
    verification found;
    std::optional<trail> way;
    ask_in_turn({{"op", "verify"}, {"property", property}}, [&](const message& answer) {
        for (const verdict each : {verdict::holds, verdict::violated})
            if (answer.text("verdict") == detail::name_of(each)) found.verdict = each;
        message::require(answer.text("verdict") == detail::name_of(found.verdict), "verdict",
                         "holds, violated or inconclusive");
        found.reason = answer.text_if_any("reason");
        found.report = answer.text_if_any("report");
        if (answer.has("trace")) way = detail::trail_from(answer.object("trace"));
    });
    if (way) found.trace = semper::replay(*this, *way);
    return found;
}

}  // namespace semper
