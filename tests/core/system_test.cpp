#include <semper/core/system.hpp>

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <string>

using semper::detail::container_memory;

TEST_CASE("the tightest limit of a control group and its ancestors counts") {
    namespace fs = std::filesystem;
    const fs::path root = fs::temp_directory_path() / ("semper-cgroup-" + std::to_string(getpid()));
    const auto write = [&](const char* file, const char* text) {
        fs::create_directories((root / file).parent_path());
        std::ofstream(root / file) << text;
    };
    write("jobs/memory.max", "5000\n");
    write("jobs/one/memory.max", "max\n");
    write("jobs/two/memory.max", "3000\n");
    write("memory/memory.limit_in_bytes", "7000\n");

    write("memory/small/memory.limit_in_bytes", "6000\n");
    write("my rg/batch/memory.limit_in_bytes", "2000\n");
    const auto mount = [&](const std::string& from, const char* place, const std::string& kind) {
        return "36 27 0:32 " + from + " " + root.string() + place + " rw,relatime shared:9 - " + kind + "\n";
    };

    const std::string unified = mount("/", "/memory", "tmpfs tmpfs rw") + mount("/", "", "cgroup2 cgroup2 rw");
    CHECK(container_memory("0::/jobs/one\n", unified) == 5000);
    CHECK(container_memory("0::/jobs/two\n", unified) == 3000);
    CHECK(container_memory("0::/\n", unified) == ~0ULL);
    CHECK(container_memory("", unified) == ~0ULL);
    CHECK(container_memory("0::/jobs/one\n", "") == ~0ULL);

    // Inside a container, version 1 names a path that is mounted as the root.
    const std::string inside = mount("/docker/abc", "/memory", "cgroup cgroup rw,memory");
    CHECK(container_memory("5:cpu:/x\n4:memory:/docker/abc\n", inside) == 7000);
    CHECK(container_memory("4:memory:/docker/abc/small\n", inside) == 6000);

    // Controllers may share a hierarchy, which may be mounted under any name.
    const std::string shared = mount("/", "/my\\040rg", "cgroup hier1 rw,cpuset,memory,pids");
    CHECK(container_memory("3:name=memory:/x\n2:cpuset,memory,pids:/batch/job:1\n0::/\n", shared) == 2000);
    CHECK(container_memory("2:cpuset,memory,pids:/\n", shared) == ~0ULL);
    fs::remove_all(root);
}
