#pragma once

#include "engine/protocol/Machine.h"
#include "ui/panels/record/ProgramRecorder.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace heddle::ui {

/// Asks what to record. It starts with what the user recorded last.
class RecordDialog : public QDialog {
    Q_OBJECT

public:
    /// `gpuProblem` says why this machine seems unable to run CUDA, if it does.
    RecordDialog(const std::optional<SshHost>& host, const QString& gpuProblem, QWidget* parent);

    /// It then asks for a snapshot of that launch. The command may come from a file, so it is shown to be checked.
    void askForSnapshot(const QString& command, const recorder::SnapshotOrder& order);
    RecordRequest request() const;
    void accept() override;

private:
    QLayout* makeFields();
    void followHost();
    void refresh();

    QLineEdit* m_command;
    QLineEdit* m_host;
    QLineEdit* m_folder;
    QLineEdit* m_output;
    QComboBox* m_tracing;
    QCheckBox* m_source;
    QFormLayout* m_fields = nullptr;
    /// These two are null unless it asks for a snapshot.
    QLineEdit* m_graph = nullptr;
    QSpinBox* m_launch = nullptr;
    QLabel* m_title;
    QLabel* m_about;
    QLabel* m_remark;
    QPushButton* m_record;
    QPushButton* m_browse;
    QLabel* m_noGpu = nullptr;
    bool m_isRemote = false;
};

} // namespace heddle::ui
