#include "engine/formats/codegen/MemoryCalls.h"

namespace heddle::exporting {
namespace {

/// `attribute` is as the runtime spells it after "cudaMemPoolAttr". The names of the reuse policies lack that "Attr".
void setPoolAttribute(GraphCalls& calls, const std::string& pool, std::string_view attribute, std::string_view variable,
                      std::variant<Bytes, bool> value) {
    const auto* size = std::get_if<Bytes>(&value);
    const std::uint64_t number = size != nullptr ? size->value : static_cast<std::uint64_t>(std::get<bool>(value));
    std::string inDriver;
    for (const char letter : attribute) {
        inDriver +=
            fmt::format("{}{:c}", std::isupper(letter) != 0 ? "_" : "", static_cast<char>(std::toupper(letter)));
    }
    calls.add(fmt::format("{} {} = {};", size != nullptr ? "uint64_t" : "int", variable,
                          number == UINT64_MAX ? "UINT64_MAX" : std::to_string(number)),
              fmt::format("attribute = driver.CUmemPool_attribute.CU_MEMPOOL_ATTR{}", inDriver));
    calls.add(fmt::format("cudaMemPoolSetAttribute({}, cudaMemPool{}{}, &{});", pool,
                          attribute.starts_with("Reuse") ? "" : "Attr", attribute, variable),
              fmt::format("driver.cuMemPoolSetAttribute({}.handle, attribute, {})", pool,
                          size != nullptr ? fmt::format("driver.cuuint64_t({})", number) : std::to_string(number)));
}

void configurePool(GraphCalls& calls, const std::string& pool, const SourceDescribed* before, const PoolSettings& now) {
    PoolSettings old = before != nullptr ? before->settings : PoolSettings{};
    if (before == nullptr || old.sizeLimit != now.sizeLimit) {
        old = {};
        for (const std::string& statement :
             textsWhere({{before != nullptr, fmt::format("cudaMemPoolDestroy({});", pool)},
                         {true, "cudaMemPoolProps props{};"},
                         {true, "props.allocType = cudaMemAllocationTypePinned;"},
                         {true, "props.location.type = cudaMemLocationTypeDevice;"},
                         {true, "props.location.id = device;"},
                         {now.sizeLimit != Bytes{}, fmt::format("props.maxSize = {};", now.sizeLimit.value)}})) {
            calls.add(statement, {});
        }
        calls.add(fmt::format("cudaMemPoolCreate(&{}, &props);", pool),
                  fmt::format("{} = DeviceMemoryResource(device, DeviceMemoryResourceOptions(max_size={}))", pool,
                              now.sizeLimit.value));
    }
    if (now.releaseThreshold != old.releaseThreshold || (before != nullptr && now == before->settings)) {
        setPoolAttribute(calls, pool, "ReleaseThreshold", "threshold", now.releaseThreshold);
    }
    for (const auto& [field, attribute, variable] :
         {std::tuple(&PoolSettings::followsEvents, "ReuseFollowEventDependencies", "followsEvents"),
          {&PoolSettings::opportunistic, "ReuseAllowOpportunistic", "opportunistic"},
          {&PoolSettings::addsDependencies, "ReuseAllowInternalDependencies", "addsDependencies"}}) {
        if (now.*field != old.*field) {
            setPoolAttribute(calls, pool, attribute, variable, now.*field);
        }
    }
}

void resetHighMarks(GraphCalls& calls, const std::string& pool, bool isGraphMemory) {
    for (const auto& [counter, inPython] : {std::pair("Used", "used"), {"Reserved", "reserved"}}) {
        if (isGraphMemory) {
            calls.add(fmt::format("uint64_t {} = 0;", inPython), {});
            calls.add(fmt::format("cudaDeviceSetGraphMemAttribute(device, cudaGraphMemAttr{}MemHigh, &{});", counter,
                                  inPython),
                      fmt::format("GraphMemoryResource(device).attributes.{}_mem_high = 0", inPython));
        } else {
            setPoolAttribute(calls, pool, fmt::format("{}MemHigh", counter), inPython, Bytes{});
        }
    }
}

void freeAllocation(GraphCalls& calls, const std::string& block, FreedBy by, bool isGraphMemory) {
    if (by == FreedBy::AnotherGraph) {
        calls.add(fmt::format("cudaGraphAddMemFreeNode(&node, other, nullptr, 0, {});", block),
                  fmt::format("other.deallocate({})", block));
        calls.add("cudaGraphInstantiate(&otherExec, other, 0);", {});
        calls.add("cudaGraphLaunch(otherExec, stream);", "other.instantiate().launch(stream)");
    } else if (isGraphMemory) {
        calls.free(block);
    } else {
        calls.add(fmt::format("cudaFreeAsync({}, stream);", block), block + ".close(stream)");
    }
}

} // namespace

void addMemoryCalls(GraphCalls& calls, const JournalStep& step, const JournalNames& names,
                    const SourceDescribed* before) {
    const std::string pool = names.of(step.taken->source);
    const bool isGraphMemory = step.taken->source == graphMemory;
    const auto allocated = step.all<Allocated>();
    const auto freed = step.all<Freed>();
    const auto described = step.all<SourceDescribed>();
    if (step.is(StepKind::Trim) && isGraphMemory) {
        calls.add("cudaDeviceGraphMemTrim(device);", "GraphMemoryResource(device).trim()");
    } else if (step.is(StepKind::Trim)) {
        calls.add(fmt::format("cudaMemPoolTrimTo({}, 0);", pool),
                  fmt::format("driver.cuMemPoolTrimTo({}.handle, 0)", pool));
    } else if (step.is(StepKind::ResetHigh)) {
        resetHighMarks(calls, pool, isGraphMemory);
    } else if (step.is(StepKind::Destroy)) {
        calls.add(fmt::format("cudaMemPoolDestroy({});", pool), pool + ".close()");
    } else if (step.is(StepKind::Configure) && !described.empty()) {
        configurePool(calls, pool, before, described.front()->settings);
    } else if (step.is(StepKind::Allocate) && !allocated.empty()) {
        const std::string block = names.of(allocated.front()->id);
        const std::uint64_t size = allocated.front()->size.value;
        calls.add(fmt::format("cudaMallocFromPoolAsync(&{}, {}, {}, stream);", block, size, pool),
                  fmt::format("{} = {}.allocate({}, stream=stream)", block, pool, size));
    } else if (step.is(StepKind::Free) && !freed.empty()) {
        freeAllocation(calls, names.of(freed.front()->id), freed.front()->by, isGraphMemory);
    }
}

} // namespace heddle::exporting
