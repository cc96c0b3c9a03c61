#include "tests/benchmarks/gpu/Processors.h"

#include <sched.h>

#include <system_error>

namespace heddle::test {
namespace {

void requireSuccess(int result, const char* call) {
    if (result != 0) {
        throw std::system_error(errno, std::generic_category(), call);
    }
}

std::vector<int> allowedProcessors() {
    cpu_set_t set{};
    requireSuccess(sched_getaffinity(0, sizeof set, &set), "sched_getaffinity");
    std::vector<int> processors;
    for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
        if (CPU_ISSET(processor, &set)) {
            processors.push_back(processor);
        }
    }
    return processors;
}

void allowOnly(const std::vector<int>& processors) {
    cpu_set_t set{};
    for (const int processor : processors) {
        CPU_SET(processor, &set);
    }
    requireSuccess(sched_setaffinity(0, sizeof set, &set), "sched_setaffinity");
}

} // namespace

void visitProcessor(std::size_t turn) {
    const std::vector<int> processors = allowedProcessors();
    allowOnly({processors[turn % processors.size()]});
    allowOnly(processors);
}

AwakeProcessors::AwakeProcessors() {
    for (const int processor : allowedProcessors()) {
        m_spinners.emplace_back([processor](const std::stop_token& stop) {
            allowOnly({processor});
            const sched_param priority{};
            requireSuccess(sched_setscheduler(0, SCHED_IDLE, &priority), "sched_setscheduler");
            while (!stop.stop_requested()) {
            }
        });
    }
}

} // namespace heddle::test
