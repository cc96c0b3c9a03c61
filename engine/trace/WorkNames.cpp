#include "engine/trace/WorkNames.h"

#include "engine/base/Demangle.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

namespace heddle {
namespace {

using NameParts = std::initializer_list<std::string_view>;

constexpr std::string_view decimalDigits = "0123456789";

bool isIdentifierLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool mentions(std::string_view text, NameParts parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

bool beginsWithOneOf(std::string_view text, NameParts parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.starts_with(part); });
}

bool isAmong(std::string_view text, NameParts parts) {
    return std::ranges::find(parts, text) != parts.end();
}

struct KernelDeclaration {
    /// Without return type, namespaces, template arguments and parameters.
    std::string_view identifier;
    std::string_view templateArguments;
};

KernelDeclaration declarationOf(std::string_view whole) {
    if (whole.find_first_of("(<:") == std::string_view::npos) {
        return {whole, {}};
    }
    std::size_t start = 0;
    std::size_t templateStart = std::string_view::npos;
    std::size_t at = 0;
    for (int angles = 0, parentheses = 0; at < whole.size(); ++at) {
        const char c = whole[at];
        const bool outside = angles == 0 && parentheses == 0;
        if (outside && c == '(' && at != start && whole.substr(start, at - start) != "decltype") {
            break;
        }
        if (outside && (c == ' ' || c == ':')) {
            start = at + 1;
            templateStart = std::string_view::npos;
        } else if (c == '(' || c == ')') {
            parentheses += c == '(' ? 1 : -1;
        } else if (parentheses == 0 && (c == '<' || c == '>')) {
            templateStart = std::min(templateStart, at);
            angles += c == '<' ? 1 : -1;
        }
    }
    templateStart = std::min(templateStart, at);
    const std::string_view identifier = whole.substr(start, templateStart - start);
    return {identifier.empty() ? whole : identifier, whole.substr(templateStart, at - templateStart)};
}

/// Types and adapters that stand between a generic kernel and the operation that it applies.
bool saysNothing(std::string_view word) {
    return isAmong(word, {"anonymous",     "namespace",     "void",          "bool",     "char",
                          "short",         "int",           "long",          "float",    "double",
                          "signed",        "unsigned",      "const",         "true",     "false",
                          "complex",       "Half",          "BFloat16",      "ReduceOp", "func_wrapper_t",
                          "AUnaryFunctor", "BUnaryFunctor", "BinaryFunctor", "operator", "lambda"}) ||
           beginsWithOneOf(word,
                           {"gpu_kernel", "gpu_index_kernel", "TensorList", "TensorIterator", "Float8_", "enable_",
                            "BinaryOp", "UnaryOp", "PointwiseOp", "TernaryOp", "FusedOptimizerTensorList"});
}

std::string_view firstTellingWord(std::string_view text) {
    while (!text.empty()) {
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, isIdentifierLetter) - text.begin());
        const std::string_view word = text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
        if (!word.empty() && word.find_first_of(decimalDigits) != 0 && !text.starts_with("::") && !saysNothing(word)) {
            return word;
        }
    }
    return {};
}

std::string_view withoutBoilerplate(std::string_view word) {
    const NameParts prefixes{"CUDAFunctorOnSelf_",
                             "CUDAFunctorOnOther_",
                             "CUDAFunctor_",
                             "vectorized_",
                             "launch_",
                             "direct_",
                             "cunn_",
                             "kernel_",
                             "_"};
    const NameParts suffixes{"_vectorized", "_vec",   "_impl",    "Impl",    "Template", "_cuda", "CUDA",
                             "_kernel",     "Kernel", "_functor", "Functor", "Ops",      "_"};
    for (std::size_t before = 0; before != word.size();) {
        before = word.size();
        for (const std::string_view prefix : prefixes) {
            word.remove_prefix(word.size() > prefix.size() + 1 && word.starts_with(prefix) ? prefix.size() : 0);
        }
        for (const std::string_view suffix : suffixes) {
            word.remove_suffix(word.size() > suffix.size() + 1 && word.ends_with(suffix) ? suffix.size() : 0);
        }
    }
    return word;
}

std::string_view appliedOperation(std::string_view templateArguments) {
    std::string_view word = withoutBoilerplate(firstTellingWord(templateArguments));
    for (const std::string_view operand : {"_tensor_scalar", "_tensor_tensor", "_scalar", "Scalar"}) {
        word.remove_suffix(word.size() > operand.size() && word.ends_with(operand) ? operand.size() : 0);
    }
    const bool isTernary = mentions(templateArguments, {"PointwiseOp"});
    return word == "plus"                    ? "add"
           : word == "minus"                 ? "sub"
           : word == "multiplies"            ? (isTernary ? "addcmul" : "mul")
           : word == "divides"               ? (isTernary ? "addcdiv" : "div")
           : word == "copy_device_to_device" ? "copy"
                                             : word;
}

std::string_view digitsAt(std::string_view text, std::size_t at) {
    return text.substr(at, text.find_first_not_of(decimalDigits, at) - at);
}

/// " 128×256" from "..._128x256x64_...", or nothing. A single digit in front is a cluster or a filter, not a tile.
std::string tileIn(std::string_view name) {
    std::size_t at = name.find("tilesize") == std::string_view::npos ? 0 : name.find("tilesize");
    while ((at = name.find_first_of(decimalDigits, at)) != std::string_view::npos) {
        const std::string_view rows = digitsAt(name, at);
        at += rows.size();
        if (rows.size() >= 2 && name.substr(at).starts_with('x') && !digitsAt(name, at + 1).empty()) {
            return fmt::format(" {}×{}", rows, digitsAt(name, at + 1));
        }
    }
    return {};
}

/// The same from CUTLASS's "GemmShape<128, 256, 64>" or "tuple<C<128>, C<256>, C<64>>".
std::string tileInTemplate(std::string_view arguments) {
    std::size_t at = 0;
    while ((at = std::min(arguments.find("GemmShape<", at), arguments.find("::C<", at))) != std::string_view::npos) {
        at = arguments.find('<', at) + 1;
        const std::string_view rows = digitsAt(arguments, at);
        const std::size_t next = arguments.find_first_of(decimalDigits, at + rows.size());
        if (rows.size() >= 2 && next != std::string_view::npos) {
            return fmt::format(" {}×{}", rows, digitsAt(arguments, next));
        }
    }
    return {};
}

struct ShortNames {
    std::string brief;
    std::string family;
};

std::optional<ShortNames> generatedNames(std::string_view name) {
    if (beginsWithOneOf(name, {"triton_poi_", "triton_red_", "triton_per_", "triton_tem_", "triton_for_"})) {
        std::string_view rest = name.substr(std::string_view("triton_poi_").size());
        if (rest.starts_with("fused_") && rest.find_first_not_of(decimalDigits, 6) != std::string_view::npos) {
            rest = withoutBoilerplate(rest.substr(6));
        }
        return ShortNames{std::string(rest), std::string(name.substr(0, name.find('_', 7)))};
    }
    // ncclKernel_, ncclDevKernel_ and ncclSymkDevKernel_ are followed by the operation. The oldest names start with it.
    if (name.size() > 4 && name.starts_with("nccl") && name[4] >= 'A' && name[4] <= 'Z') {
        const std::string_view head = name.substr(0, name.find('_'));
        const bool isFollowed = head != name && (head == "ncclKernel" || head.ends_with("DevKernel"));
        const std::string_view rest = name.substr(isFollowed ? head.size() + 1 : 4);
        return ShortNames{fmt::format("nccl {}", rest.substr(0, rest.find('_'))), "nccl"};
    }
    return std::nullopt;
}

/// The kernels of cuBLAS, cuDNN, CUTLASS and their like, whose names spell out a whole configuration.
std::optional<ShortNames> libraryNames(std::string_view name, std::string_view templateArguments) {
    std::string lower(name);
    std::ranges::transform(lower, lower.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; });
    const std::string own(withoutBoilerplate(name));
    std::string tile = tileIn(name);
    if (mentions(lower,
                 {"sdpa", "fmha", "flash_fwd", "flash_bwd", "flashattn", "attention", "dot_do_o", "convert_dq"})) {
        const bool backward = mentions(lower, {"bwd", "bprop", "backward", "cutlassb"});
        const bool isHelper = mentions(lower, {"combine", "dot_do_o", "convert", "process", "reduce"});
        return ShortNames{isHelper ? own : backward ? "attention backward" : "attention", "attention"};
    }
    if (mentions(lower, {"fprop", "dgrad", "wgrad", "scudnn", "hcudnn", "884cudnn", "convolve", "winograd"})) {
        const std::string_view pass = mentions(lower, {"dgrad"})      ? " dgrad"
                                      : mentions(lower, {"wgrad"})    ? " wgrad"
                                      : mentions(lower, {"winograd"}) ? " winograd"
                                                                      : "";
        return ShortNames{tile.empty() ? own : fmt::format("conv{}{}", pass, tile), "convolution"};
    }
    if (mentions(lower, {"gemm", "gemv", "nvjet", "cijk_", "splitkreduce"}) ||
        (!tile.empty() && mentions(lower, {"bmm_", "matmul"}))) {
        tile = tile.empty() ? tileInTemplate(templateArguments) : tile;
        return ShortNames{!tile.empty() ? "gemm" + tile : lower.starts_with("gemv") ? "gemv" : own, "gemm"};
    }
    if (beginsWithOneOf(name, {"bn_fw", "bn_bw"})) {
        return ShortNames{name.starts_with("bn_fw") ? "batch_norm" : "batch_norm backward", "batch_norm"};
    }
    if (mentions(lower, {"layer_norm", "layernorm", "gammabetabackward"})) {
        return ShortNames{own, "layer_norm"};
    }
    return std::nullopt;
}

ShortNames shortNamesOf(std::string_view whole) {
    auto [name, arguments] = declarationOf(whole);
    if (isAmong(name, {"Kernel", "Kernel2", "kernel", "device_kernel", "kentry", "static_kernel"})) {
        const std::string_view inner = firstTellingWord(arguments);
        name = inner.empty() ? name : inner;
    }
    const bool isElementwise = mentions(name, {"elementwise_kernel"});
    if (isElementwise || isAmong(name, {"reduce_kernel", "multi_tensor_apply_kernel"})) {
        if (const std::string_view operation = appliedOperation(arguments); !operation.empty()) {
            return {std::string(operation), std::string(isElementwise ? "elementwise_kernel" : name)};
        }
    }
    if (auto names = generatedNames(name)) {
        return std::move(*names);
    }
    return libraryNames(name, arguments).value_or(ShortNames{std::string(withoutBoilerplate(name)), std::string(name)});
}

std::string cutTo(std::size_t length, std::string text) {
    if (text.size() <= length) {
        return text;
    }
    while (length > 0 && (static_cast<unsigned char>(text[length]) & 0xc0U) == 0x80) {
        --length;
    }
    return text.substr(0, length) + "…";
}

} // namespace

WorkName nameOfKernel(std::string_view name) {
    // ROCm names a kernel by its descriptor.
    for (const std::string_view suffix : {" [clone .kd]", ".kd"}) {
        name.remove_suffix(name.ends_with(suffix) ? suffix.size() : 0);
    }
    WorkName result{.symbol = std::string(name.starts_with("_Z") ? name : ""), .whole = demangled(std::string(name))};
    ShortNames names = shortNamesOf(result.whole);
    result.brief = cutTo(80, std::move(names.brief));
    result.family = cutTo(160, std::move(names.family));
    return result;
}

bool isNccl(const WorkName& name) {
    return name.family == "nccl";
}

} // namespace heddle
