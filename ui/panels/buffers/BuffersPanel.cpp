#include "ui/panels/buffers/BuffersPanel.h"

#include "engine/analysis/BufferChange.h"
#include "engine/analysis/Reference.h"
#include "engine/base/Error.h"
#include "engine/model/BufferData.h"
#include "engine/trace/Summary.h"
#include "ui/model/Background.h"
#include "ui/panels/buffers/BufferSaver.h"
#include "ui/panels/buffers/BufferView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/LazyPanel.h"
#include "ui/widgets/Lists.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/Text.h"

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

class BuffersPanel : public LazyPanel {
public:
    BuffersPanel(Session& session, Runner& runner) : m_session(session), m_saver(session, runner) {
        identify(this, "buffersPanel", tr("Buffers"));
        setUpList();
        columnLayout(this, {}, 0, {m_empty, m_contents});

        connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
            if (item) {
                const BufferName name(utf8(item->text(NameColumn)));
                choose(name);
                m_session.selection.select({.buffer = name});
            }
        });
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
    void setUpList() {
        m_list->setHeaderHidden(false);
        m_list->setHeaderLabels({tr("Buffer"), tr("Elements"), tr("Baseline")});
        // Rows that are measured before the style sheet applies keep their height without its padding.
        m_list->ensurePolished();
        m_list->setIconSize({14, 14});
        m_list->header()->setMinimumSectionSize(84);
    }

    QWidget* makeContents() {
        m_view->addVerdict(rowLayout(nullptr, {}, spacing::margin, {{m_verdict, 1}, m_worst}));
        return new Panes{{widgetWith(rowLayout(nullptr, {spacing::normal, 0, 0, 0}, 0, {m_list})), 230, 1, 1},
                         {m_view, 530, 4, 3}};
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
        setFocusProxy(isEmpty ? nullptr : m_list);
        if (isEmpty) {
            m_shown = {};
            m_view->display({});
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
            m_chosen = name;
            const QSignalBlocker quiet(m_list);
            m_list->setCurrentItem(m_list->topLevelItem(static_cast<int>(contents - run->buffers.data())));
            showBuffer(*contents);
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
        m_remark = baseline ? qt(spell(changeOf(contents, *baseline))) : QString();
        m_view->display(m_shown, m_remark);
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
                m_view->display(m_shown, m_remark);
            }
        });
    }

    void showVerdict() {
        const auto& check = m_shown.current->reference;
        const bool isChecked = check && m_shown.declared;
        m_verdict->setVisible(isChecked);
        m_worst->setVisible(isChecked && check->worstError > 0 && m_view->listsElement(check->worstIndex));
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
        m_view->showNotes(notes);
    }

    void chooseAndSave() {
        const BufferName buffer = m_chosen;
        if (const QString file = askBufferFile(this, m_session.document.folder(), qt(buffer) + "-result");
            !file.isEmpty()) {
            m_saver.save(buffer, file);
        }
    }

    Session& m_session;
    BufferName m_chosen;
    BufferPair m_shown;
    QString m_remark;
    BufferSaver m_saver;
    EmptyMessage* m_empty = new EmptyMessage;
    BufferView* m_view = new BufferView("buffer", [this] { chooseAndSave(); });
    QTreeWidget* m_list = makeColumnList("bufferList", tr("Buffers"), 3, 160);
    QLabel* m_verdict =
        identify(new ElidedLabel(TextStyle::Small), "bufferVerdict", tr("Comparison with the reference"));
    QPushButton* m_worst = makeButton(tr("Show the worst"), "bufferWorst", Role::Link,
                                      [this] { m_view->goToElement(m_shown.current->reference->worstIndex); });
    QWidget* m_contents = makeContents();
};

} // namespace

QWidget* makeBuffersPanel(Session& session, Runner& runner) {
    return new BuffersPanel(session, runner);
}

} // namespace heddle::ui
