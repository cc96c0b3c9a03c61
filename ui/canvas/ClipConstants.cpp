#include "ui/canvas/ClipConstants.h"

#include "engine/analysis/FieldText.h"
#include "engine/model/Edits.h"
#include "engine/model/Expression.h"
#include "engine/model/Formulas.h"
#include "engine/model/Repeats.h"

#include <algorithm>

namespace heddle::ui {

namespace {

/// Renames each index that a constant or a buffer of the document would hide.
void freeIndexNames(const Document& document, Document& clip) {
    const auto isTaken = [&](const std::string& name) {
        return document.find(BufferName(name)) != nullptr ||
               std::ranges::count(document.constants, name, &Constant::name) > 0;
    };
    Graph& graph = clip.graphs.front();
    for (std::size_t group = 0; group < graph.groups.size(); ++group) {
        if (auto repeat = graph.groups[group].repeat; repeat && isTaken(repeat->index)) {
            repeat->index = uniqueName(repeat->index, [&, used = formulaValues(clip)](const std::string& name) {
                return isTaken(name) || used.contains(name) || clip.find(BufferName(name)) != nullptr;
            });
            setRepeat(graph, group, repeat);
        }
    }
}

} // namespace

void adoptConstants(Document& document, Document& clip) {
    clip.graphs.front() = withoutCopies(std::move(clip.graphs.front()));
    freeIndexNames(document, clip);
    const ConstantValues own = evaluateConstants(document.constants);
    const ConstantValues theirs = evaluateConstants(clip.constants);
    const auto clashes = [&](const std::string& name) {
        return own.contains(name) ? own.at(name) != theirs.at(name) : document.find(BufferName(name)) != nullptr;
    };
    std::vector<std::string> wanted;
    // If the formula would mean the same in the document, its constants become wanted.
    const auto travels = [&](const std::string& formula) {
        std::vector<std::string> names;
        for (const auto& term : parseExpression(formula)) {
            // Any other name is the index of a repeat, which comes with its group.
            if (const auto* use = std::get_if<ConstantUse>(&term); use != nullptr && theirs.contains(use->name)) {
                names.push_back(use->name);
            }
        }
        const bool meansTheSame = std::ranges::none_of(names, clashes);
        wanted.insert(wanted.end(), names.begin(), meansTheSame ? names.end() : names.begin());
        return meansTheSame;
    };
    const auto sift = [&](Formulas& formulas) {
        std::erase_if(formulas, [&](const auto& entry) { return !travels(entry.second.text); });
    };
    for (Buffer& buffer : clip.buffers) {
        sift(buffer.formulas);
    }
    for (Group& group : clip.graphs.front().groups) {
        if (group.repeat) {
            sift(group.repeat->formulas);
        }
    }
    for (auto& node : clip.graphs.front().nodes) {
        if (formulasOf(node->operation) != nullptr) {
            sift(*formulasOf(node.edit().operation));
        }
    }

    std::map<std::string, std::string> brought;
    while (!wanted.empty()) {
        const std::string name = wanted.back();
        wanted.pop_back();
        if (!own.contains(name) && !brought.contains(name)) {
            const std::string& formula = std::ranges::find(clip.constants, name, &Constant::name)->formula;
            brought[name] = travels(formula) ? formula : heddle::fieldText(theirs.at(name));
        }
    }
    for (const Constant& constant : clip.constants) {
        if (brought.contains(constant.name)) {
            document.constants.push_back({constant.name, brought.at(constant.name)});
        }
    }
}

} // namespace heddle::ui
