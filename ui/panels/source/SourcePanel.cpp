#include "ui/panels/source/SourcePanel.h"

#include "ui/panels/source/BuildForm.h"
#include "ui/panels/source/ConsentBar.h"
#include "ui/panels/source/FileList.h"
#include "ui/panels/source/FindBar.h"
#include "ui/panels/source/KernelLibrary.h"
#include "ui/panels/source/LinkedFileView.h"
#include "ui/panels/source/OwnCodeEditor.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/LongNames.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>
#include <QStackedWidget>

#include <algorithm>

namespace heddle::ui {
namespace {

constexpr int lineRole = Qt::UserRole;
constexpr int functionRole = Qt::UserRole + 1;
constexpr int fileRole = Qt::UserRole + 2;

QString kernelCaption(const FunctionName& name, const QString& shown, const SourceFacts* facts) {
    const KernelFacts* kernel = facts != nullptr ? facts->find(name) : nullptr;
    QStringList parts{shown};
    if (kernel != nullptr && !kernel->file.empty()) {
        parts << qt(kernel->file).section('/', -1);
    }
    if (kernel != nullptr && kernel->triggers) {
        parts << QObject::tr("triggers");
    }
    if (kernel != nullptr && kernel->waits) {
        parts << QObject::tr("waits");
    }
    return parts.join("  ·  ");
}

class SourcePanel : public QWidget {
public:
    SourcePanel(Session& session, Compiler& compiler) : m_session(session), m_compiler(compiler) {
        identify(this, "sourcePanel", tr("Source"));
        m_editor->setPlaceholderText(
            tr("Write a __global__ function here, link your own .cu file, or take one from the library."));
        identify(m_hostEditor, "hostCodeEditor", tr("Host code"));
        m_hostEditor->setPlaceholderText(
            tr("Write a function such as void f(cudaStream_t stream, float* x, int n) here, or take one from the "
               "library. A call node captures its work as a child graph."));
        setFocusProxy(m_editor);
        rowLayout(
            this, {}, 0,
            {new Panes{{makePages(), 460, 3, 5}, {new Panes{{m_files, 180, 2}, {makeSidebar(), 250, 3}}, 270, 1, 2}}});

        connect(&session.document, &DocumentState::changed, this, &SourcePanel::showState);
        connect(&session.selection, &SelectionState::changed, this, &SourcePanel::showSelectedKernel);
        connect(&session.document, &DocumentState::opened, this, [this] {
            const Document& document = m_session.document.get();
            const bool startsLinked = !document.build.files.empty() && declaredKernels(*document.source).empty();
            showLine(startsLinked ? shortestPath(document.build.files.front()) : "", 1);
        });
        connect(&session.messages, &Messages::sourceLineRequested, this, &SourcePanel::showLine);
        connect(&compiler, &Compiler::stateChanged, this, &SourcePanel::showState);
        showState();
    }

private:
    QWidget* makePages() {
        auto* settings = makeBuildForm(m_session.document);
        m_pages->addWidget(m_editor);
        m_pages->addWidget(m_hostEditor);
        m_pages->addWidget(m_linked);
        m_pages->addWidget(settings);
        connect(m_pages, &QStackedWidget::currentChanged, this, [this] { setFocusProxy(m_pages->currentWidget()); });
        connect(m_files, &FileList::settingsChosen, this, [this, settings] {
            m_pages->setCurrentWidget(settings);
            m_find->refresh();
        });
        connect(m_files, &FileList::fileChosen, this, [this](const std::string& path) {
            const bool isHost = path == hostCodeName;
            m_pages->setCurrentIndex(path.empty() ? 0 : isHost ? 1 : 2);
            m_linked->showFile(isHost ? "" : path);
            m_find->refresh();
        });
        return widgetWith(columnLayout(nullptr, {}, 0, {makeConsentBar(m_session.document), {m_pages, 1}, m_find}));
    }

    SourceEditor* currentEditor() const {
        return m_pages->currentWidget() == m_linked ? m_linked->editor()
                                                    : qobject_cast<SourceEditor*>(m_pages->currentWidget());
    }

    QWidget* makeSidebar() {
        auto* library = makeButton(tr("Library"), "kernelLibrary", Role::Plain, {},
                                   tr("Add a ready kernel to the source, or a library call to the host code"));
        setTextWidth(library, 90);
        auto* menu = new QMenu(library);
        for (const Kind kind : {Kind::Kernel, Kind::Call}) {
            menu->addSeparator();
            for (const LibraryKernel& entry : kernelLibrary(kind)) {
                menu->addAction(qt(entry.name) + '\t' + qt(entry.summary), this, [this, &entry] { addKernel(entry); });
            }
        }
        library->setMenu(menu);

        const auto open = [this](const QListWidgetItem* item) {
            if (item->data(functionRole).isValid()) {
                showKernel(FunctionName(utf8(item->data(functionRole).toString())));
            } else if (item->data(lineRole).toInt() > 0) {
                showLine(utf8(item->data(fileRole).toString()), item->data(lineRole).toInt());
            }
            setFocus();
        };
        connect(m_outline, &QListWidget::itemClicked, this, open);
        connect(m_outline, &QListWidget::itemActivated, this, open);

        auto* head = rowLayout(nullptr, {spacing::normal, 0, 0, 0}, defaultGap, {{m_state, 1}, library});
        return widgetWith(columnLayout(nullptr, {spacing::normal, spacing::normal, spacing::normal, 0}, defaultGap,
                                       {head, m_outline}));
    }

    void addKernel(const LibraryKernel& entry) {
        FunctionName name;
        m_session.document.editOwnCode(
            (entry.kind == Kind::Call ? tr("Add the host function %1") : tr("Add the kernel %1")).arg(qt(entry.name)),
            [&](Document& document, Graph& /*graph*/) { name = addLibrarySource(entry, document); });
        showKernel(name);
    }

    void showState() {
        const SourceFacts* facts = m_session.document.get().currentFacts();
        const auto show = [this](const QString& text, Role role) {
            m_state->setText(text);
            setRole(m_state, role);
        };
        if (!m_session.document.get().hasCode()) {
            show(tr("No kernels yet"), Role::Dim);
        } else if (facts == nullptr) {
            show(m_compiler.unavailableReason().isEmpty() ? tr("Compiling…") : tr("Not compiled"), Role::Dim);
        } else if (facts->compiled() && !facts->kernels.empty() &&
                   std::ranges::all_of(facts->kernels, &KernelFacts::isCall)) {
            show(tr("Run builds the host code"), Role::Dim);
        } else if (facts->compiled()) {
            show(tr("Compiled · %1")
                     .arg(qt(counted(std::ranges::count(facts->kernels, false, &KernelFacts::isCall), "kernel"))),
                 Role::Good);
        } else {
            show(qt(counted(std::ranges::count(facts->diagnostics, Severity::Error, &Diagnostic::severity), "error")),
                 Role::Fault);
        }
        showOutline();
    }

    void showOutline() {
        struct Entry {
            QIcon icon;
            QString text;
            int role = lineRole;
            QVariant target;
            QString file;
        };
        std::vector<Entry> entries;
        if (!m_compiler.unavailableReason().isEmpty()) {
            entries.push_back({severityIcon(Severity::Note), m_compiler.unavailableReason()});
        }
        const SourceFacts* marked = m_editor->markedFacts();
        for (const Diagnostic& diagnostic : marked != nullptr ? marked->diagnostics : std::vector<Diagnostic>()) {
            const QString file = qt(diagnostic.file);
            const QString place = diagnostic.line == 0 ? QString()
                                  : file.isEmpty()
                                      ? tr("Line %1: ").arg(diagnostic.line)
                                      : QString("%1:%2: ").arg(file.section('/', -1), QString::number(diagnostic.line));
            entries.push_back(
                {severityIcon(diagnostic.severity), place + qt(diagnostic.message), lineRole, diagnostic.line, file});
        }
        const SourceFacts* facts = m_session.document.usableFacts();
        QStringList kernels;
        for (const DeclaredKernel& kernel : declaredKernels(*m_session.document.get().source)) {
            kernels << qt(kernel.name);
        }
        for (const KernelFacts& kernel :
             facts != nullptr ? std::span(facts->kernels) : std::span<const KernelFacts>()) {
            if (!kernel.file.empty() && m_session.document.get().linked.find(kernel.file) != nullptr) {
                kernels << qt(kernel.name);
            }
        }
        for (qsizetype index = 0; const QString& shown : tellApart(kernels)) {
            const QString& name = kernels[index++];
            entries.push_back(
                {kindIcon(Kind::Kernel), kernelCaption(FunctionName(utf8(name)), shown, facts), functionRole, name});
        }
        for (const DeclaredKernel& call : declaredKernels(m_session.document.get().build.hostCode(), Kind::Call)) {
            entries.push_back(
                {kindIcon(Kind::Call), qt(call.name) + "  ·  " + hostCodeName, functionRole, qt(call.name)});
        }
        int row = 0;
        const auto isShown = [&](const Entry& entry) { return m_outline->item(row++)->text() == entry.text; };
        if (std::ssize(entries) == m_outline->count() && std::ranges::all_of(entries, isShown)) {
            return;
        }
        m_outline->clear();
        for (const Entry& entry : entries) {
            auto* item = new QListWidgetItem(entry.icon, entry.text, m_outline);
            item->setData(entry.role, entry.target);
            item->setData(fileRole, entry.file);
            item->setToolTip(
                plainToolTip(entry.role == functionRole ? entry.target.toString() + '\n' + entry.text : entry.text));
        }
    }

    void showSelectedKernel() {
        const auto& selected = m_session.selection.get().nodes;
        const Node* node = selected.size() == 1 ? m_session.document.topology().find(*selected.begin()) : nullptr;
        if (const Kernel* invocation = node != nullptr ? invocationOf(node->operation) : nullptr) {
            showKernel(invocation->function);
        }
    }

    /// The empty file is the document's own source.
    void showLine(const std::string& file, int line) {
        m_files->choose(file);
        if (SourceEditor* editor = currentEditor()) {
            editor->showLine(line);
        }
    }

    void showKernel(const FunctionName& name) {
        const std::vector<DeclaredKernel> declared = declaredKernels(*m_session.document.get().source);
        const std::vector<DeclaredKernel> calls =
            declaredKernels(m_session.document.get().build.hostCode(), Kind::Call);
        const SourceFacts* facts = m_session.document.usableFacts();
        const KernelFacts* compiled = facts != nullptr ? facts->find(name) : nullptr;
        if (const auto found = std::ranges::find(declared, name, &DeclaredKernel::name); found != declared.end()) {
            showLine({}, found->line);
        } else if (const auto call = std::ranges::find(calls, name, &DeclaredKernel::name); call != calls.end()) {
            showLine(hostCodeName, call->line);
        } else if (compiled != nullptr && (compiled->line > 0 || !compiled->file.empty())) {
            showLine(compiled->file, compiled->line);
        }
        for (int row = 0; row < m_outline->count(); ++row) {
            if (m_outline->item(row)->data(functionRole) == qt(name)) {
                m_outline->setCurrentRow(row);
            }
        }
    }

    Session& m_session;
    Compiler& m_compiler;
    OwnCodeEditor* m_editor = new OwnCodeEditor(m_session.document, Kind::Kernel);
    OwnCodeEditor* m_hostEditor = new OwnCodeEditor(m_session.document, Kind::Call);
    FindBar* m_find = new FindBar(*this, [this] { return currentEditor(); });
    FileList* m_files = new FileList(m_session);
    LinkedFileView* m_linked = new LinkedFileView(m_session);
    QStackedWidget* m_pages = new QStackedWidget;
    QLabel* m_state = identify(new ElidedLabel(TextStyle::Small), "compileState", tr("Compile state"));
    QListWidget* m_outline = makeSideList("sourceOutline", tr("Kernels and compiler messages"));
};

} // namespace

QWidget* makeSourcePanel(Session& session, Compiler& compiler) {
    return new SourcePanel(session, compiler);
}

} // namespace heddle::ui
