#pragma once

#include "engine/trace/Trace.h"

#include <map>

namespace heddle {

/// Numbers each process's use of each GPU, from 0. Processes take turns on a GPU, so their spans are timed apart.
class Gpus {
public:
    explicit Gpus(const Trace& trace) {
        std::map<std::pair<Ref<ObservedProcess>, std::uint32_t>, std::uint32_t> numbers;
        m_ofStream.reserve(trace.streams.size());
        for (const ObservedStream& stream : trace.streams) {
            m_ofStream.push_back(numbers.try_emplace({stream.process, stream.device}, numbers.size()).first->second);
        }
        m_count = std::max<std::size_t>(numbers.size(), 1);
    }

    std::size_t count() const { return m_count; }
    std::uint32_t of(const GpuSpan& span) const { return span.stream ? m_ofStream[span.stream.index] : 0; }

private:
    std::vector<std::uint32_t> m_ofStream;
    std::size_t m_count = 1;
};

} // namespace heddle
