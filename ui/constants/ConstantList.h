#pragma once

#include "ui/session/Session.h"

#include <QWidget>

class QVBoxLayout;

namespace heddle::ui {

class ConstantRow;

/// The document's constants, each with its formula, its value and whatever is wrong with what was just typed.
class ConstantList : public QWidget {
    Q_OBJECT

public:
    explicit ConstantList(Session& session, QWidget* parent = nullptr);

private:
    void refresh();
    void addConstant();

    Session& m_session;
    QVBoxLayout* m_column;
    QWidget* m_hint;
    /// One for each constant, in order.
    std::vector<ConstantRow*> m_rows;
};

} // namespace heddle::ui
