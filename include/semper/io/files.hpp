// Reads a whole file, and replaces one so that no reader and no crash ever sees half of it.
#pragma once

#include <semper/core/text.hpp>
#include <semper/io/descriptor.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace semper::detail {

inline std::string read_file(const std::string& path, std::size_t max_bytes) {
    const descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.get() < 0) throw_errno("read", path);
    std::string text;
    struct stat facts{};
    const auto size = static_cast<std::size_t>(::fstat(file.get(), &facts) == 0 ? facts.st_size : 0);
    if (size <= max_bytes) text.reserve(size);
    for (ssize_t count = 1; count != 0;) {
        if (size > max_bytes || text.size() > max_bytes)
            throw_errno(concat({"read more than ", size_text(max_bytes), " of"}), path, EFBIG);
        count = read_some(file.get(), text);
        if (count < 0 && errno != EINTR) throw_errno("read", path);
    }
    return text;
}

/// Writes a file beside `path` and renames it. The old file's permissions, and a link to it, stay. A device or a pipe
/// is written as it is.
inline void replace_file(const std::string& path, std::string_view text) {
    struct stat old{};
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        const descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
        if (file.get() < 0 || !write_all(file.get(), text)) throw_errno("write", path);
        return;
    }
    if (exists && ::access(path.c_str(), W_OK) != 0) throw_errno("write", path);
    char resolved[PATH_MAX];
    const std::string target = exists && ::realpath(path.c_str(), resolved) != nullptr ? resolved : path;
    std::string draft;
    descriptor file;
    for (int attempt = 0; file.get() < 0; ++attempt) {
        draft = concat({target.substr(0, target.rfind('/') + 1), ".semper-", ::getpid(), "-", attempt});
        file.reset(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (file.get() < 0 && errno != EEXIST) throw_errno("write", path);
    }
    if ((exists && ::fchmod(file.get(), old.st_mode & 0777U) != 0) || !write_all(file.get(), text) ||
        ::fsync(file.get()) != 0 || std::rename(draft.c_str(), target.c_str()) != 0) {
        const int code = errno;
        ::unlink(draft.c_str());
        throw_errno("write", path, code);
    }
}

}  // namespace semper::detail
