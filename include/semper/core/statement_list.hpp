// Lines of C++ for a report, in which a statement that comes many times in a row becomes a loop.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/text.hpp>

#include <string>

namespace semper::detail {

class statement_list {
public:
    static constexpr std::size_t max_lines = 1000;

    explicit statement_list(std::string& out) : out_(out) {}

    const char* indent = "    ";

    SEMPER_COLD void add(const std::string& statement) {
        if (statement != last_) flush();
        last_ = statement;
        ++count_;
    }

    /// Writes what is held back.
    SEMPER_COLD void flush() {
        const std::string loop = count_ < 4 ? "" : concat({"for (int i = 0; i < ", count_, "; ++i) "});
        for (count_ = loop.empty() ? count_ : 1; count_ > 0; --count_) {
            if (lines_ < max_lines) append(out_, {indent, loop, last_, "\n"});
            if (lines_++ == max_lines) append(out_, {indent, "// the rest is left out\n"});
        }
    }

private:
    std::string& out_;
    std::string last_;
    std::size_t count_ = 0, lines_ = 0;
};

}  // namespace semper::detail
