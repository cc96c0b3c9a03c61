#include "ui/inspector/FieldEditors.h"

namespace heddle::ui {

QString spellingLabel(std::string_view spelling) {
    return spelling == spell(ConditionType::IfElse) ? "if / else" : qt(spelling).replace('_', ' ');
}

QString absenceLabel(const QString& objectName) {
    if (objectName.endsWith("count")) {
        return Form::tr("all");
    }
    return objectName.endsWith("pitch") ? Form::tr("no gaps") : Form::tr("none");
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
    return key == "pattern" ? hasContents : key != "value" || (hasContents && buffer.pattern != Pattern::Zeros);
}

} // namespace heddle::ui
