#pragma once

#include "engine/protocol/Machine.h"
#include "ui/panels/record/ProgramRecorder.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;

namespace heddle::ui {

/// Asks what to record. It starts with what the user recorded last.
class RecordDialog : public QDialog {
    Q_OBJECT

public:
    /// `gpuProblem` says why this machine seems unable to run CUDA, if it does.
    RecordDialog(const std::optional<SshHost>& host, const QString& gpuProblem, QWidget* parent);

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
    QLabel* m_remark;
    QPushButton* m_record;
    QPushButton* m_browse;
    QLabel* m_noGpu = nullptr;
    bool m_isRemote = false;
};

} // namespace heddle::ui
