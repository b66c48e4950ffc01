// An exception as words, so that the other ranks can throw one of the same kind.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/budget.hpp>
#include <semper/core/buffer.hpp>
#include <semper/core/errors.hpp>
#include <semper/core/text.hpp>

#include <cstring>
#include <exception>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace semper::detail {

/// Appends a text's length and its characters.
SEMPER_COLD inline void write_text(buffer<u32>& out, std::string_view text) {
    out.push_back(static_cast<u32>(text.size()));
    const std::size_t first = out.size();
    out.resize(first + (text.size() + 3) / 4, 0);
    if (!text.empty()) std::memcpy(out.data() + first, text.data(), text.size());
}

SEMPER_COLD inline std::string read_text(std::span<const u32> words) {
    return {reinterpret_cast<const char*>(words.data() + 1), words[0]};
}

/// It yields to a failure that has a cause to tell.
struct disagreement : model_error {
    explicit disagreement(std::string_view what)
        : model_error(concat({"semper: the ranks do not agree on ", what,
                              ". Give each the same model, property, fairness and limits on states and depth, and keep "
                              "addresses, clocks and random numbers out of the model"})) {}
};

struct failure {
    /// Of several at once, the one that comes last here is reported.
    enum class kind : u8 { limit, disagreement, other, model, argument, text };

    /// Writes the exception in flight.
    SEMPER_COLD static void write(buffer<u32>& out) {
        const auto put = [&](kind what, std::size_t detail, const char* message) {
            out.push_back(static_cast<u32>(what));
            out.push_back(static_cast<u32>(detail));
            write_text(out, message);
        };
        try {
            throw;
        } catch (const limit_reached& reached) {
            put(kind::limit, static_cast<std::size_t>(reached.which), "");
        } catch (const std::bad_alloc&) {
            put(kind::limit, static_cast<std::size_t>(limit::system_memory), "");
        } catch (const parse_error& error) {
            put(kind::text, error.position(), error.what());
        } catch (const std::invalid_argument& error) {
            put(kind::argument, 0, error.what());
        } catch (const disagreement& error) {
            put(kind::disagreement, 0, error.what());
        } catch (const model_error& error) {
            put(kind::model, 0, error.what());
        } catch (const std::exception& error) {
            put(kind::other, 0, error.what());
        } catch (...) {
            put(kind::other, 0, concat({current_message(), " was thrown"}).c_str());
        }
    }

    /// Throws what `rank` has written.
    [[noreturn]] SEMPER_COLD static void raise(u32 rank, std::span<const u32> words) {
        std::string message = read_text(words.subspan(2));
        if (message.starts_with("semper: ")) message.erase(0, 8);
        message = concat({"semper: on rank ", rank, ", ", message});
        switch (static_cast<kind>(words[0])) {
        case kind::limit: throw limit_reached{static_cast<limit>(words[1])};
        case kind::text: throw parse_error(message, words[1]);
        case kind::argument: throw std::invalid_argument(message);
        case kind::disagreement:
        case kind::model: throw model_error(message);
        default: throw std::runtime_error(message);
        }
    }
};

}  // namespace semper::detail
