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

    CHECK(container_memory("0::/jobs/one\n", root) == 5000);
    CHECK(container_memory("0::/jobs/two\n", root) == 3000);
    CHECK(container_memory("0::/\n", root) == ~0ULL);
    CHECK(container_memory("", root) == ~0ULL);
    // Inside a container, version 1 names a path that is mounted as the root.
    CHECK(container_memory("5:cpu:/x\n4:memory:/docker/abc\n", root) == 7000);
    fs::remove_all(root);
}
