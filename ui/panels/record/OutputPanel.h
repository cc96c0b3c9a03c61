#pragma once

#include "ui/panels/record/ProgramRecorder.h"

#include <QWidget>

class QPlainTextEdit;

namespace heddle::ui {

/// What the recorded program prints, under the buttons that trace and stop it.
class OutputPanel : public QWidget {
    Q_OBJECT

public:
    explicit OutputPanel(ProgramRecorder& recorder, QWidget* parent = nullptr);

private:
    void append(const QString& printed);

    QPlainTextEdit* m_text;
    /// The line that has not ended yet, as it was printed.
    QString m_openLine;
};

} // namespace heddle::ui
