#include "ui/panels/constants/ConstantRow.h"

#include "engine/model/ConstantEdits.h"
#include "ui/inspector/TextField.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QGridLayout>

#include <fmt/format.h>

namespace heddle::ui {

ConstantRow::ConstantRow(DocumentState& document)
    : m_document(document),
      m_name(new TextField([this] { return qt(m_constant.name); }, [this](const QString& to) { rename(to); })),
      m_formula(new TextField([this] { return qt(m_constant.formula); },
                              [this](const QString& formula) { setFormula(formula); })),
      m_value(new ElidedLabel(TextStyle::Mono, Role::Dim)),
      m_remove(makeButton(
          {}, {}, Role::Flat, [this] { remove(); }, tr("Delete the constant"))),
      m_problem(makeWrappedLabel({}, TextStyle::Small, Role::Fault)) {
    m_value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_remove->setIcon(themedIcon("close"));
    m_problem->hide();
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(spacing::margin, 0, spacing::normal, spacing::tight + 2);
    grid->setSpacing(spacing::tight + 2);
    for (int column = 0; QWidget * widget : std::initializer_list<QWidget*>{
                             m_name, makeLabel("=", TextStyle::Body, Role::Dim), m_formula, m_value, m_remove}) {
        grid->addWidget(widget, 0, column++);
    }
    // Every row shares its width alike, whatever its texts.
    for (const auto& [column, share] : {std::pair{0, 5}, {2, 7}, {3, 4}}) {
        grid->itemAtPosition(0, column)->widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->setColumnStretch(column, share);
    }
    grid->addWidget(m_problem, 1, 0, 1, -1);
    for (const TextField* field : {m_name, m_formula}) {
        connect(field, &TextField::problemChanged, this, &ConstantRow::showProblem);
    }
}

void ConstantRow::follow(const Constant& constant, const ConstantValues& values) {
    if (std::exchange(m_constant, constant).name != constant.name) {
        abandon();
    }
    const QString name = qt(constant.name);
    identify(m_name, "constantName." + name, tr("Name of %1").arg(name));
    identify(m_formula, "constantFormula." + name, tr("Formula of %1").arg(name));
    identify(m_value, "constantValue." + name, tr("Value of %1").arg(name));
    identify(m_remove, "constantDelete." + name, tr("Delete %1").arg(name));
    identify(m_problem, "constantProblem." + name, tr("Problem with %1").arg(name));
    m_name->refresh();
    m_formula->refresh();
    const Number& value = values.at(constant.name);
    const bool isReal = std::holds_alternative<double>(value.value);
    m_value->setText(qt(isReal ? fmt::format("{:.7g}", toDouble(value)) : toText(value)));
}

void ConstantRow::abandon() {
    m_name->abandon();
    m_formula->abandon();
    showProblem({});
}

void ConstantRow::startNaming() {
    m_name->setFocus();
    m_name->selectAll();
}

QWidget* ConstantRow::tabAfter(QWidget* previous) {
    for (QWidget* control : std::initializer_list<QWidget*>{m_name, m_formula, m_remove}) {
        if (previous != nullptr) {
            setTabOrder(previous, control);
        }
        previous = control;
    }
    return previous;
}

/// Tried on a copy, so that an Error reaches this row and not the window.
void ConstantRow::change(const QString& label, const std::function<void(Document&)>& apply) {
    Document edited = m_document.get();
    apply(edited);
    showProblem({});
    m_document.edit(label, [&](Document& document, Graph& /*graph*/) { document = edited; });
}

void ConstantRow::rename(const QString& to) {
    change(tr("Rename %1").arg(qt(m_constant.name)),
           [&](Document& document) { renameConstant(document, m_constant.name, utf8(to)); });
}

void ConstantRow::setFormula(const QString& formula) {
    change(tr("Change %1").arg(qt(m_constant.name)),
           [&](Document& document) { setConstant(document, m_constant.name, utf8(formula)); });
}

void ConstantRow::remove() {
    try {
        change(tr("Delete %1").arg(qt(m_constant.name)),
               [&](Document& document) { removeConstant(document, m_constant.name); });
    } catch (const Error& error) {
        showProblem(error.what());
    }
}

void ConstantRow::showProblem(const QString& problem) {
    if (problem != m_problem->text()) {
        showOrHideText(m_problem, problem);
        emit heightChanged();
    }
}

} // namespace heddle::ui
