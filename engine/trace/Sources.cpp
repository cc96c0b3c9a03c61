#include "engine/trace/Sources.h"

#include "engine/base/Demangle.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace heddle {
namespace {

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

std::string_view lastPartOf(std::string_view function) {
    return function.substr(function.find_last_of(".:") + 1);
}

/// Packages of models, such as transformers and vllm, are the program's own, and so are PyTorch's few.
bool isPythonPlumbing(const SourceLine& line) {
    const bool isFramework = startsWithAny(line.file, {"torch/", "torchinductor/", "triton/", "jax/", "jaxlib/",
                                                       "cupy/", "cuda/", "numba/", "warp/", "python3", "<"}) &&
                             !startsWithAny(line.file, {"torch/nn/modules/transformer.py", "torch/optim/"});
    const bool isWrapper = line.function.ends_with("__call__") ||
                           (line.function.find(".<locals>.") != std::string::npos &&
                            startsWithAny(lastPartOf(line.function),
                                          {"wrap", "_wrap", "inner", "decorat", "_use_grad", "maybe_fallback"}));
    return line.isInstalled && (isFramework || isWrapper);
}

/// The runtime is often linked into the program, and nvcc writes a stub for each kernel.
bool isNativePlumbing(const SourceLine& line) {
    return line.isInstalled || line.function.empty() ||
           startsWithAny(line.function, {"__", "_start", "std::", "libcudart_static", "cudart::", "at::", "c10::"}) ||
           (line.line == 0 && line.function.starts_with("cuda"));
}

} // namespace

Frame frameOf(SourceLine line) {
    constexpr std::string_view apply = "::apply";
    const std::string_view owner = std::string_view(line.function).substr(0, line.function.rfind(apply));
    if (line.function.ends_with(apply) &&
        (owner.starts_with("torch::autograd::generated::") || owner == "torch::autograd::AccumulateGrad")) {
        return {{.kind = FrameKind::Native,
                 .function = std::string(lastPartOf(owner)),
                 .file = line.file,
                 .isInstalled = true}};
    }
    if (line.function == "torch::autograd::Engine::evaluate_function") {
        return {{.kind = FrameKind::Native, .function = "autograd engine", .file = line.file, .isInstalled = true}};
    }
    const bool isPlumbing = line.kind == FrameKind::Python   ? isPythonPlumbing(line)
                            : line.kind == FrameKind::Native ? isNativePlumbing(line)
                                                             : line.kind == FrameKind::Operator;
    return {std::move(line), isPlumbing};
}

std::vector<Ref<Frame>> Sources::framesOf(Ref<Stack> stack) const {
    std::vector<Ref<Frame>> found;
    for (; stack; stack = stacks[stack.index].caller) {
        std::ranges::reverse_copy(places[stacks[stack.index].place.index].frames, std::back_inserter(found));
    }
    std::ranges::reverse(found);
    return found;
}

std::vector<Ref<Frame>> Sources::ownFramesOf(Ref<Stack> stack, std::string_view kernel) const {
    std::vector<Ref<Frame>> own = framesOf(stack);
    const bool hasPython =
        std::ranges::any_of(own, [&](Ref<Frame> ref) { return (*this)[ref].kind == FrameKind::Python; });
    std::erase_if(own, [&](Ref<Frame> ref) {
        // A Python line says more than the name of a function in some library.
        const Frame& frame = (*this)[ref];
        return frame.isPlumbing ||
               (hasPython && frame.kind == FrameKind::Native && frame.line == 0 && !frame.isInstalled);
    });
    if (!own.empty() && !kernel.empty() && (*this)[own.back()].kind == FrameKind::Native &&
        lastPartOf((*this)[own.back()].function) == lastPartOf(withoutSignature(kernel))) {
        own.pop_back();
    }
    return own;
}

Ref<Frame> Sources::lineOf(Ref<Stack> stack, std::string_view kernel) const {
    const std::vector<Ref<Frame>> own = ownFramesOf(stack, kernel);
    return !own.empty() && (*this)[own.back()].kind != FrameKind::Range ? own.back() : Ref<Frame>{};
}

std::string Sources::operatorOf(Ref<Stack> stack) const {
    constexpr std::string_view start = "at::_ops::";
    constexpr std::string_view end = "::call";
    std::string outermost;
    for (const Ref<Frame> ref : std::views::reverse(framesOf(stack))) {
        const Frame& frame = (*this)[ref];
        if (frame.kind == FrameKind::Operator) {
            return frame.function;
        }
        if (!frame.isPlumbing) {
            break;
        }
        if (frame.function.starts_with(start) && frame.function.ends_with(end) &&
            frame.function.size() > start.size() + end.size()) {
            outermost = frame.function.substr(start.size(), frame.function.size() - start.size() - end.size());
        }
    }
    // An overload's name follows an underscore, and most start with a capital: "pow_Tensor_Scalar".
    const auto overload = std::ranges::adjacent_find(
        outermost, [](char first, char next) { return first == '_' && next >= 'A' && next <= 'Z'; });
    return outermost.empty() ? "" : "aten::" + std::string(outermost.begin(), overload);
}

std::string placeName(const SourceLine& line) {
    return line.line == 0 ? line.function : fmt::format("{}:{}", line.file.substr(line.file.rfind('/') + 1), line.line);
}

std::string codeName(const SourceLine& line) {
    std::string_view name = line.function;
    for (const std::string_view ending : {".forward", ".__call__", ".<locals>.<lambda>", "::lambda"}) {
        name.remove_suffix(name.ends_with(ending) && !name.ends_with(std::string("<locals>") + std::string(ending))
                               ? ending.size()
                               : 0);
    }
    const std::size_t locals = name.rfind("<locals>.");
    return std::string(locals != std::string_view::npos ? name.substr(locals + 9) : name);
}

} // namespace heddle
