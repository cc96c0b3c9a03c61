#pragma once

#include "ui/panels/memory/CounterChart.h"
#include "ui/panels/memory/PoolForm.h"

#include <QComboBox>

namespace heddle::ui {

/// The Memory panel's row of steps, and the source of memory that they act on.
class MemoryTools : public QWidget {
public:
    MemoryTools(Session& session, Runner& runner, CounterChart* chart, PoolForm* pool);

    void refresh();
    void chooseSource(SourceId source);
    /// The next `refresh` then chooses the source that was last worked on.
    void forgetSource() { m_source = {}; }
    bool hasGpu() const;

private:
    void allocate();

    Session& m_session;
    Runner& m_runner;
    Workbench& m_workbench = m_runner.workbench();
    CounterChart* m_chart;
    PoolForm* m_pool;
    QCheckBox* m_autoFree;
    QComboBox* m_sources;
    QLineEdit* m_size;
    QPushButton* m_allocate;
    QLabel* m_noGpu;
    std::vector<QWidget*> m_needGpu;
    std::vector<QWidget*> m_needSource;

    SourceId m_source;
    /// The newest pool's id when another was asked for, which is chosen as it arrives.
    std::optional<SourceId> m_poolBeforeNew;
};

} // namespace heddle::ui
