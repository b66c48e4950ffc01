// Serves any model by the verifier protocol, which docs/protocol.md defines. It needs nlohmann/json.
//
// A state cannot be read back from its text, so the service keeps each state that it has named.
#pragma once

#include <semper/core/value_numbers.hpp>
#include <semper/logic/name_table.hpp>
#include <semper/run/json_forms.hpp>
#include <semper/run/properties.hpp>
#include <semper/run/served_audit.hpp>
#include <semper/run/verifier_link.hpp>

#include <istream>
#include <ostream>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

namespace semper {
namespace detail {

inline constexpr std::size_t max_request = std::size_t{64} << 20;

/// As `std::getline`, but it keeps little more of a line than shows that it is too long.
inline bool read_request(std::istream& in, std::string& line) {
    line.clear();
    for (char block[4096];; in.clear()) {
        in.getline(block, sizeof block);
        if (line.size() <= max_request) line.append(block, static_cast<std::size_t>(in.gcount()) - (in.good() ? 1 : 0));
        if (in.rdstate() != std::ios::failbit) return in.good() || !line.empty();
    }
}

/// Gives each identity a name of its own: its text, with " #2" and so on where that is taken. A client's atoms read the
/// text, so values that the user's `==` calls equal have one name only if they have one text.
template <class T>
class value_names {
public:
    value_names(const schema& type, budget& payer) : values(object_type_of<T>, payer), type_(type), numbers_(payer) {}

    objects values;

    const std::string& name(const void* value) {
        u32 number = numbers_(*static_cast<const T*>(value));
        if constexpr (codec<T>::has_own_identity)
            number = looks_.add(concat({number, " ", whole_text({&type_, value})}));
        if (number >= names_.size()) names_.resize(number + 1);
        if (names_[number] != nullptr) return *names_[number];
        const std::string text = as_utf8(whole_text({&type_, value}));
        const entry fresh{values.size()};
        values.push_back(value);
        auto [named, is_new] = known_.try_emplace(text, fresh);
        for (entry& first = named->second; !is_new;)
            std::tie(named, is_new) = known_.try_emplace(concat({text, " #", ++first.namesakes}), fresh);
        return *(names_[number] = &named->first);
    }

    /// Its place in `values`.
    [[nodiscard]] std::size_t find(const std::string& called) const {
        const auto found = known_.find(called);
        if (found == known_.end()) throw bad_message("this verifier has given no such configuration");
        return found->second.place;
    }

private:
    struct entry {
        std::size_t place, namesakes = 1;
    };

    const schema& type_;
    value_numbers<T> numbers_;
    name_table looks_;
    std::unordered_map<std::string, entry> known_;
    std::vector<const std::string*> names_;
};

template <class Model>
class verifier_service {
    using json = nlohmann::json;

public:
    verifier_service(const Model& system, const properties<Model>& listed, const options& limits)
        : system_(system), listed_(listed), limits_(limits), own_limits_{.max_memory = limits.max_memory},
          payer_(own_limits_), erased_(system, payer_), on_(erased_.make_bench()),
          states_(erased_.state_schema(), payer_), actions_(erased_.action_schema(), payer_), audit_(erased_) {
        own_limits_.progress = [](const statistics&) {};
        payer_.watch_process();
        on_.keeps_actions = true;
    }

    json answer(std::string_view line) {
        json id, made;
        try {
            try {
                if (line.size() > max_request) throw bad_message("it is longer than 64 MiB");
                const json_message request = json_message::parse(line, 100'000);
                id = request.any("id");
                made = perform(request);
            } catch (const bad_message& error) {
                made["error"] = concat({"bad request: ", error.what()});
            } catch (const model_error& error) {
                made["error"] = as_utf8(error.what());
            } catch (const failed_assertion& failed) {
                made["error"] = made["assertion"] = as_utf8(failed.what());
            } catch (...) {
                made["error"] = as_utf8(concat({"the model is broken: ", current_cause(payer_)}));
            }
        } catch (const limit_reached&) {
            made["error"] = "the verifier has reached its limit of memory";
        }
        made["id"] = id;
        return made;
    }

private:
    json perform(const json_message& request) {
        const std::string op = request.text("op");
        if (op == "choices") return choices(request.text("configuration"));
        if (op == "fire") return fire(request.text("configuration"), request.number("choice"));
        if (op == "initial") return {{"configurations", initial()}};
        if (op == "transitions") return transitions();
        if (op == "verify") return verify(request.text("property"));
        if (op != "hello") throw bad_message("\"op\" must be hello, initial, transitions, choices, fire or verify");
        const auto about = erased_.schemas().more;
        return {{"version", protocol_version}, {"verify", true}, {"bound", about ? as_utf8(about->bound()) : ""}};
    }

    std::vector<std::string> initial() {
        bench starts = erased_.make_bench();
        erased_.start(starts);
        audit_.begin();
        std::vector<std::string> all(starts.found_count);
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = states_.name(starts.found[i]);
        return all;
    }

    void expand(const std::string& configuration) {
        const std::size_t place = states_.find(configuration);
        if (place == expanded_) return;
        expanded_ = unlimited;
        space::adopt(states_.values, place, 1, on_);
        erased_.expand(on_);
        if (erased_.has_own_identity()) {
            for (std::size_t i = 0; i < on_.found_count; ++i) states_.name(on_.found[i]);
            audit_.note_expanded(on_, place, states_.values.size());
        }
        expanded_ = place;
    }

    json choices(const std::string& configuration) {
        expand(configuration);
        json made;
        made["choices"] = json::array();
        for (std::size_t i = 0; i < on_.found_count; ++i) {
            made["choices"].push_back(actions_.name(on_.actions[i]));
            if (erased_.optional(on_.actions[i], 1) != 0) made["optional"].push_back(i);
        }
        for (const u32 each : on_.cuts) made["cut"].push_back(each);
        if (ending_of(on_) == ending::final_state) made["final"] = true;
        return made;
    }

    json fire(const std::string& configuration, std::size_t choice) {
        expand(configuration);
        json_message::require(choice < on_.found_count && !on_.is_cut(choice), "choice",
                              "the number of a choice that is not cut");
        json made;
        made["configuration"] = states_.name(on_.found[choice]);
        return made;
    }

    /// A model has no list of its transitions, so they are gathered breadth-first.
    json transitions() {
        const std::size_t most = limits_.max_states != unlimited ? limits_.max_states : 100'000;
        value_numbers<typename Model::state> seen(payer_);
        value_numbers<typename Model::action> taken(payer_);
        objects queue(on_.found.type(), payer_);
        bench near = erased_.make_bench();
        near.keeps_actions = true;
        json names = json::array();
        erased_.start(near);
        for (std::size_t next = 0;; ++next) {
            for (std::size_t i = 0; i < near.found_count; ++i) {
                if (next > 0 && taken.is_new(*static_cast<const typename Model::action*>(near.actions[i])))
                    names.push_back(actions_.name(near.actions[i]));
                if (seen.is_new(*static_cast<const typename Model::state*>(near.found[i])))
                    queue.push_back(near.found[i]);
            }
            if (next == queue.size() || queue.size() > most)
                return {{"transitions", std::move(names)}, {"partial", next < queue.size()}};
            space::adopt(queue, next, 1, near);
            erased_.expand(near);
        }
    }

    json verify(const std::string& property) {
        const named_property<Model>* const named = listed_.find(property);
        try {
            const result<Model> found = listed_.check(system_, named != nullptr ? *named : property, limits_);
            json made = semper::to_json(found);
            if (!found.trace) return made;
            const typed_trace_view<Model> run(*found.trace);
            for (std::size_t i = 0; i <= run.steps; ++i) {
                made["trace"]["steps"][i]["state"] = states_.name(run.state(i).address);
                if (i > 0) made["trace"]["steps"][i]["action"] = actions_.name(run.action(i - 1).address);
            }
            const json& steps = made["trace"]["steps"];
            if (run.loop != unlimited && steps[run.loop]["state"] != steps[run.steps]["state"])
                made["trace"] = nullptr;  // it is no loop of configurations
            return made;
        } catch (const parse_error& error) {
            throw bad_message(as_utf8(error.what()));
        } catch (const std::invalid_argument& error) {
            throw bad_message(as_utf8(error.what()));
        }
    }

    const Model& system_;
    const properties<Model>& listed_;
    const options& limits_;
    options own_limits_;
    budget payer_;
    model_space<Model> erased_;
    bench on_;
    std::size_t expanded_ = unlimited;  // whose successors `on_` has
    value_names<typename Model::state> states_;
    value_names<typename Model::action> actions_;
    served_audit audit_;
};

}  // namespace detail

/// Answers requests until the input ends. `verify` takes a name from `listed` or formula text, and obeys `limits`.
template <class Model>
void serve(const Model& system, std::istream& in, std::ostream& out,
           const std::type_identity_t<properties<Model>>& listed = {}, const options& limits = {}) {
    static_assert(detail::require_model<Model>());
    detail::verifier_service<Model> service(system, listed, limits);
    std::istream requests(in.rdbuf());  // tied to nothing, so that answers to a batch go out together
    for (std::string line; out && detail::read_request(requests, line);) {
        if (line.size() > detail::max_request || !detail::is_blank(line)) out << service.answer(line).dump() << '\n';
        if (in.rdbuf()->in_avail() <= 0) out.flush();
    }
    out.flush();
}

}  // namespace semper
