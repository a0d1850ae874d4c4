/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A stack is entered once through ucontext, and from then on by the compiler's own jumps, since
 * swapcontext() makes a system call and a frame takes millions of switches. */

#include "fiber.hh"

#include <cstdlib>
#include <sanitizer/asan_interface.h>
#include <ucontext.h>

/* ASan would take a jump to another stack for the end of every frame in between. */
#define JUMPS __attribute__((noinline, no_sanitize_address))

constexpr size_t STACK_SIZE = 32 << 10;

static Fiber *running;
static void *scheduler[5];

[[noreturn]] JUMPS static void jump(void **registers)
{
    __builtin_longjmp(registers, 1);
}

void Fiber::start(const std::function<void()> &work)
{
    entered = entered && !body;
    body = &work;
}

void Fiber::loop()
{
    for (;;) {
        (*running->body)();
        running->body = nullptr;
        pause();
    }
}

JUMPS void Fiber::enter()
{
    ucontext_t context;

    entered = true;
    stack.resize(STACK_SIZE);
    ASAN_UNPOISON_MEMORY_REGION(stack.data(), stack.size());
    getcontext(&context);
    context.uc_stack = {stack.data(), 0, stack.size()};
    context.uc_link = nullptr;
    makecontext(&context, loop, 0);
    setcontext(&context);
    abort();
}

JUMPS bool Fiber::resume()
{
    running = this;
    if (!__builtin_setjmp(scheduler)) {
        if (entered)
            jump(registers);
        enter();
    }
    return !running->body;
}

JUMPS void Fiber::pause()
{
    if (!__builtin_setjmp(running->registers))
        jump(scheduler);
}
