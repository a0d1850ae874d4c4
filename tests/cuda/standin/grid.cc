/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grid.hh"

#include <algorithm>
#include <cstring>
#include <deque>
#include <numeric>
#include <vector>

#include "fiber.hh"

/* The linker's names for the ends of the section that holds all __shared__ variables. */
extern "C" char __start_standin_shared[], __stop_standin_shared[];

Dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace
{

struct Thread {
    Fiber fiber;
    Dim3 index;
    int number;
    Site site; /* where it waits, or last did */
    uint32_t mask;
    int source;
    uint64_t brought, received;
};

struct Block {
    Dim3 index;
    std::deque<Thread> threads; /* may be more than the launch has */
    std::vector<Thread *> ready, at_block_barrier, at_grid_barrier;
    std::vector<uint32_t> met; /* the lanes that wait, in each warp */
    std::vector<char> shared;  /* its shared memory, while another block runs */
    size_t n_running;
};

std::deque<Block> resident; /* kept between launches, for their stacks */
Block *block;
Thread *thread;
std::string failure;

std::string place_of(Site site)
{
    return std::string(site.file) + ":" + std::to_string(site.line);
}

void require_same_site(const Thread *other)
{
    if (other->site.line != thread->site.line || other->site.file != thread->site.file)
        failure = "threads meet from " + place_of(other->site) + " and " + place_of(thread->site);
}

Dim3 index_in(Dim3 size, unsigned number)
{
    return {number % size.x, number / size.x % size.y, number / size.x / size.y};
}

void start_block(Block &b, unsigned number, const Launch &launch, Random &random)
{
    b.index = index_in(launch.grid, number);
    b.n_running = launch.block.count();
    b.threads.resize(std::max(b.threads.size(), b.n_running));
    b.ready.clear();
    b.at_block_barrier.clear();
    b.at_grid_barrier.clear();
    b.met.assign((b.n_running + WARP_SIZE - 1) / WARP_SIZE, 0);
    b.shared.resize(shared_memory_size());
    fill_with_garbage(b.shared.data(), b.shared.size(), random);
    for (unsigned i = 0; i < b.n_running; i++) {
        Thread &t = b.threads[i];
        t.index = index_in(launch.block, i);
        t.number = static_cast<int>(i);
        t.fiber.start(launch.kernel);
        b.ready.push_back(&t);
    }
}

/* Until all its threads have ended, or all are at the grid's barrier. */
void run_block(Block &b, Random &random)
{
    Site last_wait = {"", 0};

    block = &b;
    blockIdx = b.index;
    memcpy(__start_standin_shared, b.shared.data(), b.shared.size());
    while (!b.ready.empty() && failure.empty()) {
        std::swap(b.ready[random_between(&random, 0, static_cast<int>(b.ready.size()) - 1)],
                  b.ready.back());
        thread = b.ready.back();
        b.ready.pop_back();
        threadIdx = thread->index;
        if (thread->fiber.resume())
            b.n_running--;
        else
            last_wait = thread->site;
    }
    memcpy(b.shared.data(), __start_standin_shared, b.shared.size());
    if (failure.empty() && b.n_running && b.at_grid_barrier.size() < blockDim.count())
        failure = "not all threads reach " + place_of(last_wait);
}

std::vector<unsigned> shuffled(size_t count, Random &random)
{
    std::vector<unsigned> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (int i = static_cast<int>(count) - 1; i > 0; i--)
        std::swap(order[i], order[random_between(&random, 0, i)]);
    return order;
}

void run_together(const Launch &launch, Random &random)
{
    const size_t n_blocks = launch.grid.count();

    for (unsigned i = 0; i < n_blocks; i++)
        start_block(resident[i], i, launch, random);
    for (size_t n_waiting = n_blocks; n_waiting && failure.empty();) {
        n_waiting = 0;
        for (const unsigned i : shuffled(n_blocks, random)) {
            run_block(resident[i], random);
            n_waiting += resident[i].n_running > 0;
        }
        if (failure.empty() && n_waiting && n_waiting < n_blocks)
            failure = "not all blocks reach the grid's barrier";
        for (unsigned i = 0; i < n_blocks; i++) {
            for (const Thread *other : resident[i].at_grid_barrier)
                if (failure.empty())
                    require_same_site(other);
            resident[i].ready.swap(resident[i].at_grid_barrier);
        }
    }
}

} // namespace

size_t shared_memory_size()
{
    return reinterpret_cast<uintptr_t>(__stop_standin_shared) -
           reinterpret_cast<uintptr_t>(__start_standin_shared);
}

void fill_with_garbage(void *memory, size_t size, Random &random)
{
    char *bytes = static_cast<char *>(memory);
    const size_t period = std::min<size_t>(size, 61);

    for (size_t i = 0; i < period; i++)
        bytes[i] = static_cast<char>(random_bits(&random));
    for (size_t done = period; done < size; done *= 2)
        memcpy(bytes + done, bytes, std::min(done, size - done));
}

std::string run_grid(const Launch &launch, Random &random)
{
    failure.clear();
    gridDim = launch.grid;
    blockDim = launch.block;
    resident.resize(
        std::max<size_t>(resident.size(), launch.cooperative ? launch.grid.count() : 1));
    if (launch.cooperative) {
        run_together(launch, random);
        return failure;
    }
    for (const unsigned i : shuffled(launch.grid.count(), random)) {
        start_block(resident[0], i, launch, random);
        run_block(resident[0], random);
        if (failure.empty() && resident[0].n_running)
            failure = "the grid's barrier needs a cooperative launch";
        if (!failure.empty())
            break;
    }
    return failure;
}

int own_lane()
{
    return thread->number % WARP_SIZE;
}

uint64_t meet_warp(Site site, uint32_t mask, uint64_t value, int source)
{
    Thread *self = thread;
    const int lane = own_lane(), first = self->number - lane;
    uint32_t &met = block->met[first / WARP_SIZE];

    self->site = site;
    self->mask = mask;
    self->brought = value;
    self->source = source;
    met |= 1u << lane;
    if (!(mask >> lane & mask >> source & 1)) {
        failure = "a lane is outside the mask at " + place_of(site);
    } else if ((met & mask) == mask) {
        met &= ~mask;
        for (uint32_t rest = mask; rest; rest &= rest - 1) {
            Thread &other = block->threads[first + __builtin_ctz(rest)];
            require_same_site(&other);
            if (other.mask != mask)
                failure = "lanes disagree on the mask at " + place_of(site);
            other.received = block->threads[first + other.source].brought;
            block->ready.push_back(&other);
        }
    }
    Fiber::pause();
    return self->received;
}

void meet_block(Site site)
{
    std::vector<Thread *> &waiting = block->at_block_barrier;

    thread->site = site;
    waiting.push_back(thread);
    require_same_site(waiting.front());
    if (waiting.size() == blockDim.count())
        block->ready.swap(waiting);
    Fiber::pause();
}

void meet_grid(Site site)
{
    thread->site = site;
    block->at_grid_barrier.push_back(thread);
    Fiber::pause();
}
