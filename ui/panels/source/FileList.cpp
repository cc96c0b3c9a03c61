#include "ui/panels/source/FileList.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QFileDialog>

namespace heddle::ui {
namespace {

constexpr int pathRole = Qt::UserRole;

struct FileEntry {
    QString text;
    /// Invalid for the settings.
    QVariant path;
    QIcon icon;
    QString remark;
};

FileEntry entryOf(const Document& document, const std::string& path, const QString& text, const QString& icon) {
    FileEntry entry{text, qt(path), themedIcon(icon), text};
    const auto problem = std::ranges::find(document.linked.problems, path, &LinkProblem::path);
    if (problem != document.linked.problems.end()) {
        entry.icon = severityIcon(problem->needsConsent ? Severity::Warning : Severity::Error);
        entry.text += problem->needsConsent ? FileList::tr("  ·  not read") : FileList::tr("  ·  missing");
        entry.remark = qt(problem->message);
    } else if (const SourceFacts* facts = document.facts ? &**document.facts : nullptr) {
        for (const Diagnostic& diagnostic : facts->diagnostics) {
            if (diagnostic.file == path && diagnostic.line > 0 && diagnostic.severity == Severity::Error) {
                entry.icon = severityIcon(Severity::Error);
            }
        }
    }
    return entry;
}

std::vector<FileEntry> entriesOf(const Session& session) {
    const Document& document = session.document.get();
    std::vector<FileEntry> entries{entryOf(document, {}, FileList::tr("This document"), "file")};
    std::set<std::string> listed{{}};
    const auto add = [&](const std::string& path, FileRole role) {
        if (role != FileRole::Data && listed.insert(path).second) {
            const char* icon = role == FileRole::Binary ? "binary" : role == FileRole::Header ? "header" : "file";
            entries.push_back(
                entryOf(document, path, qt(path) + (session.linkedEdits.isEdited(path) ? "  •" : ""), icon));
        }
    };
    for (const std::string& path : document.build.files) {
        const LinkedFile* file = document.linked.find(path);
        add(shortestPath(path), file != nullptr ? file->role : FileRole::Source);
    }
    for (const LinkedFile& file : document.linked.files) {
        add(file.path, file.role);
    }
    for (const LinkProblem& problem : document.linked.problems) {
        add(problem.path, problem.role);
    }
    entries.push_back(entryOf(document, hostCodeName, FileList::tr("Host code"), "host"));
    entries.push_back({FileList::tr("Build settings"),
                       {},
                       themedIcon("settings"),
                       FileList::tr("Include folders, defines, architecture, flags and libraries")});
    return entries;
}

} // namespace

QListWidget* makeSideList(const QString& objectName, const QString& accessibleName) {
    auto* list = identify(new QListWidget, objectName, accessibleName);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setIconSize({14, 14});
    list->setFont(fontOf(TextStyle::Small));
    list->setMinimumHeight(spacing::rowHeight);
    return list;
}

FileList::FileList(Session& session) : m_session(session), m_list(makeSideList("sourceFiles", tr("Source files"))) {
    keepCellsOnOneLine(m_list);
    m_list->setTextElideMode(Qt::ElideMiddle);
    auto* link = makeButton(
        tr("Link…"), "linkFile", Role::Link, [this] { chooseAndLink(); },
        tr("Link a .cu, PTX, cubin or fatbin file. It is compiled again whenever it is saved."));
    auto* head = rowLayout(nullptr, {spacing::normal, spacing::tight, spacing::normal, 0}, defaultGap,
                           {{makeHeading(tr("Files")), 1}, link});
    columnLayout(this, {spacing::normal, spacing::normal, spacing::normal, 0}, defaultGap, {head, m_list});

    connect(m_list, &QListWidget::currentRowChanged, this, &FileList::announce);
    connect(&session.document, &DocumentState::changed, this, &FileList::refresh);
    connect(&session.linkedEdits, &LinkedEdits::changed, this, &FileList::refresh);
    refresh();
}

void FileList::refresh() {
    const std::vector<FileEntry> entries = entriesOf(m_session);
    const QVariant current = m_list->currentItem() != nullptr ? m_list->currentItem()->data(pathRole) : QString();
    const auto kept = std::ranges::find(entries, current, &FileEntry::path);
    QSignalBlocker quiet(m_list);
    while (m_list->count() > std::ssize(entries)) {
        delete m_list->takeItem(m_list->count() - 1);
    }
    for (int row = 0; const FileEntry& entry : entries) {
        QListWidgetItem* item = row++ < m_list->count() ? m_list->item(row - 1) : new QListWidgetItem(m_list);
        item->setText(entry.text);
        item->setIcon(entry.icon);
        item->setData(pathRole, entry.path);
        item->setToolTip(plainToolTip(entry.remark));
    }
    m_list->setCurrentRow(kept == entries.end() ? 0 : static_cast<int>(kept - entries.begin()));
    quiet.unblock();
    if (kept == entries.end()) {
        announce();
    }
}

void FileList::announce() {
    const QListWidgetItem* item = m_list->currentItem();
    if (item != nullptr && item->data(pathRole).isValid()) {
        emit fileChosen(utf8(item->data(pathRole).toString()));
    } else if (item != nullptr) {
        emit settingsChosen();
    }
}

void FileList::choose(const std::string& path) {
    int row = m_list->count() - 2;
    while (row > 0 && m_list->item(row)->data(pathRole) != qt(path)) {
        --row;
    }
    m_list->setCurrentRow(row);
}

void FileList::chooseAndLink() {
    if (m_session.document.folder().empty() || m_session.document.isRecorded()) {
        emit m_session.messages.problem(
            tr("Save the document first: a linked file is named by its path from the document."));
        return;
    }
    const QStringList chosen =
        QFileDialog::getOpenFileNames(this, tr("Link files"), folderForQt(m_session.document.folder()),
                                      tr("CUDA code (*.cu *.cuh *.ptx *.cubin *.fatbin);;All files (*)"));
    std::string path;
    m_session.document.edit(tr("Link files"), [&](Document& document, Graph& /*graph*/) {
        for (const QString& file : chosen) {
            path = FilePath(file).lexically_proximate(m_session.document.folder());
            if (std::ranges::count(document.build.files, path, shortestPath) == 0) {
                document.build.files.push_back(path);
            }
        }
    });
    if (!chosen.isEmpty()) {
        choose(path);
    }
}

} // namespace heddle::ui
