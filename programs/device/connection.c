#include "programs/device/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

// OpenCL and HIP have one device for the process, and no handle that could hold these.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
static struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    Connection connection;
    int cancel_state; // of the thread that has the lock, from before it took that
} process = {PTHREAD_ONCE_INIT, PTHREAD_MUTEX_INITIALIZER};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

static void before_fork(void)
{
    pthread_mutex_lock(&process.lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&process.lock);
}

// The parent's memory stays mapped, since the child may hold pointers into it.
static void after_fork_in_child(void)
{
    if (process.connection.is_open)
        close(process.connection.socket);
    tdestroy(process.connection.buffers, free);
    process.connection = (Connection){0};
    after_fork();
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

// A thread that was cancelled in the middle of a call would keep the lock.
Connection *connection_lock(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_once(&process.once, watch_forks);
    pthread_mutex_lock(&process.lock);
    process.cancel_state = state;
    return &process.connection;
}

void connection_unlock(void)
{
    int state = process.cancel_state;
    pthread_mutex_unlock(&process.lock);
    pthread_setcancelstate(state, NULL);
}

static DeviceStatus lose(Connection *connection, const char *why, const char *cause)
{
    dprintf(STDERR_FILENO, "wavesim: error: %s%s%s\n", why, cause ? ": " : "", cause ? cause : "");
    if (connection->is_open)
        close(connection->socket);
    connection->is_open = false;
    connection->is_lost = true;
    return DEVICE_LOST;
}

static bool map_memory(Connection *connection)
{
    int file = descriptor_receive(connection->socket);
    if (file < 0)
        return false;
    struct stat facts;
    connection->memory =
        fstat(file, &facts) == 0
            ? mmap(NULL, facts.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
            : MAP_FAILED;
    int cause = errno;
    close(file);
    errno = cause;
    // Dumping it would give memory to each page that has none.
    return connection->memory != MAP_FAILED &&
           madvise(connection->memory, facts.st_size, MADV_DONTDUMP) == 0;
}

// It must not take the place of a standard stream that is closed.
static int open_socket(void)
{
    int first = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (first < 0 || first > STDERR_FILENO)
        return first;
    int moved = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(first);
    return moved;
}

static DeviceStatus open_connection(Connection *connection)
{
    const char *path = getenv(SOCKET_VARIABLE);
    struct sockaddr_un address = {AF_UNIX};
    if (!path || strlen(path) >= sizeof address.sun_path)
        return lose(connection, "this program must be started with 'wavesim exec'", NULL);
    memcpy(address.sun_path, path, strlen(path));
    connection->socket = open_socket();
    connection->is_open = connection->socket >= 0;
    if (!connection->is_open ||
        TEMP_FAILURE_RETRY(
            connect(connection->socket, (struct sockaddr *)&address, sizeof address)) != 0)
        return lose(connection, "cannot reach 'wavesim exec'", strerror(errno));
    return map_memory(connection)
               ? DEVICE_OK
               : lose(connection, "cannot map the device's memory", strerror(errno));
}

static DeviceStatus exchange(Connection *connection, Message *message)
{
    if (connection->is_lost || (!connection->is_open && open_connection(connection) != DEVICE_OK))
        return DEVICE_LOST;
    if (message->has_failed)
        return DEVICE_NO_MEMORY;
    return message_send(connection->socket, message) && message_receive(connection->socket, message)
               ? (DeviceStatus)message->code
               : lose(connection, "the simulator has gone, so all further GPU calls fail", NULL);
}

DeviceStatus connection_call(Connection *connection, Message *message)
{
    bool is_unsendable = message->has_failed;
    DeviceStatus status = exchange(connection, message);
    if (status == DEVICE_LOST || is_unsendable)
        message_clear(message);
    return status;
}

DeviceStatus device_call(Message *message)
{
    DeviceStatus status = connection_call(connection_lock(), message);
    connection_unlock();
    return status;
}

DeviceStatus device_describe(DeviceFacts *facts)
{
    Message message = {CALL_DESCRIBE};
    DeviceStatus status = device_call(&message);
    message_get_struct(&message, facts, sizeof *facts);
    message_clear(&message);
    return status;
}

static void tell(Call call, const char *text)
{
    Message message = {call};
    message_put_text(&message, text);
    device_call(&message);
    message_clear(&message);
}

void device_refuse(const char *what)
{
    tell(CALL_REFUSE, what);
}

void device_warn(const char *text)
{
    tell(CALL_WARN, text);
}
