// A POSIX file descriptor with an owner, its reads and writes, and their errors.
#pragma once

#include <semper/core/text.hpp>

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace semper::detail {

[[noreturn]] SEMPER_COLD inline void throw_errno(std::string_view what, std::string_view subject, int code = errno) {
    throw std::system_error(code, std::generic_category(), concat({"semper: cannot ", what, " ", subject}));
}

class descriptor {
public:
    explicit descriptor(int number = -1) : number_(number) {}
    descriptor(const descriptor&) = delete;
    descriptor& operator=(const descriptor&) = delete;
    ~descriptor() { reset(); }

    [[nodiscard]] int get() const { return number_; }
    void swap(descriptor& other) noexcept { std::swap(number_, other.number_); }
    void reset(int number = -1) {
        if (number_ >= 0) ::close(number_);
        number_ = number;
    }

private:
    int number_;
};

/// Appends what one `read` gives, and returns as that does.
inline ssize_t read_some(int from, std::string& out) {
    char block[1 << 16];
    const ssize_t count = ::read(from, block, sizeof block);
    if (count > 0) out.append(block, static_cast<std::size_t>(count));
    return count;
}

inline bool write_all(int to, std::string_view text) {
    while (!text.empty()) {
        const ssize_t count = ::write(to, text.data(), text.size());
        if (count >= 0) text.remove_prefix(static_cast<std::size_t>(count));
        else if (errno != EINTR) return false;
    }
    return true;
}

}  // namespace semper::detail
