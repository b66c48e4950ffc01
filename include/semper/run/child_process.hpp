// Another program, with pipes to its standard input and output. However this process ends, the program ends with it,
// and so do the programs that it has started.
#pragma once

#include <semper/core/budget.hpp>
#include <semper/core/text.hpp>
#include <semper/io/descriptor.hpp>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace semper::detail {

/// `what()` says what the program did, as in "exited with status 1".
struct child_failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class child_process {
public:
    using seconds = std::chrono::duration<double>;

    /// `command[0]` is looked for in PATH. Throws `std::system_error`.
    explicit child_process(const std::vector<std::string>& command) {
        // The child's process group lets us end all of it, but hides it from the terminal's signals. So the group has
        // a guard, which ends it when the lifeline closes.
        pipe_ends guarded, output;
        guard_ = spawn({"/bin/sh", "-c", "read line; kill -s KILL 0"}, 0, guarded.reader.get(), guarded.reader.get());
        lifeline_.swap(guarded.writer);
        try {
            child_ = spawn(command, guard_, input_.reader.get(), output.writer.get());
        } catch (...) {
            kill();
            throw;
        }
        output_.swap(output.reader);
        ::fcntl(input_.writer.get(), F_SETFL, O_NONBLOCK);
    }
    child_process(const child_process&) = delete;
    child_process& operator=(const child_process&) = delete;

    /// The program has a second to end by itself.
    ~child_process() {
        input_.writer.reset();
        has_ended_within(seconds(1));
        kill();
    }

    /// The text goes out while `read_line` waits.
    void send(std::string_view text) { unsent_ += text; }

    /// The next line, without its end, and valid until the next call.
    std::string_view read_line(std::chrono::steady_clock::time_point since, seconds timeout, std::size_t max_bytes) {
        for (std::size_t searched = 0;;) {
            const std::size_t end = received_.find('\n', read_ + searched);
            searched = std::min(end, received_.size()) - read_;
            if (searched > max_bytes) throw child_failure(concat({"wrote a line of more than ", size_text(max_bytes)}));
            if (end != std::string::npos)
                return std::string_view(received_).substr(std::exchange(read_, end + 1), searched);
            if (std::chrono::steady_clock::now() - since > timeout)
                throw child_failure(
                    concat({"gave no answer within ", with_commas(static_cast<u64>(timeout.count() * 1e3)),
                            " ms; it must end each answer with a newline, and flush it"}));
            received_.erase(0, std::exchange(read_, 0));
            exchange();
            waiting_search<>::heed();
        }
    }

    void kill() {
        if (guard_ > 0) ::kill(-guard_, SIGKILL);
        for (pid_t* each : {&child_, &guard_}) {
            if (*each > 0) ::kill(*each, SIGKILL);
            while (*each > 0 && ::waitpid(*each, nullptr, 0) < 0 && errno == EINTR) {
            }
            *each = 0;
        }
    }

private:
    struct pipe_ends {
        pipe_ends() {
            int ends[2];
            if (::pipe2(ends, O_CLOEXEC) != 0) throw_errno("make", "a pipe");
            reader.reset(ends[0]);
            writer.reset(ends[1]);
        }
        descriptor reader, writer;
    };

    static pid_t spawn(std::vector<std::string> command, pid_t group, int input, int output) {
        std::vector<char*> arguments(command.size() + 1);
        std::transform(command.begin(), command.end(), arguments.begin(), [](std::string& s) { return s.data(); });
        posix_spawn_file_actions_t files;
        posix_spawnattr_t attributes;
        posix_spawn_file_actions_init(&files);
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        posix_spawnattr_setpgroup(&attributes, group);
        pid_t made = 0;
        int code = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
        if (code == 0) code = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
        if (code == 0) code = posix_spawnp(&made, arguments[0], &files, &attributes, arguments.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&files);
        if (code != 0) throw_errno("start", command[0], code);
        return made;
    }

    /// Writes what the pipe will take, and waits a short while for something to read.
    void exchange() {
        if (!unsent_.empty()) {
            const ssize_t count = ::write(input_.writer.get(), unsent_.data() + sent_, unsent_.size() - sent_);
            sent_ += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
            if (sent_ == unsent_.size()) unsent_.erase(0, std::exchange(sent_, 0));
        }
        const bool had_ended = child_ == 0;
        pollfd waits[] = {{output_.get(), POLLIN, 0}, {unsent_.empty() ? -1 : input_.writer.get(), POLLOUT, 0}};
        const int ready = ::poll(waits, 2, 50);
        if (waits[0].revents != 0) {
            if (read_some(output_.get(), received_) != 0) return;
            throw child_failure(has_ended_within(seconds(1)) ? fate_ : "closed its standard output");
        }
        // A program that it has started may hold the pipe open.
        if (had_ended) throw child_failure(fate_);
        if (ready == 0) has_ended_within({});
    }

    bool has_ended_within(seconds patience) {
        const auto start = std::chrono::steady_clock::now();
        for (int status = 0; child_ > 0; ::poll(nullptr, 0, 1)) {
            const pid_t found = ::waitpid(child_, &status, WNOHANG);
            if (found != 0) child_ = 0;
            if (found > 0 && WIFSIGNALED(status)) fate_ = concat({"was killed by signal ", WTERMSIG(status)});
            else if (found > 0) fate_ = concat({"exited with status ", WEXITSTATUS(status)});
            else if (std::chrono::steady_clock::now() - start >= patience) break;
        }
        return child_ == 0;
    }

    pipe_ends input_;  // we keep its reader too, so that no write can raise SIGPIPE
    descriptor output_, lifeline_;
    pid_t guard_ = 0, child_ = 0;
    std::string unsent_, received_, fate_ = "exited";
    std::size_t sent_ = 0, read_ = 0;
};

}  // namespace semper::detail
