#pragma once

#include "ui/model/DocumentState.h"

#include <map>
#include <optional>

namespace heddle::ui {

/// What has been typed into linked files and not saved. The compiler sees a file only as it is on disk.
class LinkedEdits : public QObject {
    Q_OBJECT

public:
    LinkedEdits(DocumentState& document, Messages& messages) : m_document(document), m_messages(messages) {}

    /// The file as an editor shows it, with its edits. Lines end in "\n".
    QString textOf(const LinkedFile& file) const;
    /// False unless saving would keep every byte that was not edited: it takes UTF-8 and one kind of line ending.
    static bool canEdit(const LinkedFile& file);
    void edit(const LinkedFile& file, const QString& text);
    bool isEdited(const std::string& path) const { return m_edits.contains(placeOf(path)); }
    /// Of the files that have edits.
    QStringList names() const;

    /// These replace files atomically, but never one that has changed on disk since the typing began. On failure they
    /// emit `problem`, keep the edits and return false.
    bool save(const std::string& path);
    bool saveAll();
    void revert(const std::string& path);
    void clear();

signals:
    /// A file has gained its first edit, or has none any more.
    void changed();

private:
    struct Edit {
        Shared<std::string> original;
        QString text;
    };

    std::filesystem::path placeOf(const std::string& path) const;

    DocumentState& m_document;
    Messages& m_messages;
    /// By absolute path, which Save As does not change.
    std::map<std::filesystem::path, Edit> m_edits;
};

} // namespace heddle::ui
