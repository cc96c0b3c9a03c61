// Support code for the main function in exported C++. It may use the pieces of graph.cu.

// @piece Options parseOptions
struct Options {
    std::filesystem::path saveFolder;
    int launches = 50;
};

inline Options parseOptions(const std::vector<std::string>& arguments) {
    Options options;
    for (std::size_t index = 0; index < arguments.size(); index += 2) {
        const std::string value = index + 1 < arguments.size() ? arguments[index + 1] : "";
        if (arguments[index] == "--save-all" && !value.empty()) {
            options.saveFolder = value;
        } else if (arguments[index] == "--launches" && std::atoi(value.c_str()) > 0) {
            options.launches = std::atoi(value.c_str());
        } else {
            throw std::invalid_argument("the options are --save-all FOLDER and --launches COUNT");
        }
    }
    return options;
}

// @piece Stream makeStream
using Stream = Owned<cudaStream_t, cudaStreamDestroy>;

inline Stream makeStream() {
    cudaStream_t stream = nullptr;
    throwOnError(cudaStreamCreate(&stream), "cudaStreamCreate");
    return Stream(stream);
}

// @piece Memory
/// Allocates and fills buffers, and frees them at its end.
class Memory {
public:
    template <class Element>
    Element* onDevice(const std::vector<Element>& elements) {
        void* address = nullptr;
        throwOnError(cudaMalloc(&address, elements.size() * sizeof(Element)), "cudaMalloc");
        return fill({address, cudaFree}, elements);
    }

    template <class Element>
    Element* pinned(const std::vector<Element>& elements) {
        void* address = nullptr;
        throwOnError(cudaMallocHost(&address, elements.size() * sizeof(Element)), "cudaMallocHost");
        return fill({address, cudaFreeHost}, elements);
    }

private:
    template <class Element>
    Element* fill(std::shared_ptr<void> block, const std::vector<Element>& elements) {
        throwOnError(cudaMemcpy(block.get(), elements.data(), elements.size() * sizeof(Element), cudaMemcpyDefault),
                     "cudaMemcpy");
        return static_cast<Element*>(m_blocks.emplace_back(std::move(block)).get());
    }

    std::vector<std::shared_ptr<void>> m_blocks;
};

// @piece constantElements
template <class Element, class Value>
std::vector<Element> constantElements(std::size_t count, Value value) {
    return std::vector<Element>(count, toElement<Element>(value));
}

// @piece tabulate
template <class Element, class Function>
std::vector<Element> tabulate(std::size_t count, Function valueAt) {
    std::vector<Element> elements(count);
    for (std::size_t index = 0; index < count; ++index) {
        elements[index] = toElement<Element>(valueAt(static_cast<double>(index)));
    }
    return elements;
}

// @piece rampElements
template <class Element>
std::vector<Element> rampElements(std::size_t count, double step) {
    return tabulate<Element>(count, [&](double index) { return step * index; });
}

// @piece randomElements
template <class Element>
std::vector<Element> randomElements(std::size_t count, double limit, std::uint64_t seed) {
    std::mt19937_64 generator(seed);
    return tabulate<Element>(count, [&](double) { return limit * static_cast<double>(generator() >> 40) * 0x1p-24; });
}

// @piece sineElements
template <class Element>
std::vector<Element> sineElements(std::size_t count, double height) {
    return tabulate<Element>(count, [&](double index) {
        return height * std::sin(2 * std::numbers::pi * index / static_cast<double>(count));
    });
}

// @piece fileElements
/// From a .npy or a raw file.
template <class Element>
std::vector<Element> fileElements(std::size_t count, const std::filesystem::path& path) {
    std::string bytes(std::filesystem::file_size(path), '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(bytes.data(), std::ssize(bytes));
    const std::size_t start = bytes.starts_with("\x93NUMPY") ? bytes.find('\n', bytes.find('}', 10)) + 1 : 0;
    if (!file || bytes.size() - start != count * sizeof(Element)) {
        throw std::runtime_error("cannot read exactly " + std::to_string(count) + " elements from " + path.string());
    }
    std::vector<Element> elements(count);
    std::memcpy(static_cast<void*>(elements.data()), bytes.data() + start, bytes.size() - start);
    return elements;
}

// @piece report
template <class Element>
void report(const Options& options, const std::string& name, const Element* address, std::size_t count) {
    std::vector<Element> elements(count);
    throwOnError(cudaMemcpy(elements.data(), address, count * sizeof(Element), cudaMemcpyDefault), "cudaMemcpy");
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    double sum = 0;
    for (const Element& element : elements) {
        const auto value = static_cast<double>(element);
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
        sum += value;
    }
    std::printf("%s: %zu elements from %.7g to %.7g, mean %.7g\n", name.c_str(), count, lowest, highest, sum / count);
    if (!options.saveFolder.empty()) {
        std::filesystem::create_directories(options.saveFolder);
        const std::filesystem::path path = options.saveFolder / (name + ".bin");
        std::ofstream file(path, std::ios::binary);
        if (!file.write(reinterpret_cast<const char*>(elements.data()), count * sizeof(Element)).flush()) {
            throw std::runtime_error("cannot write " + path.string());
        }
    }
}

// @piece timeLaunches
/// All launches are queued before the first wait, so that a time leaves out the CPU's work of submitting it.
inline void timeLaunches(Graph& graph, cudaStream_t stream, int launches) {
    std::vector<std::pair<Event, Event>> marks(launches);
    for (auto& [start, end] : marks) {
        start = makeEvent(cudaEventDefault);
        end = makeEvent(cudaEventDefault);
    }
    for (const auto& [start, end] : marks) {
        throwOnError(cudaEventRecord(start.get(), stream), "cudaEventRecord");
        graph.launch(stream);
        throwOnError(cudaEventRecord(end.get(), stream), "cudaEventRecord");
    }
    throwOnError(cudaStreamSynchronize(stream), "a timed launch");
    std::vector<float> milliseconds;
    for (const auto& [start, end] : marks) {
        throwOnError(cudaEventElapsedTime(&milliseconds.emplace_back(), start.get(), end.get()), "cudaEventElapsedTime");
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    std::printf("median of %d launches: %.1f us\n", launches, 1000 * milliseconds[launches / 2]);
}

