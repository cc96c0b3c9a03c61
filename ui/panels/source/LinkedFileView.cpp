#include "ui/panels/source/LinkedFileView.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QScrollBar>
#include <QUrl>

#include <QScopedValueRollback>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace heddle::ui {
namespace {

/// Highlighting more would freeze the window.
constexpr std::size_t maxShownBytes = 1U << 20U;

std::string declarationsIn(const LinkedFile& file, const SourceFacts* facts) {
    std::string text;
    for (const KernelFacts& kernel : facts != nullptr ? std::span(facts->kernels) : std::span<const KernelFacts>()) {
        if (kernel.file != file.path) {
            continue;
        }
        std::vector<std::string> parameters;
        parameters.reserve(kernel.parameters.size());
        for (const Parameter& parameter : kernel.parameters) {
            parameters.push_back(parameter.type.empty() ? formatBytes(parameter.size) : parameter.type);
        }
        text += fmt::format("__global__ void {}({});\n", kernel.name.text, fmt::join(parameters, ", "));
    }
    return fmt::format("// {} of compiled code. {}\n{}", formatBytes(Bytes{file.contents->size()}),
                       text.empty() ? "No kernel of it is known." : "Its kernels:", text);
}

} // namespace

LinkedFileView::LinkedFileView(Session& session)
    : m_session(session),
      m_title(identify(new ElidedLabel(TextStyle::SmallStrong), "linkedFileName", tr("Linked file"))),
      m_remark(new ElidedLabel(TextStyle::Small, Role::Dim)),
      m_save(makeButton(
          tr("Save"), "saveLinkedFile", Role::Link, [this] { m_session.linkedEdits.save(m_path); }, "Ctrl+S")),
      m_revert(makeButton(
          tr("Revert"), "revertLinkedFile", Role::Link, [this] { m_session.linkedEdits.revert(m_path); },
          tr("Drop your edits, and show the file as it is on disk."))),
      m_open(makeButton(tr("Open in editor"), "openInEditor", Role::Link, [this] { openInEditor(); })),
      m_unlink(makeButton(
          tr("Unlink"), "unlinkFile", Role::Link, [this] { unlink(); }, tr("Stop using this file. It stays on disk."))),
      m_text(identify(new SourceEditor(nullptr), "linkedFileText", tr("Text of the linked file"))) {
    setFocusProxy(m_text);

    auto* head =
        rowLayout(nullptr, {spacing::margin, spacing::tight, spacing::margin, spacing::tight}, spacing::margin);
    head->addStrut(22);
    fillBox(head, {m_title, {m_remark, 1}, m_save, m_revert, m_open, m_unlink});
    columnLayout(this, {}, 0, {head, makeDivider(), {m_text, 1}, {m_message, 1}});

    connect(&session.document, &DocumentState::changed, this, &LinkedFileView::refresh);
    connect(&session.linkedEdits, &LinkedEdits::changed, this, &LinkedFileView::refresh);
    connect(m_text, &SourceEditor::textChanged, this, &LinkedFileView::storeText);
}

void LinkedFileView::showFile(const std::string& path) {
    if (std::exchange(m_path, path) != path) {
        refresh();
        m_text->document()->clearUndoRedoStacks();
        m_text->showLine(1);
    }
}

void LinkedFileView::refresh() {
    const Document& document = m_session.document.get();
    const LinkedFile* file = m_path.empty() ? nullptr : document.linked.find(m_path);
    const bool isText = file != nullptr && file->role != FileRole::Binary;
    m_title->setText(displayName(m_path));
    m_unlink->setVisible(std::ranges::count(document.build.files, m_path, shortestPath) != 0);
    m_open->setVisible(isText && !m_session.document.isRecorded());
    const bool isEdited = m_session.linkedEdits.isEdited(m_path);
    m_save->setVisible(isEdited);
    m_revert->setVisible(isEdited);
    m_text->setVisible(file != nullptr);
    m_message->setVisible(file == nullptr);
    if (file == nullptr) {
        const auto problem = std::ranges::find(document.linked.problems, m_path, &LinkProblem::path);
        m_remark->clear();
        m_message->setMessage(tr("This file was not read"),
                              problem != document.linked.problems.end() ? qt(problem->message) : QString());
        return;
    }
    const QString obstacle = whyNotEdit(*file);
    const bool isEditable = isEdited || obstacle.isEmpty();
    m_remark->setText(isEdited     ? tr("Not saved. It compiles once it is.")
                      : isEditable ? tr("Saving it, here or in any editor, recompiles.")
                                   : obstacle);
    m_text->setTextInteractionFlags(isEditable ? Qt::TextEditorInteraction
                                               : Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    showText(isEditable ? m_session.linkedEdits.textOf(*file)
             : isText   ? qt(std::string_view(*file->contents).substr(0, maxShownBytes)).remove('\r')
                        : qt(declarationsIn(*file, m_session.document.usableFacts())));
    if (isEdited) {
        // The compiler's line numbers are those on disk, whereas the marks have followed the typing.
        return;
    }
    const SourceFacts* facts = document.currentFacts();
    m_text->setDiagnostics(isText && facts != nullptr ? std::span(facts->diagnostics) : std::span<const Diagnostic>(),
                           m_path);
}

QString LinkedFileView::whyNotEdit(const LinkedFile& file) const {
    if (m_session.document.isRecorded()) {
        return tr("As it was recorded");
    }
    if (file.role == FileRole::Binary) {
        return tr("Loaded again whenever it is rebuilt.");
    }
    if (file.contents->size() > maxShownBytes) {
        return tr("Only the first MiB is shown");
    }
    return LinkedEdits::canEdit(file) ? QString() : tr("Read-only: it is not UTF-8, or its line endings are mixed.");
}

void LinkedFileView::storeText() {
    const LinkedFile* file = m_session.document.get().linked.find(m_path);
    if (m_following || m_text->isReadOnly() || file == nullptr) {
        return;
    }
    // toPlainText would turn no-break spaces into plain ones.
    const QString text = m_text->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
    if (std::exchange(m_shownText, text) != text) {
        m_session.linkedEdits.edit(*file, text);
    }
}

void LinkedFileView::showText(const QString& text) {
    if (std::exchange(m_shownText, text) != text) {
        const QScopedValueRollback following(m_following, true);
        m_text->setDiagnostics({});
        const int scroll = m_text->verticalScrollBar()->value();
        m_text->setPlainText(text);
        m_text->verticalScrollBar()->setValue(scroll);
    }
}

void LinkedFileView::openInEditor() {
    std::error_code absent;
    const std::filesystem::path file = canonical(m_session.document.folder() / m_path, absent);
    // The desktop would run a script or a launcher that a document passes off as its source.
    const QStringList suffixes{"cu", "cuh", "h", "hh", "hpp", "hxx", "c", "cc", "cpp", "cxx", "inl", "inc"};
    if (!suffixes.contains(qt(file.extension().native()).mid(1))) {
        emit m_session.messages.problem(tr("Heddle opens only C++ and CUDA files. Open %1 yourself.").arg(qt(m_path)));
    } else if (!QDesktopServices::openUrl(
                   QUrl::fromEncoded("file://" + QByteArray(file.c_str()).toPercentEncoding("/")))) {
        emit m_session.messages.problem(tr("This desktop has no editor for %1.").arg(displayName(file)));
    }
}

void LinkedFileView::unlink() {
    m_session.document.edit(tr("Unlink %1").arg(qt(m_path)), [this](Document& document, Graph& /*graph*/) {
        std::erase_if(document.build.files, [&](const std::string& path) { return shortestPath(path) == m_path; });
    });
}

} // namespace heddle::ui
