#include "engine/model/Signatures.h"

#include "engine/model/Edits.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

using Parameters = std::span<const Parameter>;

bool haveOneType(const Parameter& a, const Parameter& b) {
    return a.type == b.type && a.size == b.size;
}

/// A pointer for a pointer and a number for a number, but never an input for an output.
bool couldReplace(const Parameter& from, const Parameter& to) {
    const ParameterShape before = shapeOf(from);
    const ParameterShape after = shapeOf(to);
    const auto* pointer = std::get_if<PointerParameter>(&before);
    return before.index() == after.index() &&
           (pointer == nullptr || !pointer->isConst || std::get<PointerParameter>(after).isConst);
}

/// Whether there is an argument for each parameter, with no number for a pointer and no buffer for a number.
bool isWrittenFor(const Kernel& kernel, Parameters parameters) {
    return std::ranges::equal(kernel.arguments, parameters, [](const Argument& argument, const Parameter& parameter) {
        const ParameterShape shape = shapeOf(parameter);
        return std::holds_alternative<Number>(argument) ? !std::holds_alternative<PointerParameter>(shape)
                                                        : !std::holds_alternative<BufferArgument>(argument) ||
                                                              !std::holds_alternative<ScalarParameter>(shape);
    });
}

struct SignatureChange {
    SignatureChange(Parameters before, Parameters after)
        : from(before.begin(), before.end()), to(after.begin(), after.end()), origins(matchParameters(from, to)) {}

    /// Not to a launch whose arguments the user has already brought up to date, in a text editor.
    bool appliesTo(const Kernel& kernel) const {
        return kernel.arguments.size() == from.size() && (isWrittenFor(kernel, from) || !isWrittenFor(kernel, to));
    }

    bool reordersOrDrops() const {
        std::vector<std::size_t> kept;
        for (const ArgumentOrigin& origin : origins) {
            if (origin.index) {
                kept.push_back(*origin.index);
            }
        }
        return kept.size() < from.size() || !std::ranges::is_sorted(kept);
    }

    std::vector<Parameter> from;
    std::vector<Parameter> to;
    std::vector<ArgumentOrigin> origins;
};

std::string parameterList(Parameters parameters) {
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters) {
        names.push_back(!parameter.name.empty()   ? parameter.name
                        : !parameter.type.empty() ? parameter.type
                                                  : formatBytes(parameter.size));
    }
    return fmt::format("({})", fmt::join(names, ", "));
}

/// Returns the functions of the launches that changed.
std::set<FunctionName> applyChanges(Document& document, const std::map<FunctionName, SignatureChange>& changes) {
    std::set<FunctionName> followed;
    const auto isAffected = [&](const Operation& operation) {
        const auto* kernel = invocationOf(operation);
        return kernel != nullptr && changes.contains(kernel->function) &&
               changes.at(kernel->function).appliesTo(*kernel);
    };
    editOperations(document, isAffected, [&](Operation& operation, const std::string& /*owner*/) {
        Kernel& kernel = *invocationOf(operation);
        rearrangeArguments(kernel, changes.at(kernel.function).origins);
        followed.insert(kernel.function);
    });
    return followed;
}

} // namespace

const std::vector<Parameter>* signatureOf(const Document& document, const FunctionName& function) {
    if (const KernelFacts* kernel = document.facts ? (*document.facts)->find(function) : nullptr) {
        return &kernel->parameters;
    }
    const auto found = document.signatures.find(function);
    return found == document.signatures.end() ? nullptr : &found->second;
}

void forEachOperation(const Document& document, const std::function<void(const Operation&)>& use) {
    for (const Graph& graph : document.graphs) {
        for (const Shared<Node>& node : graph.nodes) {
            use(node->operation);
        }
    }
    for (const StreamProgram& program : document.streamPrograms) {
        for (const StreamStep& step : program.steps) {
            if (const auto* work = std::get_if<StreamWork>(&step.call)) {
                use(work->operation);
            }
        }
    }
}

std::map<FunctionName, std::vector<Parameter>> launchedSignatures(const Document& document) {
    std::map<FunctionName, std::vector<Parameter>> signatures;
    forEachOperation(document, [&](const Operation& operation) {
        const auto* kernel = invocationOf(operation);
        if (kernel != nullptr && !isSaved(kernel->function) && !signatures.contains(kernel->function)) {
            if (const std::vector<Parameter>* parameters = signatureOf(document, kernel->function)) {
                signatures.emplace(kernel->function, *parameters);
            }
        }
    });
    return signatures;
}

std::string argumentKey(std::size_t index, std::string_view member) {
    return fmt::format("args/{}{}{}", index, member.empty() ? "" : "/struct/", member);
}

bool isMissing(const Argument& argument) {
    const auto* fields = std::get_if<StructArgument>(&argument);
    return fields != nullptr && fields->members.empty();
}

std::vector<ArgumentOrigin> matchParameters(Parameters from, Parameters to) {
    std::vector<ArgumentOrigin> origins(to.size());
    std::vector<bool> isTaken(from.size());
    const auto pairUp = [&](bool isGuess, const auto& matches) {
        std::vector<std::size_t> paired;
        for (std::size_t next = 0; next < to.size(); ++next) {
            for (std::size_t old = 0; old < from.size() && !origins[next].index; ++old) {
                if (!isTaken[old] && matches(old, next)) {
                    isTaken[old] = true;
                    origins[next] = {old, isGuess};
                    paired.push_back(next);
                }
            }
        }
        return paired;
    };
    const auto isInPlace = [&](std::size_t old, std::size_t next) { return old == next && from.size() == to.size(); };
    pairUp(false, [&](auto old, auto next) { return !to[next].name.empty() && from[old].name == to[next].name; });
    const std::vector<std::size_t> renamed =
        pairUp(false, [&](auto old, auto next) { return isInPlace(old, next) && haveOneType(from[old], to[next]); });
    // Two of one type that are renamed at once may have been swapped too.
    for (const std::size_t index : renamed) {
        origins[index].isGuess =
            std::ranges::count_if(renamed, [&](std::size_t other) {
                return !from[other].name.empty() && !to[other].name.empty() && haveOneType(to[other], to[index]);
            }) > 1;
    }
    pairUp(true, [&](auto old, auto next) { return haveOneType(from[old], to[next]); });
    pairUp(true, [&](auto old, auto next) { return isInPlace(old, next) && couldReplace(from[old], to[next]); });
    return origins;
}

void rearrangeArguments(Kernel& kernel, std::span<const ArgumentOrigin> origins) {
    const Kernel old = kernel;
    kernel.arguments.assign(origins.size(), StructArgument{});
    kernel.guessed.clear();
    std::erase_if(kernel.formulas, [](const auto& entry) { return entry.first.starts_with("args/"); });
    for (std::size_t index = 0; index < origins.size(); ++index) {
        if (!origins[index].index) {
            continue;
        }
        kernel.arguments[index] = old.arguments.at(*origins[index].index);
        const std::string oldKey = argumentKey(*origins[index].index);
        const auto movedKey = [&](const std::string& key) {
            return key == oldKey || key.starts_with(oldKey + '/')
                       ? std::optional(argumentKey(index) + key.substr(oldKey.size()))
                       : std::nullopt;
        };
        for (const auto& [key, formula] : old.formulas) {
            if (const auto moved = movedKey(key)) {
                kernel.formulas[*moved] = formula;
            }
        }
        for (const std::string& key : old.guessed) {
            if (const auto moved = movedKey(key)) {
                kernel.guessed.insert(*moved);
            }
        }
        const auto* fields = std::get_if<StructArgument>(&kernel.arguments[index]);
        if (origins[index].isGuess && fields == nullptr) {
            kernel.guessed.insert(argumentKey(index));
        } else if (origins[index].isGuess) {
            for (const Member& member : fields->members) {
                kernel.guessed.insert(argumentKey(index, member.name));
            }
        }
    }
}

void followSignature(Operation& operation, const Document& from, const Document& to) {
    auto* kernel = invocationOf(operation);
    const auto* before = kernel != nullptr ? signatureOf(from, kernel->function) : nullptr;
    const auto* after = kernel != nullptr ? signatureOf(to, kernel->function) : nullptr;
    if (before != nullptr && after != nullptr && !sameSignature(*before, *after)) {
        if (const SignatureChange change(*before, *after); change.appliesTo(*kernel)) {
            rearrangeArguments(*kernel, change.origins);
        }
    }
}

std::vector<std::string> takeFacts(Document& document, Shared<SourceFacts> facts) {
    if (document.snapshot && facts->compiled()) {
        std::vector<KernelFacts>& kernels = facts.edit().kernels;
        std::erase_if(kernels, [](const KernelFacts& kernel) { return isSaved(kernel.name); });
        std::ranges::copy((*document.snapshot)->kernels, std::back_inserter(kernels));
    }
    if (document.facts) {
        for (const KernelFacts& kernel : (*document.facts)->kernels) {
            document.signatures[kernel.name] = kernel.parameters;
        }
    }
    std::map<FunctionName, SignatureChange> changes;
    for (const KernelFacts& kernel : facts->kernels) {
        if (const auto known = document.signatures.extract(kernel.name);
            known && !sameSignature(known.mapped(), kernel.parameters)) {
            changes.try_emplace(kernel.name, known.mapped(), kernel.parameters);
        }
    }
    if (facts->compiled() && !document.signatures.empty()) {
        document.facts.reset();
        document.signatures = launchedSignatures(document);
    }
    document.facts = std::move(facts);
    std::vector<std::string> notices;
    for (const FunctionName& name : changes.empty() ? std::set<FunctionName>() : applyChanges(document, changes)) {
        if (const SignatureChange& change = changes.at(name); change.reordersOrDrops()) {
            notices.push_back(fmt::format("{} now takes {} instead of {}. Each argument has followed its parameter.",
                                          name.text, parameterList(change.to), parameterList(change.from)));
        }
    }
    return notices;
}

} // namespace heddle
