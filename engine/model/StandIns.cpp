#include "engine/model/StandIns.h"

#include <fmt/format.h>
#include <numbers>

namespace heddle {

namespace {

std::string macros(std::initializer_list<std::pair<std::string, std::string>> definitions) {
    std::string text;
    for (const auto& [name, value] : definitions) {
        text += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, value);
    }
    return text;
}

} // namespace

const std::map<std::string, std::string>& standInHeaders() {
    static const auto headers = [] {
        std::map<std::string, std::string> all;
        const auto add = [&](const std::string& name, std::string_view target) {
            all[name] = target.empty() ? ""
                                       : fmt::format("#pragma once\n#include <cuda/std/{}>\nnamespace cuda::std {{}}\n"
                                                     "namespace std {{ using namespace ::cuda::std; }}\n",
                                                     target);
        };
        for (const std::string name : {"stdint", "stddef", "float", "limits", "math", "string"}) {
            add('c' + name, 'c' + name);
            add(name + ".h", 'c' + name);
        }
        for (const std::string name : {"stdio", "assert", "stdlib"}) {
            add('c' + name, {});
            add(name + ".h", {});
        }
        for (const char* name : {"array", "atomic", "bit", "bitset", "complex", "concepts", "functional",
                                 "initializer_list", "iterator", "limits", "numbers", "numeric", "optional", "ratio",
                                 "span", "tuple", "type_traits", "utility", "variant"}) {
            add(name, name);
        }
        add("algorithm", "__algorithm_");
        // libcu++ takes these from the host's headers.
        for (const char* name : {"cfloat", "float.h"}) {
            all[name] = "#include <cuda/std/climits>\n" + macros({{"FLT_RADIX", "2"}});
            for (const char* type : {"FLT", "DBL"}) {
                for (const char* limit :
                     {"MAX", "MIN", "EPSILON", "DIG", "MANT_DIG", "MAX_EXP", "MIN_EXP", "MAX_10_EXP", "MIN_10_EXP"}) {
                    all[name] += macros({{fmt::format("{}_{}", type, limit), fmt::format("__{}_{}__", type, limit)}});
                }
            }
        }
        for (const char* name : {"cmath", "math.h"}) {
            all[name] += macros({{"INFINITY", "__builtin_huge_valf()"},
                                 {"NAN", "__builtin_nanf(\"\")"},
                                 {"HUGE_VALF", "__builtin_huge_valf()"},
                                 {"M_PI", fmt::to_string(std::numbers::pi)},
                                 {"M_E", fmt::to_string(std::numbers::e)},
                                 {"M_LN2", fmt::to_string(std::numbers::ln2)},
                                 {"M_LOG2E", fmt::to_string(std::numbers::log2e)},
                                 {"M_SQRT2", fmt::to_string(std::numbers::sqrt2)},
                                 {"M_SQRT1_2", fmt::to_string(std::numbers::sqrt2 / 2)},
                                 {"M_2_SQRTPI", fmt::to_string(2 * std::numbers::inv_sqrtpi)}});
        }
        return all;
    }();
    return headers;
}

} // namespace heddle
