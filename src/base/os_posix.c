#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

double bd_os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void bd_os_sleep(double seconds) {
    const time_t whole = (time_t)seconds;
    if (seconds > 0)
        nanosleep(&(struct timespec){.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)},
                  NULL);
}

bool bd_os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

unsigned long bd_os_process_id(void) {
    return (unsigned long)getpid();
}

bool bd_os_read_input(bd_text *text) {
    // A job in the background would be stopped for reading its terminal.
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    if ((foreground >= 0 && foreground != getpgrp()) ||
        poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) <= 0)
        return true;
    char bytes[4096];
    const ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
    if (size > 0)
        bd_text_append(text, bytes, (size_t)size);
    return size > 0 || (size < 0 && (errno == EINTR || errno == EAGAIN));
}

// ---- Files -------------------------------------------------------------------------------------

bd_file_stamp bd_os_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (bd_file_stamp){0};
#ifdef __APPLE__
    const long nanoseconds = status.st_mtimensec;
#else
    const long nanoseconds = status.st_mtim.tv_nsec;
#endif
    return (bd_file_stamp){.size = (uint64_t)status.st_size,
                           .modified = (uint64_t)status.st_mtime * 1000000000 + (uint64_t)nanoseconds,
                           .identity = status.st_ino};
}

const char *bd_os_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// /dev/stdout leads through one of these to whatever the shell opened, which must not be replaced.
static bool names_a_descriptor(const char *path) {
    return strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

static int follow_link(bd_text *path) {
    char target[4096];
    const ssize_t size = readlink(path->data, target, sizeof target);
    if (size < 0)
        return errno;
    if ((size_t)size == sizeof target)
        return ENAMETOOLONG;
    path->size = target[0] == '/' ? 0 : (size_t)(bd_os_file_name(path->data) - path->data);
    bd_text_append(path, target, (size_t)size);
    return 0;
}

int bd_os_find_destination(const char *path, bd_text *found, bd_destination *kind) {
    enum { MOST_LINKS = 40 };
    bd_text_add(found, path);
    for (int links = 0; links < MOST_LINKS && !found->failed; links++) {
        struct stat status;
        *kind = BD_DESTINATION_NEW;
        if (lstat(found->data, &status) != 0)
            return errno == ENOENT && *bd_os_file_name(found->data) ? 0 : errno;
        if (S_ISDIR(status.st_mode))
            return EISDIR;
        const bool descriptor = names_a_descriptor(found->data);
        if (descriptor || !S_ISLNK(status.st_mode)) {
            *kind = S_ISREG(status.st_mode) && !descriptor ? BD_DESTINATION_FILE : BD_DESTINATION_STREAM;
            return access(found->data, W_OK) == 0 ? 0 : errno;
        }
        const int error = follow_link(found);
        if (error)
            return error;
    }
    return found->failed ? ENOMEM : ELOOP;
}

int bd_os_create(const char *path) {
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file >= 0 && close(file) == 0 ? 0 : errno;
}

int bd_os_replace(const char *from, const char *to) {
    struct stat status;
    if (stat(to, &status) == 0)
        chmod(from, status.st_mode & 0777);
    return rename(from, to) == 0 ? 0 : errno;
}

// ---- Threads and other programs ----------------------------------------------------------------

struct bd_thread {
    pthread_t handle;
    void (*run)(void *user);
    void *user;
};

static void *enter_thread(void *argument) {
    const bd_thread *thread = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    thread->run(thread->user);
    return NULL;
}

bd_thread *bd_os_thread_start(void (*run)(void *user), void *user) {
    bd_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (bd_thread){.run = run, .user = user};
    if (pthread_create(&thread->handle, NULL, enter_thread, thread) == 0)
        return thread;
    free(thread);
    return NULL;
}

void bd_os_thread_join(bd_thread *thread) {
    if (thread)
        pthread_join(thread->handle, NULL);
    free(thread);
}

static int spawn(pid_t *process, const char *const *arguments, int input) {
    char *const *unqualified;
    memcpy(&unqualified, &arguments, sizeof unqualified); // posix_spawnp changes none of them.
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!error)
        error = posix_spawnp(process, arguments[0], &actions, NULL, unqualified, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int bd_os_child_start(bd_child *child, const char *const *arguments) {
    *child = (bd_child){0};
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t process = 0;
    FILE *input = fdopen(ends[1], "wb");
    const int error = input ? spawn(&process, arguments, ends[0]) : errno;
    close(ends[0]);
    if (!input)
        close(ends[1]);
    else if (error)
        fclose(input);
    else {
        setvbuf(input, NULL, _IONBF, 0); // So that closing it never writes.
        *child = (bd_child){.process = process, .input = input};
    }
    return error;
}

bool bd_os_child_finish(bd_child *child, bool abandon) {
    if (!child->input)
        return false;
    if (abandon)
        kill((pid_t)child->process, SIGKILL);
    fclose(child->input);
    int status = -1;
    while (waitpid((pid_t)child->process, &status, 0) < 0 && errno == EINTR)
        continue;
    *child = (bd_child){0};
    return status == 0;
}
