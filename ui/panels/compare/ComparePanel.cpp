#include "ui/panels/compare/ComparePanel.h"

#include "engine/analysis/CompareRuns.h"
#include "engine/analysis/report/StepTable.h"
#include "engine/base/Error.h"
#include "ui/model/Background.h"
#include "ui/panels/compare/CompareSources.h"
#include "ui/panels/compare/CompareView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/ReportTableView.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QListWidget>
#include <QStackedWidget>
#include <QStyledItemDelegate>
#include <QTabBar>

#include <ranges>

namespace heddle::ui {
namespace {

enum Page : std::uint8_t { StructurePage, TimesPage };

/// The pictures mark every difference; a longer list would only be slow.
constexpr std::size_t maxDetails = 500;
/// A kernel's name or an argument's bytes can take thousands of characters.
constexpr qsizetype longestDetail = 120;
constexpr qsizetype longestTip = 2000;

/// Qt measures an item's text at a greater width than it paints it in, and then cuts off the last line.
class WrappingDelegate : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QListWidget* list) : QStyledItemDelegate(list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyleOptionViewItem item = option;
        initStyleOption(&item, index);
        const int width = m_list->viewport()->width() - 2 * m_list->spacing();
        const QRect room(0, 0, width - spacing::margin, 0);
        return {width, QFontMetrics(item.font).boundingRect(room, Qt::TextWordWrap, item.text).height() + 2};
    }

private:
    QListWidget* m_list;
};

struct OtherFile {
    FileContents contents;
    /// Of a program, the graph that is most like the one on show. Of a design, the first.
    GraphName counterpart;
};

std::variant<OtherFile, QString> readOtherFile(const FilePath& path, const Topology& like) {
    try {
        FileContents contents = openFile(path);
        if (auto* document = std::get_if<Document>(&contents)) {
            document->linked = Linker(absolutePath(path).parent_path()).link(*document);
        }
        const auto graph = hasCode(contents) ? Ref<ObservedGraph>{0} : Counterparts(*traceOf(contents)).of(like);
        if (!graph) {
            throw FileError(path.string(), "has no graph to compare with");
        }
        return OtherFile{contents, documentOf(contents).graphs[graph.index].name};
    } catch (const Error& error) {
        return qt(error.what());
    }
}

} // namespace

ComparePanel::ComparePanel(Session& session, Runner& runner, QWidget* parent)
    : LazyPanel(parent),
      m_session(session),
      m_runner(runner),
      m_choices{new QComboBox, new QComboBox},
      m_tabs(new QTabBar),
      m_pages(new QStackedWidget),
      m_view(new CompareView(session)),
      m_launchTimes(makeWrappedLabel({}, TextStyle::Body, Role::Plain)),
      m_stepTimes(makeWrappedLabel({}, TextStyle::Body, Role::Plain)),
      m_times(new ReportTableView),
      m_sums(new ReportTableView),
      m_summary(new ElidedLabel(TextStyle::Strong)),
      m_method(makeLabel({}, TextStyle::Strong)),
      m_details(new QListWidget) {
    identify(this, "comparePanel", tr("Compare"));
    identify(m_choices[Before], "compareOld", tr("The old graph"));
    identify(m_choices[After], "compareNew", tr("The new graph"));
    identify(m_tabs, "comparePages", tr("What to compare"));
    identify(m_launchTimes, "compareLaunch", tr("The times of the two launches"));
    identify(m_stepTimes, "compareStep", tr("The times of the two programs' steps"));
    identify(m_times, "compareTimes", tr("Times by node"));
    identify(m_sums, "compareSums", tr("Times by kernel"));
    identify(m_summary, "compareSummary", tr("Count of differences"));
    identify(m_method, "compareMethod", tr("Update method"));
    identify(m_details, "compareDetails", tr("Differences, and the reasons for the update method"));
    layOut();
    m_summary->setText(tr("Comparing…"));
    for (const Side side : bothSides) {
        connect(m_choices.at(side), &QComboBox::activated, this, [this, side](int index) { choose(side, index); });
    }
    connect(m_tabs, &QTabBar::currentChanged, this, &ComparePanel::showPage);
    connect(m_details, &QListWidget::currentRowChanged, this, [this](int row) {
        const auto& differences = m_result->comparison.differences;
        if (row >= 0 && std::cmp_less(row, std::min(differences.size(), maxDetails))) {
            m_view->reveal(differences[row].nodes);
        }
    });
    for (ReportTableView* table : {m_sums, m_times}) {
        connect(table, &ReportTableView::rowChosen, this, [this](const RowSubject& subject) {
            if (const auto* row = std::get_if<NodeOfRun>(&subject)) {
                m_view->reveal({m_result->newRun->topology.node(row->node).name});
            }
        });
    }
    connect(&session.document, &DocumentState::changed, this, &LazyPanel::invalidate);
    connect(&session.trace, &TraceState::runChanged, this, &LazyPanel::invalidate);
    connect(&runner.executables(), &ExecutableList::changed, this, &LazyPanel::invalidate);
    connect(&theme(), &Theme::changed, this, &ComparePanel::listDetails);
    connect(&session.document, &DocumentState::opened, this, [this] {
        m_chosen = {};
        m_files.clear();
    });
}

void ComparePanel::layOut() {
    m_details->setItemDelegate(new WrappingDelegate(m_details));
    m_details->setStyleSheet("QListView::item { padding: 0; }");
    m_details->setSpacing(spacing::tight);
    m_details->setWordWrap(true);
    m_details->setTextElideMode(Qt::ElideNone);
    m_details->setResizeMode(QListView::Adjust);
    m_details->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_details->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const auto choiceOf = [this](Side side, const QString& title) {
        m_choices.at(side)->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_choices.at(side)->setMinimumContentsLength(12);
        return BoxItem(
            widgetWith(rowLayout(nullptr, {}, spacing::normal, {makeHeading(title), {m_choices.at(side), 1}})), 1);
    };
    auto* choices =
        flowLayout(nullptr, {}, defaultGap, {choiceOf(Before, tr("Old")), choiceOf(After, tr("New")), m_tabs});
    m_tabs->addTab(tr("Structure"));
    m_tabs->addTab(tr("Times"));
    m_tabs->hide();

    auto* times = new QWidget;
    auto* grouping = new QComboBox;
    identify(grouping, "compareGrouping", tr("List the times"));
    grouping->addItems({tr("By kernel"), tr("By node")});
    auto* tables = new QStackedWidget;
    tables->addWidget(m_sums);
    tables->addWidget(m_times);
    connect(grouping, &QComboBox::currentIndexChanged, tables, &QStackedWidget::setCurrentIndex);
    columnLayout(times, {}, spacing::tight,
                 {m_stepTimes, flowLayout(nullptr, {}, defaultGap, {{m_launchTimes, 1}, grouping}), {tables, 1}});
    m_pages->addWidget(m_view);
    m_pages->addWidget(times);
    auto* verdict =
        flowLayout(nullptr, {spacing::tight, spacing::tight, 0, 0}, spacing::margin, {m_summary, Spring{}, m_method});
    constexpr QMargins margins(12, spacing::normal, 12, spacing::normal);
    rowLayout(this, {}, 0,
              {new Panes{
                  {widgetWith(columnLayout(nullptr, margins, spacing::normal, {choices, {m_pages, 1}})), 460, 4, 2},
                  {widgetWith(columnLayout(nullptr, margins, spacing::tight, {verdict, {m_details, 1}})), 250, 1, 1}}});
    setFocusProxy(m_choices[Before]);
}

void ComparePanel::refresh() {
    const auto sources = compareSources(m_session, m_runner, m_files);
    std::array<CompareSide, 2> sides;
    for (const Side side : bothSides) {
        auto chosen = std::ranges::find(sources, m_chosen.at(side), &CompareSource::label);
        if (chosen == sources.end()) {
            chosen =
                side == Before ? sources.begin() : std::ranges::find(sources, shownGraphLabel, &CompareSource::label);
        }
        sides.at(side) = chosen->take();
        QComboBox* choices = m_choices.at(side);
        choices->clear();
        for (const CompareSource& source : sources) {
            choices->addItem(source.label);
        }
        choices->addItem(tr("Another file…"));
        choices->setCurrentIndex(static_cast<int>(chosen - sources.begin()));
    }
    m_comparing.start([sides = std::move(sides)] { return compareSides(sides); },
                      [this](CompareResult result) { showResult(std::move(result)); });
}

void ComparePanel::choose(Side side, int index) {
    invalidate();
    if (index + 1 < m_choices.at(side)->count()) {
        m_chosen.at(side) = m_choices.at(side)->itemText(index);
        return;
    }
    auto* dialog = new QFileDialog(this, tr("Compare with"), folderForQt(m_session.document.folder()),
                                   tr("Documents, recordings, dumps and traces (*.heddle *.hrec *.dot *.gv *.json "
                                      "*.sqlite *.nsys-rep *.gz);;All files (*)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, side](const QString& path) { compareWithFile(path, side); });
    dialog->open();
}

void ComparePanel::compareWithFile(const FilePath& path, Side side) {
    ++m_reading;
    inBackground(
        this, [path, like = m_session.document.sharedTopology()] { return readOtherFile(path, *like); },
        [this, side, name = displayName(path).section('/', -2)](std::variant<OtherFile, QString> outcome) {
            --m_reading;
            if (auto* file = std::get_if<OtherFile>(&outcome)) {
                m_chosen.at(side) = name + ": " + qt(file->counterpart);
                m_files.insert_or_assign(name, std::move(file->contents));
                m_tabs->setCurrentIndex(TimesPage);
                invalidate();
            } else {
                emit m_session.messages.problem(std::get<QString>(outcome));
            }
        });
}

void ComparePanel::showResult(CompareResult result) {
    m_launchTimes->setText(qt(result.times.summary));
    m_stepTimes->setText(result.step ? qt(stepSentence(*result.step)) : QString());
    m_stepTimes->setVisible(result.step.has_value());
    if (m_tabs->isHidden() && !result.times.rows.empty() && result.sides[After].observed() != nullptr) {
        m_tabs->setCurrentIndex(TimesPage);
    }
    m_tabs->setVisible(!result.times.rows.empty());
    m_times->setTable(std::move(result.times));
    m_sums->setTable(std::move(result.sums));
    m_summary->setText(qt(summarise(result.comparison)));
    m_method->setText(
        tr("Update method: %1")
            .arg(result.knowsUpdateMethod ? qt(methodName(result.comparison.plan.method)) : tr("unknown")));
    m_result = std::make_shared<const CompareResult>(std::move(result));
    m_view->setResult(m_result);
    showPage();
    listDetails();
    // The labels must have their new widths by the time that the panel stops being busy.
    m_summary->parentWidget()->layout()->activate();
}

void ComparePanel::showPage() {
    m_pages->setCurrentIndex(m_tabs->isHidden() ? int{StructurePage} : m_tabs->currentIndex());
}

/// The differences come first, so that their rows are their places in the comparison.
void ComparePanel::listDetails() {
    const auto& [pairs, differences, plan, unknown] = m_result->comparison;
    const QSignalBlocker quiet(m_details);
    m_details->clear();
    const auto add = [&](const QString& text, const QColor& colour) {
        auto* item = new QListWidgetItem(text, m_details);
        item->setForeground(colour);
        return item;
    };
    for (const Difference& each : differences | std::views::take(maxDetails)) {
        QString text = qt(fmt::format("{} {}{}{}", signOf(each.mark), each.title, each.fields.empty() ? "" : ": ",
                                      describe(each.fields)));
        // The text font would draw "0x1" with a multiplication sign.
        text.replace("0x", "0\u200cx");
        add(text.size() > longestDetail ? text.left(longestDetail) + "…" : text, markColour(each.mark))
            ->setToolTip(plainToolTip(text.left(longestTip)));
    }
    if (differences.size() > maxDetails) {
        add(tr("… and %1 more").arg(differences.size() - maxDetails), colours().dim);
    }
    if (m_result->comparison.sameShapeInAnotherOrder()) {
        add(qt(dependencyOrderExplanation), colours().text);
    }
    if (m_result->knowsUpdateMethod) {
        add(qt(meaningOf(plan.method)), colours().text);
        for (const Reason& reason : plan.reasons | std::views::take(maxDetails)) {
            add(qt(reason.message), colours().dim);
        }
    }
    if (!unknown.empty()) {
        add(tr("More may differ, because the files lack some details:"), colours().text);
    }
    for (const std::string& sentence : unknown) {
        add(qt(sentence), colours().dim);
    }
    if (differences.empty()) {
        add(m_session.document.isReadOnly() ? tr("Choose other sides: another graph, the baseline or a file.")
                                            : tr("Edit the graph, or choose other sides: a cloned graph, an executable "
                                                 "graph, the baseline or a file."),
            colours().dim);
    }
}

} // namespace heddle::ui
