#include "ui/panels/compare/ComparePanel.h"

#include "engine/base/Error.h"
#include "ui/model/Background.h"
#include "ui/panels/compare/CompareSources.h"
#include "ui/panels/compare/CompareView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFileInfo>
#include <QGridLayout>
#include <QListWidget>
#include <QStyledItemDelegate>

namespace heddle::ui {
namespace {

/// The pictures mark every difference; a longer list would only be slow.
constexpr std::size_t maxDetails = 500;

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

std::variant<Document, QString> readOtherDocument(const FilePath& path) {
    try {
        const FileContents contents = openFile(path);
        Document document = documentOf(contents);
        if (std::holds_alternative<Document>(contents)) {
            document.linked = Linker(absolutePath(path).parent_path()).link(document);
        }
        return document;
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
      m_view(new CompareView(session.selection)),
      m_summary(new ElidedLabel(TextStyle::Strong)),
      m_method(makeLabel({}, TextStyle::Strong)),
      m_details(new QListWidget) {
    identify(this, "comparePanel", tr("Compare"));
    identify(m_choices[Before], "compareOld", tr("The old graph"));
    identify(m_choices[After], "compareNew", tr("The new graph"));
    identify(m_summary, "compareSummary", tr("Count of differences"));
    identify(m_method, "compareMethod", tr("Update method"));
    identify(m_details, "compareDetails", tr("Differences, and the reasons for the update method"));
    layOut();
    m_summary->setText(tr("Comparing…"));
    for (const Side side : bothSides) {
        connect(m_choices.at(side), &QComboBox::activated, this, [this, side](int index) { choose(side, index); });
    }
    connect(m_details, &QListWidget::currentRowChanged, this, &ComparePanel::revealRow);
    connect(&session.document, &DocumentState::changed, this, &LazyPanel::invalidate);
    connect(&session.trace, &TraceState::runChanged, this, &LazyPanel::invalidate);
    connect(&runner.executables(), &ExecutableList::changed, this, &LazyPanel::invalidate);
    connect(&theme(), &Theme::changed, this, &ComparePanel::listResult);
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
    auto* choices = new QHBoxLayout;
    for (const Side side : bothSides) {
        fillBox(choices, {makeHeading(side == Before ? tr("Old") : tr("New")), {m_choices.at(side), 1}});
        m_choices.at(side)->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    }
    auto* verdict = rowLayout(nullptr, {spacing::normal, 0, 0, 0}, defaultGap, {{m_summary, 1}, m_method});
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(spacing::margin, spacing::normal, spacing::margin, spacing::normal);
    grid->setSpacing(spacing::normal);
    grid->addLayout(choices, 0, 0);
    grid->addLayout(verdict, 0, 1);
    grid->addWidget(m_view, 1, 0);
    grid->addWidget(m_details, 1, 1);
    grid->setColumnStretch(0, 72);
    grid->setColumnStretch(1, 28);
}

void ComparePanel::refresh() {
    const auto sources = compareSources(m_session, m_runner, m_files);
    std::array<Document, 2> documents;
    for (const Side side : bothSides) {
        auto chosen = std::ranges::find(sources, m_chosen.at(side), &CompareSource::label);
        if (chosen == sources.end()) {
            chosen =
                side == Before ? sources.begin() : std::ranges::find(sources, shownGraphLabel, &CompareSource::label);
        }
        documents.at(side) = chosen->take();
        QComboBox* choices = m_choices.at(side);
        choices->clear();
        for (const CompareSource& source : sources) {
            choices->addItem(source.label);
        }
        choices->addItem(tr("Another file…"));
        choices->setCurrentIndex(static_cast<int>(chosen - sources.begin()));
    }
    m_waiting = std::move(documents);
    startComparing();
}

void ComparePanel::choose(Side side, int index) {
    invalidate();
    if (index + 1 < m_choices.at(side)->count()) {
        m_chosen.at(side) = m_choices.at(side)->itemText(index);
        return;
    }
    auto* dialog = new QFileDialog(this, tr("Compare with"), folderForQt(m_session.document.folder()),
                                   tr("Documents and recordings (*.heddle *.hrec);;All files (*)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, side](const QString& path) { compareWithFile(path, side); });
    dialog->open();
}

void ComparePanel::compareWithFile(const FilePath& path, Side side) {
    ++m_reading;
    inBackground(
        this, [path] { return readOtherDocument(path); },
        [this, side, name = displayName(path).section('/', -2)](std::variant<Document, QString> outcome) {
            --m_reading;
            if (auto* document = std::get_if<Document>(&outcome)) {
                m_chosen.at(side) = name + ": " + qt(document->graphs.front().name);
                m_files[name] = std::move(*document);
                invalidate();
            } else {
                emit m_session.messages.problem(std::get<QString>(outcome));
            }
        });
}

void ComparePanel::startComparing() {
    if (m_comparing || !m_waiting) {
        return;
    }
    m_comparing = true;
    inBackground(
        this, [documents = *std::exchange(m_waiting, std::nullopt)] { return compareDocuments(documents); },
        [this](CompareResult result) {
            m_comparing = false;
            m_result = std::make_shared<const CompareResult>(std::move(result));
            m_view->setResult(m_result);
            listResult();
            startComparing();
        });
}

/// The differences come first, so that their rows are their places in the comparison.
void ComparePanel::listResult() {
    const auto& differences = m_result->comparison.differences;
    const Plan& plan = m_result->plan;
    m_summary->setText(qt(summarise(m_result->comparison)));
    m_method->setText(tr("Update method: %1").arg(qt(methodName(plan.method))));
    const QSignalBlocker quiet(m_details);
    m_details->clear();
    const auto add = [&](const QString& text, const QColor& colour) {
        (new QListWidgetItem(text, m_details))->setForeground(colour);
    };
    for (const Difference& each : std::span(differences).first(std::min(differences.size(), maxDetails))) {
        add(qt(fmt::format("{} {}{}{}", signOf(each.mark), each.title, each.fields.empty() ? "" : ": ",
                           describe(each.fields))),
            markColour(each.mark));
    }
    if (differences.size() > maxDetails) {
        add(tr("… and %1 more").arg(differences.size() - maxDetails), colours().dim);
    }
    if (m_result->comparison.sameShapeInAnotherOrder()) {
        add(qt(dependencyOrderExplanation), colours().text);
    }
    add(qt(meaningOf(plan.method)), colours().text);
    for (const Reason& reason : std::span(plan.reasons).first(std::min(plan.reasons.size(), maxDetails))) {
        add(qt(reason.message), colours().dim);
    }
    if (differences.empty()) {
        add(tr("Edit the graph, or choose other sides: a cloned graph, an executable graph, the baseline or a file."),
            colours().dim);
    }
}

void ComparePanel::revealRow(int row) {
    const auto& differences = m_result->comparison.differences;
    if (row < 0 || std::cmp_greater_equal(row, std::min(differences.size(), maxDetails))) {
        return;
    }
    Selection selection;
    for (const NodeName& name : differences[row].nodes) {
        m_view->centreOn(name);
        if (const Node* node = m_session.document.graph().find(name)) {
            selection.nodes.insert(node->id);
        }
    }
    m_session.selection.reveal(std::move(selection));
}

} // namespace heddle::ui
