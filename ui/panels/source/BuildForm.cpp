#include "ui/panels/source/BuildForm.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpression>

#include <QScrollArea>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace heddle::ui {
namespace {

QString settingText(const std::string& value) {
    return qt(value);
}
QString settingText(const std::vector<std::string>& values) {
    return qt(fmt::format("{}", fmt::join(values, "; ")));
}

void parseSetting(const QString& text, std::string& value) {
    value = utf8(text.trimmed());
}
void parseSetting(const QString& text, std::vector<std::string>& values) {
    for (const QString& part : text.split(';')) {
        if (!part.trimmed().isEmpty()) {
            values.push_back(utf8(part.trimmed()));
        }
    }
}

QString problemOf(const BuildSettings& settings) {
    static const QRegularExpression architecture("^(sm_\\d{2,3}[af]?)?$");
    static const QRegularExpression define("^[A-Za-z_]\\w*(\\([^)]*\\))?(=|$)");
    for (const std::string& entry : settings.defines) {
        if (!define.match(qt(entry)).hasMatch()) {
            return QObject::tr("\"%1\" is not NAME or NAME=VALUE. Put ; between defines.").arg(qt(entry));
        }
    }
    for (const std::string& flag : settings.flags) {
        if (const auto reason = whyNotFlag(flag)) {
            return qt(*reason) + QObject::tr(". Put ; between flags.");
        }
    }
    static const QRegularExpression library("^\\w[\\w.+-]*$");
    for (const std::string& name : settings.libraries) {
        if (!library.match(qt(name)).hasMatch()) {
            return QObject::tr("\"%1\" is not a library's name, such as cublas. Put ; between libraries.")
                .arg(qt(name));
        }
    }
    return architecture.match(qt(settings.architecture)).hasMatch()
               ? QString()
               : QObject::tr("An architecture looks like sm_80 or sm_90a.");
}

template <class Value>
void bindSetting(DocumentState& state, QLineEdit* field, QLabel* problem, Value BuildSettings::* setting) {
    const auto typed = [field, setting] {
        BuildSettings settings;
        parseSetting(field->text(), settings.*setting);
        return settings;
    };
    QObject::connect(field, &QLineEdit::textEdited, field, [=, &state] {
        showOrHideText(problem, problemOf(typed()));
        setRole(field, problem->text().isEmpty() ? Role::Plain : Role::Fault);
        if (problem->text().isEmpty()) {
            state.edit(
                QObject::tr("Change the %1").arg(field->accessibleName().toLower()),
                [&](Document& document, Graph& /*graph*/) { document.build.*setting = typed().*setting; },
                MergeKey(utf8(field->objectName())));
        }
    });
    QObject::connect(field, &QLineEdit::editingFinished, &state, &DocumentState::endMerge);
    const auto follow = [=, &state, shown = Value()]() mutable {
        const Value& value = state.get().build.*setting;
        if (std::exchange(shown, value) != value && typed().*setting != value) {
            field->setText(settingText(value));
            setRole(field, Role::Plain);
            showOrHideText(problem, {});
        }
    };
    QObject::connect(&state, &DocumentState::changed, field, follow);
    field->setText(settingText(state.get().build.*setting));
}

} // namespace

QWidget* makeBuildForm(DocumentState& document) {
    auto* problem = identify(makeWrappedLabel({}, TextStyle::Small, Role::Fault), "buildProblem",
                             QObject::tr("Problem with the build settings"));
    auto* form = new QFormLayout;
    form->setContentsMargins(spacing::margin, spacing::margin, spacing::margin, 0);
    form->setRowWrapPolicy(QFormLayout::WrapLongRows);
    form->setHorizontalSpacing(spacing::margin);
    form->setVerticalSpacing(spacing::normal);
    const auto add = [&](const QString& name, const QString& label, const QString& example, auto setting) {
        auto* field = identify(new QLineEdit, name, label);
        field->setFont(fontOf(TextStyle::Mono));
        field->setPlaceholderText(example);
        field->setMaximumWidth(620);
        form->addRow(makeLabel(label, TextStyle::Body, Role::Dim), field);
        bindSetting(document, field, problem, setting);
    };
    add("buildIncludes", QObject::tr("Include folders"), QObject::tr("Such as: include; ../common"),
        &BuildSettings::includes);
    add("buildDefines", QObject::tr("Defines"), QObject::tr("Such as: TILE=32; NDEBUG"), &BuildSettings::defines);
    add("buildArchitecture", QObject::tr("Architecture"), QObject::tr("The GPU's own, or one such as sm_90a"),
        &BuildSettings::architecture);
    add("buildFlags", QObject::tr("Compiler flags"), QObject::tr("Such as: --use_fast_math; -lineinfo"),
        &BuildSettings::flags);
    add("buildLibraries", QObject::tr("Libraries"), QObject::tr("For the host code, such as: cublas; cufft"),
        &BuildSettings::libraries);
    problem->setContentsMargins(spacing::margin, spacing::tight, spacing::margin, spacing::tight);
    problem->hide();
    return widgetWith(columnLayout(nullptr, {}, 0, {{makeScroller(widgetWith(form)), 1}, problem}));
}

} // namespace heddle::ui
