// The line that shows a long search's progress on a terminal.
#pragma once

#include <semper/core/options.hpp>
#include <semper/core/text.hpp>

#include <unistd.h>

#include <cstdio>
#include <string>

namespace semper::detail {

class progress_line {
public:
    progress_line() = default;
    progress_line(const progress_line&) = delete;
    progress_line& operator=(const progress_line&) = delete;
    ~progress_line() {
        if (shown_) write("");
    }

    SEMPER_COLD void show(const statistics& now) {
        if (now.time.count() < 1 || isatty(STDERR_FILENO) == 0) return;
        const auto rate = static_cast<u64>(static_cast<double>(now.states) / now.time.count());
        write(concat({"semper: ", counted(now.states, "state"), ", ", with_commas(rate), " a second, depth ",
                      with_commas(now.depth), ", ", size_text(now.memory)})
                  .c_str());
        shown_ = true;
    }

private:
    static void write(const char* text) { static_cast<void>(std::fprintf(stderr, "\r%s\x1b[K", text)); }

    bool shown_ = false;
};

}  // namespace semper::detail
