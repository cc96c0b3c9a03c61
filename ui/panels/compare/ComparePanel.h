#pragma once

#include "ui/model/Runner.h"
#include "ui/panels/compare/CompareResult.h"
#include "ui/widgets/LazyPanel.h"

class QComboBox;
class QLabel;
class QListWidget;

namespace heddle::ui {

class CompareView;

/// Any two graphs, what differs between them, and how an executable of the first can follow the second.
class ComparePanel : public LazyPanel {
    Q_OBJECT

public:
    ComparePanel(Session& session, Runner& runner, QWidget* parent = nullptr);

    /// Reads the file on another thread, and puts its first graph on that side.
    void compareWithFile(const FilePath& path, Side side);
    bool isBusy() const { return m_comparing || m_reading != 0 || (isVisible() && isOutdated()); }

private:
    void layOut();
    void refresh() override;
    void choose(Side side, int index);
    void startComparing();
    void listResult();
    void revealRow(int row);

    Session& m_session;
    Runner& m_runner;
    std::map<QString, Document> m_files;
    /// Labels of sources. Empty until the user chooses.
    std::array<QString, 2> m_chosen;
    std::optional<std::array<Document, 2>> m_waiting;
    bool m_comparing = false;
    int m_reading = 0;
    std::shared_ptr<const CompareResult> m_result = std::make_shared<CompareResult>();

    std::array<QComboBox*, 2> m_choices;
    CompareView* m_view;
    QLabel* m_summary;
    QLabel* m_method;
    QListWidget* m_details;
};

} // namespace heddle::ui
