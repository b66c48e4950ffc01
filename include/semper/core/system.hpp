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
#include <string_view>

namespace semper::detail {

/// A file of the kernel's, or nothing if there is no such file.
SEMPER_COLD inline std::string system_file(const std::string& path) {
    std::string text;
    std::FILE* file = std::fopen(path.c_str(), "r");
    if (file == nullptr) return text;
    const struct closer {
        std::FILE* open;
        ~closer() { static_cast<void>(std::fclose(open)); }
    } guard{file};
    char block[4096];
    for (std::size_t count = sizeof block; count == sizeof block;)
        text.append(block, count = std::fread(block, 1, sizeof block, file));
    return text;
}

/// Removes the start of `text` as far as the first `end`, and returns it without that.
SEMPER_COLD inline std::string_view take_field(std::string_view& text, char end) {
    const std::string_view field = text.substr(0, text.find(end));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    return field;
}

SEMPER_COLD inline bool lists_memory(std::string_view controllers) {
    while (!controllers.empty())
        if (take_field(controllers, ',') == "memory") return true;
    return false;
}

/// A path in /proc/self/mountinfo has octal escapes, such as `\040` for a space.
SEMPER_COLD inline std::string unescaped_path(std::string_view text) {
    std::string path(take_field(text, '\\'));
    while (text.size() >= 3) {
        path += static_cast<char>(64 * (text[0] - '0') + 8 * (text[1] - '0') + (text[2] - '0'));
        text.remove_prefix(3);
        path += take_field(text, '\\');
    }
    return path;
}

/// The path of the group that limits memory. `groups` is the text of /proc/self/cgroup, whose lines are
/// "N:controller,controller:/path" for version 1, and "0::/path" for version 2.
SEMPER_COLD inline std::string_view memory_group(std::string_view groups, bool is_unified) {
    while (!groups.empty()) {
        std::string_view line = take_field(groups, '\n');
        take_field(line, ':');
        const std::string_view controllers = take_field(line, ':');
        if (is_unified ? controllers.empty() : lists_memory(controllers)) return line;
    }
    return {};
}

/// The tightest limit on memory among the control groups in `groups` and their ancestors. A hierarchy may be mounted
/// anywhere, and from any group down, so this needs the text of /proc/self/mountinfo. Its lines are
/// "id parent device root place options ... - type source options".
SEMPER_COLD inline u64 container_memory(std::string_view groups, std::string_view mounts) {
    u64 least = ~u64{0};
    while (!mounts.empty()) {
        std::string_view line = take_field(mounts, '\n'), fields[5];
        for (std::string_view& each : fields) each = take_field(line, ' ');
        while (!line.empty() && take_field(line, ' ') != "-") {
        }
        const std::string_view type = take_field(line, ' ');
        take_field(line, ' ');
        const bool is_unified = type == "cgroup2";
        if (!is_unified && (type != "cgroup" || !lists_memory(line))) continue;

        const std::string root = unescaped_path(fields[3]), place = unescaped_path(fields[4]);
        std::string_view path = memory_group(groups, is_unified);
        if (path.empty()) continue;
        if (concat({path, "/"}).starts_with(concat({root, "/"}))) path.remove_prefix(root.size());
        for (;; path = path.substr(0, path.rfind('/'))) {
            const std::string limit =
                system_file(concat({place, path, is_unified ? "/memory.max" : "/memory.limit_in_bytes"}));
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
                         container_memory(system_file("/proc/self/cgroup"), system_file("/proc/self/mountinfo")));
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
        if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min<u64>(least, limit.rlim_cur);
    return least;
}

/// The memory that this process holds now, or 0 where the system does not say.
SEMPER_COLD inline u64 resident_memory() {
    const std::string pages = system_file("/proc/self/statm");  // total, resident, ...
    return std::strtoull(pages.c_str() + (pages.find(' ') + 1), nullptr, 10) * page_size();
}

}  // namespace semper::detail
