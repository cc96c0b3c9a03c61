#include "ui/canvas/ClipConstants.h"

#include "engine/analysis/FieldText.h"
#include "engine/model/Expression.h"
#include "engine/model/Formulas.h"

#include <algorithm>

namespace heddle::ui {

void adoptConstants(Document& document, Document& clip) {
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
            if (const auto* use = std::get_if<ConstantUse>(&term)) {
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
