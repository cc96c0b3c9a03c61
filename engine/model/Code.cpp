#include "engine/model/Code.h"

#include "engine/base/Hash.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <regex>

namespace heddle {

std::string shortestPath(const std::string& path) {
    return std::filesystem::path(path).lexically_normal().generic_string();
}

bool BuildSettings::isBeforeHopper() const {
    const std::size_t digits = architecture.find('_');
    return digits != std::string::npos && std::strtol(architecture.c_str() + digits + 1, nullptr, 10) < 90;
}

std::string BuildSettings::hostCode() const {
    return hostSource.empty() ? "" : fmt::format("{}\n", fmt::join(hostSource, "\n"));
}

std::optional<std::string> whyNotFlag(const std::string& flag) {
    static const std::regex allowed(
        "-w|-G|-O[0-3]|-[DU]\\w+(=.*)?|--?(use_fast_math|lineinfo|generate-line-info|extra-device-vectorization|"
        "restrict|expt-relaxed-constexpr|extended-lambda|(ftz|prec-div|prec-sqrt|fmad)=(true|false)|"
        "maxrregcount=\\d+|std=c\\+\\+(17|20)|diag-(suppress|error|warn)=[\\d,]+|"
        "(Xptxas|ptxas-options)=(-O[0-3]|-v|-warn-spills|-dlcm=c[ags]))");
    constexpr std::size_t longest = 200;
    if (flag.size() <= longest && std::regex_match(flag, allowed)) {
        return std::nullopt;
    }
    return fmt::format("{} is not among the flags that Heddle passes to the compiler, such as --use_fast_math, "
                       "--fmad=false, --maxrregcount=64 and -lineinfo",
                       flag.substr(0, longest));
}

const LinkedFile* LinkedFiles::find(const std::string& path) const {
    const auto found = std::ranges::find(files, shortestPath(path), &LinkedFile::path);
    return found == files.end() ? nullptr : &*found;
}

std::uint64_t hashOfCode(std::string_view source, const BuildSettings& settings, std::span<const LinkedFile> files) {
    std::uint64_t hash = stableHash(source);
    if (settings != BuildSettings{}) {
        hash = stableHash(fmt::format("\n{}\n{}\n{}\n{}", fmt::join(settings.files, "\t"),
                                      fmt::join(settings.includes, "\t"), fmt::join(settings.defines, "\t"),
                                      settings.architecture),
                          hash);
    }
    for (const auto* list : {&settings.flags, &settings.hostSource, &settings.libraries}) {
        hash = list->empty() ? hash : stableHash(fmt::format("\n\t{}", fmt::join(*list, "\n")), hash);
    }
    for (const LinkedFile& file : files) {
        if (file.role != FileRole::Data) {
            hash = stableHash(fmt::format("\n{}\t{}", file.path, file.hash), hash);
        }
    }
    return hash;
}

} // namespace heddle
