// What the operating system knows about this process's memory.
#pragma once

#include <semper/core/base.hpp>
#include <semper/core/text.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace semper::detail {

/// The start of a small file, or nothing if there is no such file.
SEMPER_COLD inline std::string read_start(const std::string& path) {
    std::string text(4096, '\0');
    std::FILE* file = std::fopen(path.c_str(), "r");
    if (file == nullptr) return {};
    text.resize(std::fread(text.data(), 1, text.size(), file));
    static_cast<void>(std::fclose(file));
    return text;
}

/// The tightest limit on memory among the control groups in `groups`, which is the text of /proc/self/cgroup,
/// and their ancestors. Its lines are "0::/path" for version 2 and "N:memory:/path" for version 1.
SEMPER_COLD inline u64 container_memory(const std::string& groups, const std::string& root) {
    u64 least = ~u64{0};
    for (const bool unified : {true, false}) {
        const std::string_view marker = unified ? "::" : ":memory:";
        const std::size_t found = groups.find(marker);
        if (found == std::string::npos) continue;
        const std::size_t start = found + marker.size();
        std::string_view path = std::string_view(groups).substr(start, groups.find('\n', start) - start);
        for (;; path = path.substr(0, path.rfind('/'))) {
            const std::string limit = read_start(
                concat({root, unified ? "" : "/memory", path, unified ? "/memory.max" : "/memory.limit_in_bytes"}));
            if (const u64 bytes = std::strtoull(limit.c_str(), nullptr, 10)) least = std::min(least, bytes);
            if (path.find('/') == std::string_view::npos) break;
        }
    }
    return least;
}

inline u64 page_size() { return static_cast<u64>(sysconf(_SC_PAGESIZE)); }

/// The most memory that this process may use.
SEMPER_COLD inline u64 available_memory() {
    u64 least = std::min(static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * page_size(),
                         container_memory(read_start("/proc/self/cgroup"), "/sys/fs/cgroup"));
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
        if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min<u64>(least, limit.rlim_cur);
    return least;
}

/// The memory that this process holds now, or 0 where the system does not say.
SEMPER_COLD inline u64 resident_memory() {
    const std::string pages = read_start("/proc/self/statm");  // total, resident, ...
    return std::strtoull(pages.c_str() + (pages.find(' ') + 1), nullptr, 10) * page_size();
}

}  // namespace semper::detail
