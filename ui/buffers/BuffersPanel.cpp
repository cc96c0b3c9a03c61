#include "ui/buffers/BuffersPanel.h"

#include "engine/analysis/BufferChange.h"
#include "ui/buffers/BufferPlot.h"
#include "ui/theme/Text.h"
#include "ui/theme/Widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QScrollBar>
#include <QTableView>
#include <QTreeWidget>

namespace heddle::ui {
namespace {

enum ListColumn : std::uint8_t { NameColumn, SizeColumn, ChangeColumn };

QString statisticsText(const BufferContents& contents) {
    QStringList parts;
    if (contents.notFinite < contents.count) {
        parts << qt(fmt::format("min {:.7g}", contents.range.lowest))
              << qt(fmt::format("max {:.7g}", contents.range.highest)) << qt(fmt::format("mean {:.7g}", contents.mean));
    }
    if (contents.notFinite != 0) {
        parts << QString("%1 not finite").arg(contents.notFinite);
    }
    return parts.join("  ·  ");
}

} // namespace

BuffersPanel::BuffersPanel(Session& session, QWidget* parent)
    : QStackedWidget(parent),
      m_session(session),
      m_empty(new EmptyMessage),
      m_list(new QTreeWidget),
      m_statistics(new ElidedLabel(TextStyle::Small)),
      m_note(new ElidedLabel(TextStyle::Small, Role::Dim)),
      m_nextChange(makeButton(tr("Next change"), "bufferNextChange", Role::Link)),
      m_plot(new BufferPlot),
      m_table(new QTableView) {
    identify(this, "buffersPanel", tr("Buffers"));
    identify(m_statistics, "bufferStatistics", tr("Minimum, maximum and mean"));
    identify(m_note, "bufferNote", tr("Note on the buffer"));
    setUpViews();
    addWidget(m_empty);
    addWidget(makeContents());

    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item) {
            const BufferName name(utf8(item->text(NameColumn)));
            choose(name);
            m_session.select({.buffer = name});
        }
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        m_plot->mark(index.isValid() ? std::optional<std::uint64_t>(index.row()) : std::nullopt);
    });
    connect(m_plot, &BufferPlot::picked, this, [this](std::uint64_t element) {
        goToRow(static_cast<int>(std::min<std::uint64_t>(element, m_model.rowCount() - 1)));
    });
    connect(m_nextChange, &QPushButton::clicked, this,
            [this] { goToRow(m_model.nextChanged(m_table->currentIndex().row()).value_or(0)); });
    connect(&session, &Session::selectionChanged, this, [this] {
        if (const auto& name = m_session.selection().buffer; name && name != m_chosen) {
            choose(*name);
        }
    });
    connect(&session, &Session::runChanged, this, &BuffersPanel::listBuffers);
    connect(&theme(), &Theme::changed, this, &BuffersPanel::listBuffers);
    listBuffers();
}

void BuffersPanel::setUpViews() {
    identify(m_list, "bufferList", tr("Buffers"));
    m_list->setHeaderLabels({tr("Buffer"), tr("Elements"), tr("Baseline")});
    // Rows that are measured before the style sheet applies keep their height without its padding.
    m_list->ensurePolished();
    m_list->setRootIsDecorated(false);
    m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_list->header()->setMinimumSectionSize(84);
    m_list->header()->setMaximumSectionSize(160);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    identify(m_table, "bufferTable", tr("Elements of the buffer"));
    m_table->setModel(&m_model);
    m_table->setFont(fontOf(TextStyle::Mono));
    m_table->setShowGrid(false);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->setIconSize({12, 12});
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(22);
    m_table->horizontalHeader()->setFont(fontOf(TextStyle::Small));
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setSectionResizeMode(BufferTable::Index, QHeaderView::Fixed);
    m_table->setColumnWidth(BufferTable::Index, 68);
}

QWidget* BuffersPanel::makeContents() {
    auto* heading = new QHBoxLayout;
    heading->setSpacing(spacing::margin);
    heading->addWidget(m_statistics);
    heading->addStretch();
    heading->addWidget(m_nextChange);
    auto* middle = new QVBoxLayout;
    middle->setContentsMargins(spacing::margin, spacing::normal, spacing::margin, spacing::normal);
    middle->setSpacing(spacing::normal);
    middle->addLayout(heading);
    middle->addWidget(m_plot, 1);
    middle->addWidget(m_note);

    auto* contents = new QWidget;
    auto* layout = new QHBoxLayout(contents);
    layout->setContentsMargins(spacing::normal, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(m_list, 26);
    layout->addWidget(makeDivider(Qt::Vertical));
    layout->addLayout(middle, 46);
    layout->addWidget(makeDivider(Qt::Vertical));
    layout->addWidget(m_table, 28);
    return contents;
}

const Run* BuffersPanel::comparedRun() const {
    return m_session.baseline() == m_session.run() ? nullptr : m_session.baseline().get();
}

void BuffersPanel::listBuffers() {
    const RunPointer& run = m_session.run();
    const QSignalBlocker quiet(m_list);
    m_list->clear();
    if (!run || run->buffers.empty()) {
        m_model.show({});
        m_empty->setMessage(run ? tr("This run has no buffers to show") : tr("No results yet"),
                            run ? tr("Add a buffer and run again. Graph memory is gone once its free node has run.")
                                : tr("Press Run to see what each buffer holds after one launch."));
        setCurrentIndex(0);
        return;
    }
    // Results tend to be declared after their inputs.
    const BufferContents* telling = &run->buffers.back();
    for (const BufferContents& contents : run->buffers) {
        auto* item = new QTreeWidgetItem(
            m_list, {qt(contents.name), qt(fmt::format("{} × {}", spell(contents.type), contents.count))});
        item->setFont(NameColumn, fontOf(TextStyle::Mono));
        item->setForeground(SizeColumn, colours().dim);
        if (const Run* baseline = comparedRun()) {
            const BufferChange change = changeOf(contents, *baseline);
            item->setText(ChangeColumn, QStringList{tr("same"), tr("changed"), tr("new")}.at(static_cast<int>(change)));
            item->setToolTip(ChangeColumn, qt(spell(change)));
            item->setForeground(ChangeColumn, change == BufferChange::Same ? colours().dim : colours().accent);
            telling = change == BufferChange::Changed ? &contents : telling;
        }
    }
    m_list->setColumnHidden(ChangeColumn, !comparedRun());
    setCurrentIndex(1);
    choose(run->find(m_chosen) ? m_chosen : telling->name);
}

void BuffersPanel::choose(const BufferName& name) {
    const RunPointer& run = m_session.run();
    if (const BufferContents* contents = run ? run->find(name) : nullptr) {
        const int scroll = name == m_chosen ? m_table->verticalScrollBar()->value() : 0;
        m_chosen = name;
        const QSignalBlocker quiet(m_list);
        m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(contents - run->buffers.data())));
        showBuffer(*contents);
        m_table->verticalScrollBar()->setValue(scroll);
    }
}

void BuffersPanel::showBuffer(const BufferContents& contents) {
    const Run* baseline = comparedRun();
    BufferPair buffers{{m_session.run(), &contents}};
    if (const BufferContents* before = baseline ? baseline->find(contents.name) : nullptr) {
        buffers.baseline = {m_session.baseline(), before};
    }
    m_model.show(buffers);
    m_plot->plot(buffers);
    m_nextChange->setVisible(m_model.nextChanged(-1).has_value());
    const QString verdict = baseline ? "  ·  " + qt(spell(changeOf(contents, *baseline))) : QString();
    m_statistics->setText(statisticsText(contents) + verdict);

    QStringList notes;
    if (m_session.runIsStale()) {
        notes << tr("Edited since this run.");
    }
    if (heldElements(contents) < contents.count) {
        notes << tr("The table holds the first %1 elements; all else covers the whole buffer.")
                     .arg(heldElements(contents));
    }
    m_note->setText(notes.join(' '));
    m_note->setVisible(!notes.isEmpty());
}

void BuffersPanel::goToRow(int row) {
    const QModelIndex index = m_model.index(row, BufferTable::Value);
    m_table->setCurrentIndex(index);
    m_table->scrollTo(index, QAbstractItemView::PositionAtCenter);
}

} // namespace heddle::ui
