#include "ui/panels/profile/CodePanel.h"

#include "engine/analysis/report/SourceTables.h"
#include "ui/model/RevealRow.h"
#include "ui/panels/profile/FlameView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/LazyPanel.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/ReportTableView.h"
#include "ui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QScrollArea>

namespace heddle::ui {
namespace {

class CodePanel : public LazyPanel {
public:
    explicit CodePanel(Session& session) : m_session(session) {
        identify(this, "codePanel", tr("Code"));
        m_grouping->addItems({tr("By function"), tr("By line"), tr("By operator")});
        QScrollArea* scroller = makeScroller(m_flame);
        constexpr QMargins margins(12, spacing::normal, spacing::normal, 0);
        auto* left =
            columnLayout(nullptr, margins, spacing::tight,
                         {rowLayout(nullptr, {}, defaultGap, {makeHeading(tr("Flame graph")), Spring{1}, m_plumbing}),
                          {scroller, 1}});
        auto* right = columnLayout(nullptr, margins, 0, {{m_grouping, 0, Qt::AlignRight}, {m_table, 1}});
        m_plumbing->setMinimumHeight(m_grouping->sizeHint().height());
        m_contents = new Panes{{widgetWith(left), 340, 1}, {widgetWith(right), 340, 1}};
        columnLayout(this, {}, 0, {m_empty, m_contents});
        m_empty->hide();
        scroller->setFocusPolicy(Qt::NoFocus);
        setFocusProxy(m_flame);

        connect(m_grouping, &QComboBox::currentIndexChanged, this, &LazyPanel::invalidate);
        connect(&session.trace, &TraceState::runChanged, this, &LazyPanel::invalidate);
        connect(m_table, &ReportTableView::rowChosen, this, [this](const RowSubject& subject) {
            if (!isOutdated() && !m_job.isBusy()) {
                revealRow(m_session, subject);
            }
        });
    }

private:
    struct Result {
        RunPointer run;
        FlameGraph flame;
        ReportTable table;
    };

    void refresh() override {
        m_job.start(
            [trace = m_session.trace.get(), graph = m_session.trace.graph(), withPlumbing = m_plumbing->isChecked(),
             grouping = static_cast<SourceGrouping>(m_grouping->currentIndex())] {
                Result result{runOf(trace, graph)};
                if (result.run) {
                    const RunAnalysis analysis = analyse(*result.run);
                    result.flame = flameGraphOf(*result.run, analysis, withPlumbing);
                    result.table = sourceTable(*result.run, analysis, grouping);
                }
                return result;
            },
            [this](Result result) {
                m_empty->setVisible(result.flame.boxes.empty());
                m_contents->setVisible(!result.flame.boxes.empty());
                m_flame->display(std::move(result.run), std::move(result.flame));
                m_table->setTable(std::move(result.table));
            });
    }

    Session& m_session;
    FlameView* m_flame = new FlameView(m_session);
    QCheckBox* m_plumbing = makeCheckBox(
        tr("Show plumbing"), "code.plumbing", [this](bool /*on*/) { invalidate(); },
        tr("Also shows the frames of frameworks, compilers and CUDA."));
    QComboBox* m_grouping = identify(new QComboBox, "code.grouping", tr("Group nodes"));
    ReportTableView* m_table = identify(new ReportTableView, "code.table", tr("Time by source"));
    QWidget* m_contents = nullptr;
    EmptyMessage* m_empty =
        new EmptyMessage(tr("No source lines to show"),
                         tr("Choose a graph that Heddle recorded with its stacks, or open a snapshot and press Run."));
    LatestJob m_job{this};
};

} // namespace

QWidget* makeCodePanel(Session& session) {
    return new CodePanel(session);
}

} // namespace heddle::ui
