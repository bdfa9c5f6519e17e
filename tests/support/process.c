#include "support/support.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// Output goes to files, so a program never waits for the test to read it.
struct bd_test_process {
    bd_test_process *next;
    pid_t id; // 0 once it has ended.
    int input;
    const char *paths[2];
    size_t matched[2];
    bd_test_outcome outcome;
};

static bd_test_process *processes;
static const char *output_folder;

static void end_leftovers(void) {
    for (const bd_test_process *process = processes; process; process = process->next)
        if (process->id && kill(process->id, SIGTERM) == 0)
            waitpid(process->id, NULL, 0);
}

[[noreturn]] static void become(const bd_test_command *command, const bd_test_process *process, int input) {
    signal(SIGPIPE, SIG_DFL);
    dup2(input, STDIN_FILENO);
    for (int i = 0; i < 2; i++) {
        const int file = open(process->paths[i], O_WRONLY | O_APPEND | O_CLOEXEC);
        if (file < 0 || dup2(file, STDOUT_FILENO + i) < 0)
            _exit(127);
    }
    for (const char *const *change = command->environment; change && *change; change++)
        if (strchr(*change, '='))
            putenv(bd_test_format("%s", *change));
        else
            unsetenv(*change);
    char *const *arguments;
    memcpy(&arguments, &command->arguments, sizeof arguments); // execvp predates const.
    if (!command->folder || chdir(command->folder) == 0)
        execvp(arguments[0], arguments);
    perror(arguments[0]);
    _exit(127);
}

bd_test_process *bd_test_start(const bd_test_command *command) {
    if (!output_folder) {
        output_folder = bd_test_folder();
        signal(SIGPIPE, SIG_IGN);
        atexit(end_leftovers);
    }
    bd_test_process *process = bd_test_allocate(sizeof *process);
    for (int stream = 0; stream < 2; stream++)
        process->paths[stream] =
            bd_test_write(output_folder, bd_test_format("%p.%d", (void *)process, stream), "");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    process->id = fork();
    if (process->id == 0)
        become(command, process, ends[0]);
    assert_true(process->id > 0);
    close(ends[0]);
    process->input = ends[1];
    process->next = processes;
    processes = process;
    if (command->input)
        bd_test_send(process, command->input);
    return process;
}

void bd_test_send(bd_test_process *process, const char *text) {
    // A program may end without reading its input; its outcome says why.
    for (ssize_t written = 0; *text && written >= 0; text += written > 0 ? written : 0)
        written = write(process->input, text, strlen(text));
}

const char *bd_test_output(const bd_test_process *process) {
    return bd_test_read(process->paths[0], NULL);
}

static bool has_ended(bd_test_process *process, int options) {
    int status;
    struct rusage usage;
    if (process->id && wait4(process->id, &status, options, &usage) == process->id) {
        process->id = 0;
        process->outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        process->outcome.peak_kilobytes = usage.ru_maxrss;
    }
    return !process->id;
}

void bd_test_retry(int *tries, const char *awaited) {
    if (++*tries > 3000)
        fail_msg("gave up waiting for %s", awaited);
    nanosleep(&(struct timespec){.tv_nsec = 20 * 1000 * 1000}, NULL);
}

void bd_test_await(bd_test_process *process, const char *text) {
    for (int tries = 0;; bd_test_retry(&tries, text)) {
        const bool ended = has_ended(process, WNOHANG);
        const char *output[2];
        for (int stream = 0; stream < 2; stream++) {
            output[stream] = bd_test_read(process->paths[stream], NULL);
            const char *match = strstr(output[stream] + process->matched[stream], text);
            if (match) {
                process->matched[stream] = (size_t)(match - output[stream]) + strlen(text);
                return;
            }
        }
        if (ended)
            fail_msg("the program ended with status %d before printing \"%s\":\n%s%s",
                     process->outcome.status, text, output[0], output[1]);
    }
}

bd_test_outcome bd_test_finish(bd_test_process *process) {
    close(process->input);
    process->input = -1;
    assert_true(has_ended(process, 0));
    process->outcome.out = bd_test_read(process->paths[0], &process->outcome.out_size);
    process->outcome.err = bd_test_read(process->paths[1], NULL);
    return process->outcome;
}

bd_test_outcome bd_test_stop(bd_test_process *process) {
    if (process->id)
        kill(process->id, SIGTERM);
    return bd_test_finish(process);
}

bd_test_outcome bd_test_run(const bd_test_command *command) {
    return bd_test_finish(bd_test_start(command));
}

bd_test_outcome bd_test_succeed(const bd_test_command *command) {
    const bd_test_outcome outcome = bd_test_run(command);
    if (outcome.status != 0) {
        fprintf(stderr, "%s%s", outcome.out, outcome.err);
        fail_msg("%s ended with status %d", command->arguments[0], outcome.status);
    }
    return outcome;
}
