#include "ui/panels/buffers/BuffersPanel.h"

#include "engine/analysis/BufferChange.h"
#include "engine/analysis/Reference.h"
#include "engine/base/Error.h"
#include "engine/model/BufferData.h"
#include "engine/trace/Summary.h"
#include "ui/model/Background.h"
#include "ui/panels/buffers/BufferImage.h"
#include "ui/panels/buffers/BufferPlot.h"
#include "ui/panels/buffers/BufferSaver.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/LazyPanel.h"
#include "ui/widgets/Lists.h"
#include "ui/widgets/Text.h"

#include <QFileDialog>
#include <QScrollBar>
#include <QTableView>

namespace heddle::ui {
namespace {

enum ListColumn : std::uint8_t { NameColumn, SizeColumn, ChangeColumn };

/// A larger reference is read on another thread.
constexpr std::uint64_t maxLoadedAtOnce = 1U << 20U;

/// Null if the file does not suit the buffer, as when a recording holds it by its hash alone.
std::shared_ptr<const BufferContents> referenceContents(const LinkedFile& file, const Buffer& buffer) {
    try {
        return std::make_shared<BufferContents>(summarise(buffer, elementsIn(*file.contents, buffer)));
    } catch (const Error&) {
        return nullptr;
    }
}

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

class BuffersPanel : public LazyPanel {
public:
    BuffersPanel(Session& session, Runner& runner) : m_session(session), m_saver(session, runner) {
        identify(this, "buffersPanel", tr("Buffers"));
        setUpViews();
        columnLayout(this, {}, 0, {m_empty, m_contents});

        connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
            if (item) {
                const BufferName name(utf8(item->text(NameColumn)));
                choose(name);
                m_session.selection.select({.buffer = name});
            }
        });
        connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this](const QModelIndex& index) {
                    const auto element = index.isValid() ? std::optional<std::uint64_t>(index.row()) : std::nullopt;
                    m_plot->mark(element);
                    m_image->mark(element);
                });
        connect(m_plot, &BufferPlot::picked, this, &BuffersPanel::goToElement);
        connect(m_image, &BufferImage::picked, this, &BuffersPanel::goToElement);
        connect(&m_saver, &BufferSaver::progressed, this, &BuffersPanel::showNotes);
        connect(&session.selection, &SelectionState::changed, this, [this] {
            if (const auto& name = m_session.selection.get().buffer; name && name != m_chosen) {
                if (isOutdated()) {
                    m_chosen = *name;
                } else {
                    choose(*name);
                }
            }
        });
        connect(&session.trace, &TraceState::runChanged, this, &LazyPanel::invalidate);
        connect(&theme(), &Theme::changed, this, &LazyPanel::invalidate);
    }

private:
    void setUpViews() {
        m_list->setHeaderHidden(false);
        m_list->setHeaderLabels({tr("Buffer"), tr("Elements"), tr("Baseline")});
        // Rows that are measured before the style sheet applies keep their height without its padding.
        m_list->ensurePolished();
        m_list->setIconSize({14, 14});
        m_list->header()->setMinimumSectionSize(84);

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
    }

    QWidget* makeContents() {
        auto* save = makeButton(
            tr("Save…"), "bufferSave", Role::Link, [this] { chooseAndSave(); },
            tr("Save the whole buffer as a .npy or raw file"));
        auto* heading = rowLayout(nullptr, {}, spacing::margin, {m_statistics, Spring{}, m_nextChange, m_switch, save});
        auto* verdict = rowLayout(nullptr, {}, spacing::margin, {{m_verdict, 1}, m_worst});
        auto* middle = columnLayout(nullptr, {spacing::margin, spacing::normal, spacing::margin, spacing::normal},
                                    spacing::normal, {heading, verdict, {m_plot, 1}, {m_image, 1}, m_note});

        return widgetWith(rowLayout(
            nullptr, {spacing::normal, 0, 0, 0}, 0,
            {{m_list, 26}, makeDivider(Qt::Vertical), {middle, 46}, makeDivider(Qt::Vertical), {m_table, 28}}));
    }

    const Run* comparedRun() const {
        return m_session.trace.baseline() == m_session.trace.run() ? nullptr : m_session.trace.baseline().get();
    }

    void refresh() override {
        const RunPointer& run = m_session.trace.run();
        const QSignalBlocker quiet(m_list);
        m_list->clear();
        const bool isEmpty = !run || run->buffers.empty();
        m_empty->setVisible(isEmpty);
        m_contents->setVisible(!isEmpty);
        if (isEmpty) {
            m_shown = {};
            showViews();
            m_empty->setMessage(run ? tr("This run has no buffers to show") : tr("No results yet"),
                                run ? tr("Add a buffer and run again. Graph memory is gone once its free node has run.")
                                    : tr("Press Run to see what each buffer holds after one launch."));
            return;
        }
        // Results tend to be declared after their inputs.
        const BufferContents* telling = &run->buffers.back();
        const BufferContents* checked = nullptr;
        for (const BufferContents& contents : run->buffers) {
            auto* item = new QTreeWidgetItem(
                m_list, {qt(contents.name), qt(fmt::format("{} × {}", spell(contents.type), contents.count))});
            item->setFont(NameColumn, fontOf(TextStyle::Mono));
            item->setForeground(SizeColumn, colours().dim);
            if (contents.reference) {
                const bool agrees = contents.reference->mismatches == 0;
                item->setIcon(SizeColumn, agrees ? themedIcon("tick", &Colours::good) : severityIcon(Severity::Error));
                item->setToolTip(SizeColumn,
                                 agrees ? tr("Agrees with its reference") : tr("Differs from its reference"));
                checked = checked == nullptr || !agrees ? &contents : checked;
            }
            if (const Run* baseline = comparedRun()) {
                const BufferChange change = changeOf(contents, *baseline);
                item->setText(ChangeColumn,
                              QStringList{tr("same"), tr("changed"), tr("new")}.at(static_cast<int>(change)));
                item->setToolTip(ChangeColumn, qt(spell(change)));
                item->setForeground(ChangeColumn, change == BufferChange::Same ? colours().dim : colours().accent);
                telling = change == BufferChange::Changed ? &contents : telling;
            }
        }
        m_list->setColumnHidden(ChangeColumn, !comparedRun());
        choose(run->find(m_chosen) ? m_chosen : (checked != nullptr ? checked : telling)->name);
    }

    void choose(const BufferName& name) {
        const RunPointer& run = m_session.trace.run();
        if (const BufferContents* contents = run ? run->find(name) : nullptr) {
            const int scroll = name == m_chosen ? m_table->verticalScrollBar()->value() : 0;
            m_chosen = name;
            const QSignalBlocker quiet(m_list);
            m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(contents - run->buffers.data())));
            showBuffer(*contents);
            m_table->verticalScrollBar()->setValue(scroll);
        }
    }

    void showBuffer(const BufferContents& contents) {
        const Run* baseline = comparedRun();
        const RunPointer& run = m_session.trace.run();
        m_shown = {.current = {run, &contents}};
        if (const BufferContents* before = baseline ? baseline->find(contents.name) : nullptr) {
            m_shown.baseline = {m_session.trace.baseline(), before};
        }
        if (const Buffer* declared = run->document.find(contents.name);
            declared != nullptr && declared->type == contents.type && declared->count == contents.count) {
            m_shown.declared = {run, declared};
            loadReference();
        }
        const QString verdict = baseline ? "  ·  " + qt(spell(changeOf(contents, *baseline))) : QString();
        m_statistics->setText(statisticsText(contents) + verdict);
        showViews();
        showVerdict();
        showNotes();
    }

    void loadReference() {
        const LinkedFile* file = m_session.document.get().linked.find(m_shown.declared->reference);
        if (file == nullptr || std::ranges::count(m_session.trace.run()->started.files, *file) == 0) {
            return;
        }
        const auto load = [file = *file, buffer = m_shown.declared] { return referenceContents(file, *buffer); };
        if (m_shown.declared->count <= maxLoadedAtOnce) {
            m_shown.reference = load();
            return;
        }
        inBackground(this, load, [this, wanted = m_shown.current](std::shared_ptr<const BufferContents> reference) {
            if (wanted == m_shown.current) {
                m_shown.reference = std::move(reference);
                const int scroll = m_table->verticalScrollBar()->value();
                showViews();
                m_table->verticalScrollBar()->setValue(scroll);
            }
        });
    }

    void showViews() {
        const bool isImage = BufferImage::canShow(m_shown) && !m_prefersPlot;
        m_model.show(m_shown);
        m_table->setColumnWidth(BufferTable::Index, m_shown.columns() == 0 ? 68 : 92);
        m_plot->plot(isImage ? BufferPair() : m_shown);
        m_image->draw(isImage ? m_shown : BufferPair());
        m_plot->setVisible(!isImage);
        m_image->setVisible(isImage);
        m_switch->setText(isImage ? tr("Plot") : tr("Image"));
        m_switch->setVisible(BufferImage::canShow(m_shown));
        m_nextChange->setVisible(m_shown.baseline && m_model.nextChanged(-1).has_value());
    }

    void showVerdict() {
        const auto& check = m_shown.current->reference;
        const bool isChecked = check && m_shown.declared;
        m_verdict->setVisible(isChecked);
        m_worst->setVisible(isChecked && check->worstError > 0 && std::cmp_less(check->worstIndex, m_model.rowCount()));
        if (isChecked) {
            m_verdict->setText(qt(m_chosen.text + ' ' + describe(*check, *m_shown.declared)));
            setRole(m_verdict, check->mismatches == 0 ? Role::Good : Role::Fault);
        }
    }

    void showNotes(const QString& news = {}) {
        QStringList notes{news};
        if (m_session.trace.runIsStale()) {
            notes << tr("Edited since this run.");
        }
        if (m_shown.current && std::cmp_less(m_model.rowCount(), m_shown.current->count)) {
            notes << tr("The table holds the first %1 elements; all else covers the whole buffer.")
                         .arg(m_model.rowCount());
        }
        if (m_shown.columns() != 0 && m_shown.current->count > BufferContents::maxImageElements) {
            notes << tr("An image takes %1 at most.").arg(BufferContents::maxImageElements);
        }
        showOrHideText(m_note, notes.join(' ').trimmed());
    }

    void chooseAndSave() {
        const BufferName buffer = m_chosen;
        const QStringList filters{tr("NumPy array (*.npy)"), tr("Raw elements (*)")};
        QFileDialog dialog(this, tr("Save the buffer"), folderForQt(m_session.document.folder()), filters.join(";;"));
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix("npy");
        dialog.selectFile(qt(buffer).replace('/', '_') + "-result");
        connect(&dialog, &QFileDialog::filterSelected, &dialog,
                [&](const QString& filter) { dialog.setDefaultSuffix(filter == filters.front() ? "npy" : "bin"); });
        if (dialog.exec() == QDialog::Accepted) {
            m_saver.save(buffer, dialog.selectedFiles().value(0));
        }
    }

    void goToElement(std::uint64_t element) {
        const auto row = static_cast<int>(std::min<std::uint64_t>(element, m_model.rowCount() - 1));
        const QModelIndex index = m_model.index(row, BufferTable::Value);
        m_table->setCurrentIndex(index);
        m_table->scrollTo(index, QAbstractItemView::PositionAtCenter);
    }

    Session& m_session;
    BufferName m_chosen;
    BufferPair m_shown;
    bool m_prefersPlot = false;
    BufferSaver m_saver;
    BufferTable m_model;
    EmptyMessage* m_empty = new EmptyMessage;
    BufferPlot* m_plot = new BufferPlot;
    BufferImage* m_image = new BufferImage;
    QTreeWidget* m_list = makeColumnList("bufferList", tr("Buffers"), 3, 160);
    QTableView* m_table = identify(new QTableView, "bufferTable", tr("Elements of the buffer"));
    QLabel* m_statistics =
        identify(new ElidedLabel(TextStyle::Small), "bufferStatistics", tr("Minimum, maximum and mean"));
    QLabel* m_note = identify(new ElidedLabel(TextStyle::Small, Role::Dim), "bufferNote", tr("Note on the buffer"));
    QLabel* m_verdict =
        identify(new ElidedLabel(TextStyle::Small), "bufferVerdict", tr("Comparison with the reference"));
    QPushButton* m_nextChange = makeButton(tr("Next change"), "bufferNextChange", Role::Link, [this] {
        goToElement(m_model.nextChanged(m_table->currentIndex().row()).value_or(0));
    });
    QPushButton* m_worst = makeButton(tr("Show the worst"), "bufferWorst", Role::Link,
                                      [this] { goToElement(m_shown.current->reference->worstIndex); });
    QPushButton* m_switch = makeButton(tr("Image or plot"), "bufferView", Role::Link, [this] {
        m_prefersPlot = !m_prefersPlot;
        showViews();
    });
    QWidget* m_contents = makeContents();
};

} // namespace

QWidget* makeBuffersPanel(Session& session, Runner& runner) {
    return new BuffersPanel(session, runner);
}

} // namespace heddle::ui
