#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

static int last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION: return EACCES;
    case ERROR_INVALID_NAME: return EINVAL;
    default: return EIO;
    }
}

double bd_os_seconds(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

// Sleep may overshoot by a tick of 16 ms, which is a whole frame; a timer of this kind does not.
void bd_os_sleep(double seconds) {
    enum { HIGH_RESOLUTION = 2 };
    HANDLE timer = seconds > 0 ? CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS) : NULL;
    if (!timer)
        return;
    if (SetWaitableTimer(timer, &(LARGE_INTEGER){.QuadPart = (LONGLONG)(seconds * -1e7)}, 0, NULL, NULL,
                         FALSE))
        WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}

bool bd_os_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

unsigned long bd_os_process_id(void) {
    return GetCurrentProcessId();
}

// A console's read waits for a whole line, so it begins only once Enter is among the events.
static bool console_has_line(HANDLE console) {
    INPUT_RECORD events[1024];
    DWORD count = 0;
    PeekConsoleInputA(console, events, sizeof events / sizeof *events, &count);
    for (DWORD i = 0; i < count; i++)
        if (events[i].EventType == KEY_EVENT && events[i].Event.KeyEvent.bKeyDown &&
            events[i].Event.KeyEvent.uChar.AsciiChar == '\r')
            return true;
    return false;
}

bool bd_os_read_input(bd_text *text) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD size = 1;
    if (GetFileType(input) == FILE_TYPE_PIPE && !PeekNamedPipe(input, NULL, 0, NULL, &size, NULL))
        return false;
    if (size == 0 || (bd_os_is_terminal(stdin) && !console_has_line(input)))
        return true;
    char bytes[4096];
    if (!ReadFile(input, bytes, sizeof bytes, &size, NULL))
        return false;
    bd_text_append(text, bytes, size);
    return size > 0;
}

// ---- Files -------------------------------------------------------------------------------------

static uint64_t join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

bd_file_stamp bd_os_file_stamp(const char *path) {
    WIN32_FILE_ATTRIBUTE_DATA file;
    if (!GetFileAttributesExA(path, GetFileExInfoStandard, &file) ||
        (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
        return (bd_file_stamp){0};
    return (bd_file_stamp){
        .size = join(file.nFileSizeHigh, file.nFileSizeLow),
        .modified = join(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime),
        .identity = join(file.ftCreationTime.dwHighDateTime, file.ftCreationTime.dwLowDateTime)};
}

const char *bd_os_file_name(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (strchr("/\\:", *at))
            name = at + 1;
    return name;
}

int bd_os_find_destination(const char *path, bd_text *found, bd_destination *kind) {
    const DWORD attributes = GetFileAttributesA(path);
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY))
        return EISDIR;
    HANDLE file = CreateFileA(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, 0, NULL);
    char resolved[4096];
    DWORD size = 0;
    *kind = BD_DESTINATION_NEW;
    if (file != INVALID_HANDLE_VALUE) {
        *kind = GetFileType(file) == FILE_TYPE_DISK ? BD_DESTINATION_FILE : BD_DESTINATION_STREAM;
        if (*kind == BD_DESTINATION_FILE)
            size = GetFinalPathNameByHandleA(file, resolved, sizeof resolved, 0);
        CloseHandle(file);
    } else if (GetLastError() != ERROR_FILE_NOT_FOUND)
        return last_error();
    bd_text_add(found, size > 0 && size < sizeof resolved ? resolved : path);
    return found->failed ? ENOMEM : 0;
}

int bd_os_create(const char *path) {
    const int file = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
    return file >= 0 && _close(file) == 0 ? 0 : errno;
}

// Here rename refuses to replace a file, and permissions come from the folder.
int bd_os_replace(const char *from, const char *to) {
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : last_error();
}

// ---- Threads and other programs ----------------------------------------------------------------

struct bd_thread {
    HANDLE handle;
    void (*run)(void *user);
    void *user;
};

static unsigned __stdcall enter_thread(void *argument) {
    const bd_thread *thread = argument;
    thread->run(thread->user);
    return 0;
}

bd_thread *bd_os_thread_start(void (*run)(void *user), void *user) {
    bd_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (bd_thread){.run = run, .user = user};
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void bd_os_thread_join(bd_thread *thread) {
    if (thread) {
        WaitForSingleObject(thread->handle, INFINITE);
        CloseHandle(thread->handle);
    }
    free(thread);
}

// A program gets one line, which its C library splits. Backslashes count only before a quote.
static void add_quoted(bd_text *line, const char *argument) {
    bd_text_add(line, "\"");
    for (const char *at = argument;; at++) {
        const size_t slashes = strspn(at, "\\");
        bd_text_append(line, at, slashes);
        if (at[slashes] == '"' || at[slashes] == '\0')
            bd_text_append(line, at, slashes);
        at += slashes;
        if (*at == '\0')
            break;
        if (*at == '"')
            bd_text_add(line, "\\");
        bd_text_append(line, at, 1);
    }
    bd_text_add(line, "\" ");
}

static int spawn(HANDLE *process, const char *const *arguments, HANDLE input) {
    bd_text line = {0};
    while (*arguments)
        add_quoted(&line, *arguments++);
    STARTUPINFOA startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = input,
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started;
    SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    int error = 0;
    if (line.failed)
        error = ENOMEM;
    else if (!CreateProcessA(NULL, line.data, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &started))
        error = last_error();
    else {
        CloseHandle(started.hThread);
        *process = started.hProcess;
    }
    bd_text_free(&line);
    return error;
}

int bd_os_child_start(bd_child *child, const char *const *arguments) {
    *child = (bd_child){0};
    int ends[2];
    if (_pipe(ends, 1 << 20, _O_BINARY | _O_NOINHERIT) != 0)
        return errno;
    HANDLE process = NULL;
    FILE *input = _fdopen(ends[1], "wb");
    const int error = input ? spawn(&process, arguments, (HANDLE)_get_osfhandle(ends[0])) : errno;
    _close(ends[0]);
    if (!input)
        _close(ends[1]);
    else if (error)
        fclose(input);
    else
        *child = (bd_child){.process = (intptr_t)process, .input = input};
    return error;
}

bool bd_os_child_finish(bd_child *child, bool abandon) {
    if (!child->input)
        return false;
    HANDLE process = (HANDLE)child->process;
    if (abandon)
        TerminateProcess(process, 1);
    fclose(child->input);
    DWORD status = 1;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    *child = (bd_child){0};
    return status == 0;
}
