#pragma once

#include "ui/model/Runner.h"
#include "ui/widgets/Widgets.h"

#include <QCheckBox>
#include <QLineEdit>

namespace heddle::ui {

/// A pool's settings as the driver reads them back. A change goes to the driver at once. With no GPU, a
/// sentence predicts what another release threshold would do.
class PoolForm : public QWidget {
    Q_OBJECT

public:
    explicit PoolForm(Runner& runner);

    /// `hasGpu` allows a new pool, and `isChangeable` changes to this one.
    void refresh(const SourceDescribed& source, bool hasGpu, bool isChangeable);

signals:
    void poolRequested();

private:
    void send();
    QString predictionFor(Bytes threshold) const;

    Runner& m_runner;
    SourceDescribed m_source;
    bool m_hasGpu = true;
    QLabel* m_kind;
    QLabel* m_prediction = makeWrappedLabel({}, TextStyle::Small, Role::Plain);
    QWidget* m_settings;
    QLineEdit* m_threshold;
    QLineEdit* m_limit;
    QCheckBox* m_followsEvents;
    QCheckBox* m_opportunistic;
    QCheckBox* m_addsDependencies;
    QPushButton* m_make;
    QPushButton* m_destroy;
};

} // namespace heddle::ui
