// Works out the schema of any C++ type. What cannot be seen into is opaque, never an error.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/print.hpp>
#include <semper/core/schema.hpp>
#include <semper/core/static_schema.hpp>
#include <semper/core/type_parts.hpp>

#include <array>
#include <iterator>
#include <limits>
#include <ostream>
#include <streambuf>
#include <string>
#include <type_traits>
#include <utility>

namespace semper::detail {

template <class T>
const schema& schema_of();

template <class T>
value_ref ref_to(const T& value) {
    return {&schema_of<T>(), detail::erased_address(value)};
}

/// Lets a user's `operator<<` append to a string.
class string_sink final : public std::streambuf {
public:
    explicit string_sink(std::string& out) : out_(out) {}

private:
    int_type overflow(int_type c) override {
        if (c != traits_type::eof()) out_ += traits_type::to_char_type(c);
        return traits_type::not_eof(c);
    }

    std::string& out_;
};

template <class T>
concept is_streamable = requires(std::ostream& out, const T& x) { out << x; };

template <class T>
concept has_own_printer = !rival::prints<std::ostream, T> && is_streamable<T>;

/// Stand-ins for bits, which have no address.
inline constexpr bool bit_values[] = {false, true};

/// The functions that a table of facts points to. Only those that it names are compiled.
template <class T>
struct value_reader {
    static constexpr type_form form = natural_form<T>;
    static const T& at(const void* address) { return *static_cast<const T*>(address); }

    template <std::size_t... I>
    static const void* member(const void* address, std::size_t index) {
        auto&& members = members_of<form>(at(address));
        const void* const all[] = {detail::erased_address(detail::member_at<form, I>(members))...};
        return all[index];
    }

    template <std::size_t... I>
    static const void* alternative(const void* address, std::size_t index) {
        const void* found = nullptr;
        ((found = index == I ? static_cast<const void*>(get_if<I>(&at(address))) : found), ...);
        return found;
    }
    static std::size_t held(const void* address) { return at(address).index(); }

    static const void* content(const void* address, std::size_t /*index*/) {
        if constexpr (form == type_form::pointer) return static_cast<const void*>(detail::target_of(at(address)));
        else return at(address) ? detail::erased_address(*at(address)) : nullptr;
    }
    static std::size_t presence(const void* address) { return content(address, 0) != nullptr ? 1 : 0; }

    static const void* bit(const void* address, std::size_t index) { return &bit_values[at(address)[index] ? 1 : 0]; }
    static std::size_t length(const void* address) {
        if constexpr (form == type_form::c_string) return at(address) ? std::char_traits<char>::length(at(address)) : 0;
        else return detail::length_of(detail::elements_of(at(address)));
    }
    static const void* in_element(const auto& place, [[maybe_unused]] bool mapped) {
        if constexpr (is_mapping<T>)
            return mapped ? detail::erased_address(place->second) : detail::erased_address(place->first);
        else if constexpr (std::is_reference_v<decltype(*place)>) return detail::erased_address(*place);
        else return &bit_values[*place ? 1 : 0];
    }
    static const void* element(const void* address, std::size_t index) {
        const auto steps = static_cast<std::ptrdiff_t>(is_mapping<T> ? index / 2 : index);
        return in_element(std::next(detail::elements_of(at(address)).begin(), steps), index % 2 != 0);
    }
    SEMPER_COLD static void elements(const void* address, std::vector<value_ref>& out) {
        const auto& all = detail::elements_of(at(address));
        for (auto place = all.begin(); place != all.end(); ++place) {
            out.push_back({nullptr, in_element(place, false)});
            if constexpr (is_mapping<T>) out.push_back({nullptr, in_element(place, true)});
        }
    }

    SEMPER_COLD static void characters(const void* address, std::string& out) {
        if constexpr (form == type_form::c_string) out += at(address) ? at(address) : "";
        else out.append(at(address).data(), at(address).size());
    }
    SEMPER_COLD static void streamed(const void* address, std::string& out) {
        string_sink sink(out);
        std::ostream stream(&sink);
        if (printing().deputy != nullptr) {  // for a trail
            stream.imbue(std::locale::classic());
            stream.precision(17);
        }
        stream << at(address);
    }
    SEMPER_COLD static void projected(const void* address, std::string& out) {
        out += to_text(detail::ref_to(identity<T>{}(at(address))));
    }
    SEMPER_COLD static void key(const void* address, key_visitor& visitor) {
        visitor.visit(detail::ref_to(identity<T>{}(at(address))));
    }
    SEMPER_COLD static void bytes(const void* address, key_visitor& visitor) {
        visitor.visit(detail::ref_to(__builtin_bit_cast(std::array<u8, sizeof(T)>, at(address))));
    }
    static std::size_t nullness(const void* address) { return at(address) == nullptr ? 0 : schema::npos; }
    SEMPER_COLD static bool differs(const void* left, const void* right) { return !(at(left) == at(right)); }
};

template <class... Child>
inline constexpr schema_facts::getter child_schemas[] = {&schema_of<std::remove_cvref_t<Child>>..., nullptr};

template <class T, std::size_t... I>
inline constexpr const char* field_signatures[] = {field_signature<T, I>...};

inline constexpr const char* pair_field_names[] = {"first", "second"};

template <class... Child>
constexpr schema_facts facts_with_children(value_kind kind, part_types<Child...>) {
    return {.kind = kind,
            .has_fixed_offsets = kind == value_kind::record && !(std::is_reference_v<Child> || ...),
            .child_count = sizeof...(Child),
            .children = child_schemas<Child...>};
}

template <class T, std::size_t... I>
constexpr schema_facts composite_facts(std::index_sequence<I...>) {
    constexpr type_form form = natural_form<T>;
    using reader = value_reader<T>;
    schema_facts facts = detail::facts_with_children(
        form == type_form::variant ? value_kind::variant : value_kind::record, parts_of<T, form>{});
    if constexpr (form == type_form::variant) {
        facts.part = &reader::template alternative<I...>;
        facts.held = &reader::held;
    } else if constexpr (sizeof...(I) > 0) facts.part = &reader::template member<I...>;
    if constexpr (form == type_form::record) facts.field_signatures = field_signatures<T, I...>;
    else if constexpr (form == type_form::tuple && requires { typename T::first_type; })
        facts.field_signatures = pair_field_names;
    return facts;
}

template <class T>
constexpr schema_facts container_facts() {
    constexpr type_form form = natural_form<T>;
    using reader = value_reader<T>;
    constexpr bool is_set = form == type_form::ordered || form == type_form::unordered;
    constexpr value_kind kind = is_set ? value_kind::set : value_kind::sequence;
    schema_facts facts = detail::facts_with_children(is_mapping<T> ? value_kind::map : kind, parts_of<T, form>{});
    facts.is_unordered = form == type_form::unordered;
    if constexpr (form == type_form::array) {
        facts.has_fixed_offsets = true;
        facts.fixed_size = array_length<T>;
        facts.stride = sizeof(typename T::value_type);
    } else {
        facts.size = &reader::length;
        facts.part = &reader::element;
        if constexpr (!requires(const T& x) { detail::elements_of(x).begin() + 1; })
            facts.append_addresses = &reader::elements;
    }
    return facts;
}

template <class T>
SEMPER_COLD std::span<const enumerator> enumerators_of() {
    // It is never freed, so that a result can be printed at any time.
    static const auto* const all = new auto(read_enumerators(enum_signature<T>::text(), enum_signature<T>::first));
    return *all;
}

template <class T, class Real>
concept has_format_of =
    sizeof(T) == sizeof(Real) && std::numeric_limits<T>::digits == std::numeric_limits<Real>::digits;

/// A schema knows a real by its width alone, so one such as `std::float16_t` or `std::float128_t` is opaque.
template <class T>
concept is_standard_real = std::is_floating_point_v<T> &&
                           (has_format_of<T, float> || has_format_of<T, double> || has_format_of<T, long double>);

/// For the form `bits`, and `long double`.
template <class T>
constexpr schema_facts scalar_facts() {
    if constexpr (is_standard_real<T>) return {.kind = value_kind::real, .width = sizeof(T)};
    else if constexpr (requires(T& x) { x.flip(); }) {
        schema_facts facts = detail::facts_with_children(value_kind::sequence, part_types<bool>{});
        facts.fixed_size = T().size();
        facts.part = &value_reader<T>::bit;
        return facts;
    } else if constexpr (std::is_same_v<T, bool>) return {.kind = value_kind::boolean, .width = 1};
    else if constexpr ((std::is_integral_v<T> && sizeof(T) <= sizeof(u64)) || std::is_same_v<T, std::byte>)
        return {.kind = value_kind::integer, .width = sizeof(T), .is_signed = std::is_signed_v<T>};
    else if constexpr (std::is_enum_v<T> && sizeof(T) <= sizeof(u64))
        return {.kind = value_kind::enumeration,
                .width = sizeof(T),
                .is_signed = std::is_signed_v<std::underlying_type_t<T>>,
                .enumerators = &enumerators_of<T>};
    else if constexpr (is_bounded<T>) return scalar_facts<typename T::storage_type>();
    else if constexpr (requires { typename T::rep; }) return scalar_facts<typename T::rep>();
    // A calendar's day, month or weekday, and then its year.
    else if constexpr (std::is_class_v<T> && sizeof(T) == 1 && std::is_constructible_v<unsigned, T>)
        return scalar_facts<u8>();
    else if constexpr (std::is_class_v<T> && sizeof(T) == 2 && std::is_constructible_v<int, T>)
        return scalar_facts<short>();
    else return {};
}

template <class T>
concept is_text = std::is_same_v<T, const char*> ||
                  (natural_form<T> != type_form::closed && std::is_same_v<typename T::traits_type::char_type, char>);

template <class T>
constexpr schema_facts facts_by_form() {
    using enum type_form;
    constexpr type_form form = natural_form<T>;
    using reader = value_reader<T>;
    if constexpr (form == bits || form == extended_real) return scalar_facts<T>();
    else if constexpr (form == empty || form == record || form == tuple || form == variant)
        return composite_facts<T>(part_indices<T, form>{});
    else if constexpr (is_text<T>)
        return {.kind = value_kind::text, .size = &reader::length, .append_text = &reader::characters};
    else if constexpr (form == array || form == sequence || form == ordered || form == unordered || form == view)
        return container_facts<T>();
    else if constexpr (form == optional || points_to_const<T>) {
        schema_facts facts = detail::facts_with_children(form == optional ? value_kind::optional : value_kind::pointer,
                                                         parts_of<T, form>{});
        facts.size = &reader::presence;
        facts.part = &reader::content;
        return facts;
    } else return {};
}

/// Among opaque types: a real or an integer of an unusual size, or a time that counts in one.
template <class T>
concept is_number = std::is_floating_point_v<T> || std::is_same_v<T, wide_integer> || std::is_same_v<T, __uint128_t> ||
                    (natural_form<T> == type_form::bits && requires { typename T::rep; });

template <class T>
constexpr schema_facts facts_of() {
    using reader = value_reader<T>;
    constexpr schema_facts by_form = facts_by_form<T>();
    constexpr type_form form = natural_form<T>;
    schema_facts facts = by_form;
    facts.signature = signature_of_type<T>();
    if constexpr (by_form.kind == value_kind::enumeration || form == type_form::record || form == type_form::empty) {
        if constexpr (has_own_printer<T>) facts.append_text = &reader::streamed;
    } else if constexpr (by_form.kind == value_kind::opaque && form != type_form::pointer) {
        constexpr bool is_projected = requires { requires !std::is_same_v<custom_key<T>, T>; };
        if constexpr (is_projected && !has_own_printer<T>) facts.append_text = &reader::projected;
        else if constexpr (!std::is_scalar_v<T> && !is_number<T> && is_streamable<T>)
            facts.append_text = &reader::streamed;
        if constexpr (!has_custom_identity<T> && (has_own_equality<T> || std::is_scalar_v<T>))
            facts.differs = &reader::differs;
        if constexpr (is_calendar_value<T> || is_number<T>) facts.visit_key = &reader::bytes;
    }
    if constexpr (std::is_same_v<T, const char*>) facts.held = &reader::nullness;
    if constexpr (requires { sizeof(custom_key<T>); }) facts.visit_key = &reader::key;
    return facts;
}

template <class T>
inline constexpr static_schema schema_constant{facts_of<T>()};

template <class T>
const schema& schema_of() {
    return schema_constant<std::remove_cv_t<T>>;
}

}  // namespace semper::detail
