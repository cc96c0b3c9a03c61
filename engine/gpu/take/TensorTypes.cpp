#include "engine/gpu/take/TensorTypes.h"

#include "engine/trace/Pointers.h"

#include <cctype>

namespace heddle::take {

namespace {

using enum ElementType;
using Spelling = std::pair<std::string_view, ElementType>;

constexpr auto floatingWords = std::to_array<Spelling>({{"BFloat16", BF16},
                                                        {"bfloat16", BF16},
                                                        {"bf16", BF16},
                                                        {"Half", F16},
                                                        {"half", F16},
                                                        {"float16", F16},
                                                        {"fp16", F16},
                                                        {"f16", F16},
                                                        {"hgemm", F16},
                                                        {"float", F32},
                                                        {"float32", F32},
                                                        {"f32", F32},
                                                        {"sgemm", F32},
                                                        {"double", F64},
                                                        {"float64", F64},
                                                        {"dgemm", F64}});
constexpr auto wholeWords = std::to_array<Spelling>(
    {{"long", I64}, {"int64", I64}, {"int", I32}, {"int32", I32}, {"short", I16}, {"bool", U8}});

bool mentions(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// The first that stands in the text as a word, or twice in a row, as in "f16f16". An unsigned type is an index's.
std::optional<ElementType> firstNamedIn(std::string_view text, std::span<const Spelling> words) {
    const auto isPart = [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; };
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (at > 0 && (isPart(text[at - 1]) || text.substr(0, at).ends_with("unsigned "))) {
            continue;
        }
        for (const auto& [word, type] : words) {
            const std::string_view rest = text.substr(std::min(text.size(), at + word.size()));
            if (text.substr(at).starts_with(word) &&
                (rest.empty() || !isPart(rest.front()) || rest.starts_with(word))) {
                return type;
            }
        }
    }
    return std::nullopt;
}

std::optional<ElementType> namedIn(std::string_view text) {
    const auto floating = firstNamedIn(text, floatingWords);
    return floating ? floating : firstNamedIn(text, wholeWords);
}

/// "nvjet_sm90_tst_64x8" has the letters of its inputs, its sums and its result.
std::optional<ElementType> typeOfNvjet(std::string_view kernel, bool isResult) {
    const std::size_t start = kernel.starts_with("nvjet_sm") ? kernel.find('_', 6) + 1 : 6;
    const std::size_t letter =
        std::string_view("thsd").find(kernel.substr(std::min(kernel.size(), start + (isResult ? 2 : 0)), 1));
    return letter < 4 ? std::optional(std::array{BF16, F16, F32, F64}.at(letter)) : std::nullopt;
}

/// PyTorch's kernels whose result has another type than their operands.
std::optional<ElementType> typeOfResult(std::string_view kernel) {
    return mentions(kernel, {"Compare", "compare_", "logical_", "isnan", "isinf"}) ? U8
           : mentions(kernel, {"ArgMaxOps", "ArgMinOps"})                          ? I64
           : mentions(kernel, {"tofloat32_copy"})                                  ? F32
                                                                                   : namedIn(kernel);
}

} // namespace

std::optional<TypeSign> typeSignOf(std::string_view kernel, const Pointer& pointer, bool isResult) {
    const auto sign = [](std::optional<ElementType> type, int weight) {
        return type ? std::optional(TypeSign{*type, weight}) : std::nullopt;
    };
    const std::vector<std::string_view> types = parameterTypes(kernel);
    const std::string_view parameter = pointer.argument < types.size() ? types[pointer.argument.value_or(0)] : "";
    if (!pointer.offset && parameter.ends_with('*') && parameter.find('<') == std::string_view::npos) {
        const bool isUnsigned = parameter.starts_with("unsigned int") || parameter.starts_with("unsigned long");
        return parameter.ends_with("**") ? sign(U64, TypeSign::declared)
               : isUnsigned              ? sign(mentions(parameter, {"long"}) ? U64 : U32, TypeSign::declared)
                                         : sign(namedIn(parameter), TypeSign::declared);
    }
    if (mentions(parameter.substr(0, parameter.find('<')), {"TensorInfo", "TensorAccessor"})) {
        return sign(namedIn(parameter.substr(0, parameter.find(','))), 16);
    }
    if (kernel.starts_with("nvjet_")) {
        return sign(typeOfNvjet(kernel, isResult), 2);
    }
    if (kernel.starts_with("cudnn_generated") && namedIn(kernel) == F16) {
        return sign(TypeSign::eitherHalf, 1);
    }
    if (!isResult && mentions(kernel, {"16_copy_kernel"})) {
        return sign(F32, 4);
    }
    // A kernel that only moves bytes, or converts them, does not name what it reads.
    if (mentions(kernel, {"OpaqueType", "vectorized_gather", "kernel_with_index"}) ||
        (!isResult && mentions(kernel, {"WithCast"}))) {
        return std::nullopt;
    }
    return isResult ? sign(typeOfResult(kernel), kernel.starts_with("void at::") ? 8 : 2) : sign(namedIn(kernel), 1);
}

std::optional<TypeSign> typeSignOf(const SourceLine& line) {
    const std::size_t dtype = line.text.rfind(", torch.");
    const auto type = mentions(line.text, {"empty_strided_cuda("}) && dtype != std::string::npos
                          ? namedIn(line.text.substr(dtype))
                          : std::nullopt;
    return type ? std::optional(TypeSign{*type, TypeSign::declared}) : std::nullopt;
}

Number toleranceOf(ElementType type) {
    return type == BF16  ? Number::real(0.0625)
           : type == F16 ? Number::real(0.008)
           : type == F32 ? Number::real(1e-4)
           : type == F64 ? Number::real(1e-9)
                         : Number();
}

} // namespace heddle::take
