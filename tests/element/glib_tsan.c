/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GLib's locks are its own, and its libraries are not instrumented, so ThreadSanitizer would not
 * see them. These stand in front of them, for GStreamer too, and tell it. */

#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name)                                                                                 \
    ({                                                                                             \
        static _Thread_local __typeof__(name) *function;                                           \
        function ? function : (function = dlsym(RTLD_NEXT, #name));                                \
    })

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LOCK(prefix, Type)                                                                         \
    void prefix##_lock(Type *mutex)                                                                \
    {                                                                                              \
        REAL(prefix##_lock)(mutex);                                                                \
        __tsan_acquire(mutex);                                                                     \
    }                                                                                              \
    gboolean prefix##_trylock(Type *mutex)                                                         \
    {                                                                                              \
        const gboolean is_taken = REAL(prefix##_trylock)(mutex);                                   \
        if (is_taken)                                                                              \
            __tsan_acquire(mutex);                                                                 \
        return is_taken;                                                                           \
    }                                                                                              \
    void prefix##_unlock(Type *mutex)                                                              \
    {                                                                                              \
        __tsan_release(mutex);                                                                     \
        REAL(prefix##_unlock)(mutex);                                                              \
    }

LOCK(g_mutex, GMutex)
LOCK(g_rec_mutex, GRecMutex)
/* NOLINTEND(bugprone-macro-parentheses) */

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
    __tsan_release(mutex);
    const gboolean is_signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
    __tsan_acquire(mutex);
    return is_signalled;
}
