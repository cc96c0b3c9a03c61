#pragma once

#include "ui/panels/executables/ExecutableNodes.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;
class QScrollArea;
class QTreeView;

namespace heddle::ui {

class OperationForm;
struct OperationEdit;

/// The current executable: where its graph comes from, and the changes that only it has.
class ExecutableDetail : public QWidget {
    Q_OBJECT

public:
    ExecutableDetail(Session& session, Runner& runner, QWidget* parent = nullptr);

    /// There must be a current executable.
    void refresh();

private:
    QLayout* makeNodesColumn();
    QWidget* makeOverrideColumn();
    /// Does nothing without a current executable.
    void change(const std::function<void(Executable&)>& apply);
    /// The current executable after taking the graph that is chosen to update from.
    Executable updated() const;
    void listGraphs();
    void showPlannedMethod();
    void showNode();
    void followSelection();
    void overrideNode(const OperationEdit& edit);

    Session& m_session;
    Runner& m_runner;
    ExecutableNodes m_model;
    ExecutableId m_shown;
    NodeName m_node;
    QCheckBox* m_follows;
    QComboBox* m_source;
    QPushButton* m_update;
    QLabel* m_method;
    QTreeView* m_nodes;
    QLabel* m_nodeTitle;
    QPushButton* m_revert;
    QLabel* m_hint;
    QScrollArea* m_formArea;
    OperationForm* m_form;
};

} // namespace heddle::ui
