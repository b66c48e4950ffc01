// The typed atoms of program graphs: `in`, `where`, `does` and `enabled`.
#pragma once

#include <semper/core/schema_of.hpp>
#include <semper/core/text_of.hpp>
#include <semper/logic/printer.hpp>
#include <semper/model/callback.hpp>
#include <semper/model/process_schema.hpp>
#include <semper/model/shared_part.hpp>
#include <semper/model/symbolic_atom.hpp>

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace semper {

/// A process by name: `machine`, or `user[0]`.
template <class Location, class Label, class Locals>
class process_ref {
    using label_type = std::conditional_t<std::is_void_v<Label>, std::string, Label>;  // or else a channel's name

public:
    using process = detail::process_state<Location, Locals>;

    explicit process_ref(std::string name, std::size_t copy = detail::schema::npos)
        : path_(copy == detail::schema::npos ? std::move(name) : detail::concat({name, "[", copy, "]"})), copy_(copy) {}

    /// As text spells it.
    [[nodiscard]] const std::string& name() const { return path_; }

    /// True where the process is at `location`.
    [[nodiscard]] detail::symbolic_test in(Location location) const {
        detail::atom_subject read = subject(detail::atom_subject::kind::location);
        read.location = static_cast<std::int64_t>(location);
        const std::string place = detail::graph_table::location_name(detail::schema_of<Location>(), read.location);
        return detail::make_symbolic(
            {read}, detail::concat({path_, detail::is_word(place) ? "." : ".at == ", place}),
            [](const detail::graph_atom& self, const void* const* at) {
                return static_cast<const process*>(at[0])->at == static_cast<Location>(self.subjects[0].location);
            },
            nullptr);
    }

    /// True where `predicate` holds of the process's locals.
    template <class Predicate>
    [[nodiscard]] detail::symbolic_test where(const Predicate& predicate) const;
    template <class Predicate>
    [[nodiscard]] detail::symbolic_test where(std::string_view text, const Predicate& predicate) const;

    /// As `semper::does` and `semper::enabled`: for any action that the process takes part in, or for one label.
    [[nodiscard]] auto does() const { return acts(detail::atom::kind::action, {}); }
    [[nodiscard]] auto enabled() const { return acts(detail::atom::kind::enabled, {}); }
    [[nodiscard]] auto does(const label_type& label) const {
        return acts(detail::atom::kind::action, detail::symbol_of(label));
    }
    [[nodiscard]] auto enabled(const label_type& label) const {
        return acts(detail::atom::kind::enabled, detail::symbol_of(label));
    }

    // For the rest of the library.

    [[nodiscard]] detail::atom_subject subject(detail::atom_subject::kind what) const {
        return {what, path_, &detail::process_mark<process>, copy_};
    }
    static const auto& read(const void* address) { return static_cast<const process*>(address)->locals; }

private:
    [[nodiscard]] auto acts(detail::atom::kind what, const std::string& label) const {
        return detail::built_expression(detail::symbolic_action(what, path_, label));
    }

    std::string path_;
    std::size_t copy_;
};

namespace detail {

template <class Part>
struct shared_ref {
    Part part;

    [[nodiscard]] atom_subject subject(atom_subject::kind /*what*/) const {
        const schema& owner = schema_of<typename Part::owner>();
        const std::size_t start =
            owner.offset(detail::erased_address(specimen<typename Part::owner>.value), part.member);
        locator within = part.where;
        (Part::is_direct ? within.offset : within.vector_offset) -= start;
        return {atom_subject::kind::shared, part.name, &owner.child(part.member), schema::npos, within};
    }
    static const auto& read(const void* address) { return *static_cast<const typename Part::type*>(address); }
};

template <class Subject>
auto reference_to(const Subject& subject) {
    if constexpr (names_part<Subject>) return shared_ref<part_named<Subject>>{detail::as_part(subject)};
    else if constexpr (requires { subject.process(); }) return subject.process();
    else return subject;
}

template <class... Reference, class Predicate, std::size_t... I>
symbolic_test test_of(std::string_view name, const Predicate& predicate, std::index_sequence<I...>,
                      const Reference&... reference) {
    const std::initializer_list<atom_subject> subjects{reference.subject(atom_subject::kind::locals)...};
    std::string text;
    for (const atom_subject& each : subjects) append(text, {text.empty() ? "where(" : ", ", each.path});
    const char* const quote = is_word(name) ? "" : "\"";
    const atom::source origin = detail::source_of(atom::source::kind::predicate, predicate);
    return detail::make_symbolic(
        subjects, name.empty() ? concat({text, ")"}) : concat({quote, name, quote}),
        [](const graph_atom& self, const void* const* at) {
            return static_cast<bool>((*static_cast<const Predicate*>(self.closure.get()))(Reference::read(at[I])...));
        },
        detail::own_closure(new Predicate(predicate), &destroy_object<Predicate>),
        origin.type != nullptr ? origin.size : schema::npos);
}

template <std::size_t Turns, class First, class... Rest>
symbolic_test test_of_last(std::string_view name, const First& first, const Rest&... rest) {
    if constexpr (Turns > 0) {
        return detail::test_of_last<Turns - 1>(name, rest..., detail::reference_to(first));
    } else if constexpr (sizeof...(Rest) < 1 || sizeof...(Rest) > graph_atom::max_subjects) {
        static_assert(never<First>, "semper: name 1 to 16 processes or shared members before the predicate, as in "
                                    "where(&shared::x, &shared::y, f); for all of them write prop, and read s.shared");
        return symbolic_test(nullptr);
    } else if constexpr (requires {
                             { first(Rest::read(nullptr)...) } -> truth_value;
                         }) {
        return detail::test_of(name, std::decay_t<const First&>(first), std::index_sequence_for<Rest...>{}, rest...);
    } else {
        static_assert(never<First>, "semper: the predicate of where takes the locals of each process and each shared "
                                    "member named before it, as const, and returns bool");
        return symbolic_test(nullptr);
    }
}

}  // namespace detail

/// An atom over processes' locals and shared members, which are named before its predicate:
/// `where(node[0], &shared::term, [](const locals& n, int term) { return n.term <= term; })`.
/// A text before them all is its name in reports.
template <class First, class... Rest>
[[nodiscard]] detail::symbolic_test where(const First& first, const Rest&... rest) {
    if constexpr (detail::is_caption<First, Rest...>) return detail::test_of_last<sizeof...(Rest) - 1>(first, rest...);
    else return detail::test_of_last<sizeof...(Rest)>({}, first, rest...);
}

/// A function from a state of `system` to one process's share of it, which has the members `at` and `locals`.
/// `process` is a graph, or one of its copies, as in `worker[0]`.
template <class Model, class Process>
    requires requires(const Process& one) { detail::reference_to(one).in({}); }
[[nodiscard]] auto component(const Model& system, const Process& process) {
    const auto named = detail::reference_to(process);
    using share = typename decltype(named)::process;
    detail::graph_atom pattern;
    pattern.text = detail::concat({"component(", named.name(), ")"});
    pattern.subjects.adopt(new detail::atom_subject(named.subject(detail::atom_subject::kind::locals)));
    return [bound = pattern.bound_to(detail::schemas_of(system))](const typename Model::state& whole) -> const share& {
        const auto& finder = static_cast<const detail::graph_atom&>(*bound->atom);
        return *static_cast<const share*>(finder.find(finder.subjects[0], detail::erased_address(whole)));
    };
}

template <class Location, class Label, class Locals>
template <class Predicate>
detail::symbolic_test process_ref<Location, Label, Locals>::where(const Predicate& predicate) const {
    return semper::where(*this, predicate);
}

template <class Location, class Label, class Locals>
template <class Predicate>
detail::symbolic_test process_ref<Location, Label, Locals>::where(std::string_view text,
                                                                  const Predicate& predicate) const {
    return semper::where(text, *this, predicate);
}

}  // namespace semper
