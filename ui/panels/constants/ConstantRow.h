#pragma once

#include "engine/model/Formulas.h"
#include "ui/model/DocumentState.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace heddle::ui {

class TextField;

/// Edits one constant: its name, its formula, its value and whatever is wrong with what was just typed.
class ConstantRow : public QWidget {
    Q_OBJECT

public:
    explicit ConstantRow(DocumentState& document);

    void follow(const Constant& constant, const ConstantValues& values);
    /// Forgets typed text without applying it.
    void abandon();
    void startNaming();
    /// Puts its controls after `previous`, if any, in the order of the Tab key, and returns the last of them.
    QWidget* tabAfter(QWidget* previous);

signals:
    /// A problem came or went.
    void heightChanged();

private:
    void change(const QString& label, const std::function<void(Document&)>& apply);
    void rename(const QString& to);
    void setFormula(const QString& formula);
    void remove();
    void showProblem(const QString& problem);

    DocumentState& m_document;
    Constant m_constant;
    TextField* m_name;
    TextField* m_formula;
    QLabel* m_value;
    QPushButton* m_remove;
    QLabel* m_problem;
};

} // namespace heddle::ui
