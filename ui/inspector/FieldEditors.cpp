#include "ui/inspector/FieldEditors.h"

#include "engine/base/InWords.h"

namespace heddle::ui {

QString spellingLabel(std::string_view spelling) {
    return spelling == spell(ConditionType::IfElse) ? "if / else" : qt(inWords(spelling));
}

QString absenceLabel(const QString& objectName) {
    if (objectName.endsWith("count")) {
        return Form::tr("all");
    }
    return objectName.endsWith("pitch") ? Form::tr("no gaps") : Form::tr("none");
}

QString withoutUnitAxes(QString text) {
    for (const QString unit = " × 1"; text.endsWith(unit);) {
        text.chop(unit.size());
    }
    return text;
}

bool hasEffect(const Conditional& conditional, std::string_view key) {
    return key != "cases" || conditional.type == ConditionType::Switch;
}

bool hasEffect(const Host& host, std::string_view key) {
    if (key == "buffer") {
        return host.buffer || host.action == HostAction::Add || host.action == HostAction::Print;
    }
    return key != "value" || host.action == HostAction::Add || host.action == HostAction::Sleep;
}

bool hasEffect(const Buffer& buffer, std::string_view key) {
    const bool hasContents = buffer.memory != MemoryKind::Graph;
    if (key == "file" || key == "reference") {
        return hasContents || !(key == "file" ? buffer.file : buffer.reference).empty();
    }
    if (key == "tolerance") {
        return !buffer.reference.empty() || buffer.tolerance != Number{};
    }
    const bool hasPattern = hasContents && buffer.file.empty();
    return key == "pattern" ? hasPattern : key != "value" || (hasPattern && buffer.pattern != Pattern::Zeros);
}

} // namespace heddle::ui
