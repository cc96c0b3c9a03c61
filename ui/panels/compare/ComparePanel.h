#pragma once

#include "ui/model/Runner.h"
#include "ui/panels/compare/CompareResult.h"
#include "ui/widgets/LazyPanel.h"

class QComboBox;
class QLabel;
class QListWidget;
class QStackedWidget;
class QTabBar;

namespace heddle::ui {

class CompareView;
class ReportTableView;

/// Any two graphs, what differs in their structure and their times, and how an executable graph of the first can follow
/// the second.
class ComparePanel : public LazyPanel {
    Q_OBJECT

public:
    ComparePanel(Session& session, Runner& runner, QWidget* parent = nullptr);

    /// Reads the file on another thread, and puts its counterpart of the graph on show on that side.
    void compareWithFile(const FilePath& path, Side side);
    bool isBusy() const { return m_comparing.isBusy() || m_reading != 0 || (isVisible() && isOutdated()); }

private:
    void layOut();
    void refresh() override;
    void choose(Side side, int index);
    void showResult(CompareResult result);
    void showPage();
    void listDetails();

    Session& m_session;
    Runner& m_runner;
    std::map<QString, FileContents> m_files;
    /// Labels of sources. Empty until the user chooses.
    std::array<QString, 2> m_chosen;
    LatestJob m_comparing{this};
    int m_reading = 0;
    std::shared_ptr<const CompareResult> m_result = std::make_shared<CompareResult>();

    std::array<QComboBox*, 2> m_choices;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    CompareView* m_view;
    QLabel* m_launchTimes;
    QLabel* m_stepTimes;
    ReportTableView* m_times;
    ReportTableView* m_sums;
    QLabel* m_summary;
    QLabel* m_method;
    QListWidget* m_details;
};

} // namespace heddle::ui
