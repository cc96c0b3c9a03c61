#include "tests/fuzz/Mutate.h"

#include "engine/base/Error.h"
#include "engine/formats/hrec/Frames.h"

#include <algorithm>
#include <random>
#include <vector>

namespace heddle::fuzz {
namespace {

std::vector<std::string> payloadsIn(std::string_view bytes) {
    std::vector<std::string> payloads;
    try {
        while (auto payload = takeFrame(bytes)) {
            payloads.push_back(std::move(*payload));
        }
    } catch (const Error&) {
        return payloads;
    }
    return payloads;
}

void mutatePayload(std::string& payload, bool keepSize) {
    const std::size_t size = payload.size();
    payload.resize(size + 64);
    const std::size_t changed =
        LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(payload.data()), size, keepSize ? size : payload.size());
    payload.resize(keepSize ? size : changed);
}

} // namespace

std::size_t mutateFrames(std::uint8_t* data, std::size_t size, std::size_t maximum, unsigned seed, std::size_t header) {
    std::minstd_rand random(seed);
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    std::vector<std::string> payloads = payloadsIn(bytes.substr(std::min(header, size)));
    if (payloads.empty() || random() % 16 == 0) {
        return LLVMFuzzerMutate(data, size, maximum);
    }
    const auto any = [&] { return payloads.begin() + static_cast<std::ptrdiff_t>(random() % payloads.size()); };
    const auto chosen = any();
    const auto how = random() % 10;
    if (how == 0 || chosen->empty()) {
        payloads.erase(chosen);
    } else if (how == 1) {
        payloads.insert(any(), std::string(*chosen));
    } else {
        // Each struct states its length, so most changes of size end the decoding at once.
        mutatePayload(*chosen, how > 3);
    }
    std::string mutated(bytes.substr(0, header));
    for (const std::string& payload : payloads) {
        mutated += makeFrame(payload, Compression::WhereItPays);
    }
    return mutated.copy(reinterpret_cast<char*>(data), maximum);
}

} // namespace heddle::fuzz
