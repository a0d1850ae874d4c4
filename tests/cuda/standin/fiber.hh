/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A function that runs on a stack of its own, and can pause. */

#ifndef TESTS_STANDIN_FIBER_HH
#define TESTS_STANDIN_FIBER_HH

#include <functional>
#include <vector>

class Fiber
{
  public:
    /* Forgets whatever it was doing. `work` must outlive the run. */
    void start(const std::function<void()> &work);

    /* Runs it until it pauses or ends, and says whether it has ended. */
    bool resume();

    /* From inside: returns to the caller of resume(). */
    static void pause();

  private:
    static void loop();
    [[noreturn]] void enter();

    std::vector<char> stack;
    const std::function<void()> *body = nullptr; /* null once it has ended */
    bool entered = false;
    void *registers[5] = {};
};

#endif
