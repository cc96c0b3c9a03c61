#include "ui/model/LinkedEdits.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/base/OutputFile.h"
#include "ui/model/FilePath.h"

namespace heddle::ui {

namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

QString editableText(const std::string& bytes) {
    return QString::fromStdString(bytes.substr(bytes.starts_with(byteOrderMark) ? byteOrderMark.size() : 0))
        .remove('\r')
        .replace(QChar::ParagraphSeparator, '\n');
}

std::string encodedLike(const std::string& original, QString text) {
    if (original.find("\r\n") != std::string::npos) {
        text.replace('\n', "\r\n");
    }
    return std::string(original.starts_with(byteOrderMark) ? byteOrderMark : "") + text.toStdString();
}

} // namespace

std::filesystem::path LinkedEdits::placeOf(const std::string& path) const {
    return (m_document.folder() / path).lexically_normal();
}

QString LinkedEdits::textOf(const LinkedFile& file) const {
    const auto found = m_edits.find(placeOf(file.path));
    return found != m_edits.end() ? found->second.text : editableText(*file.contents);
}

bool LinkedEdits::canEdit(const LinkedFile& file) {
    return encodedLike(*file.contents, editableText(*file.contents)) == *file.contents;
}

void LinkedEdits::edit(const LinkedFile& file, const QString& text) {
    if (text == editableText(*file.contents)) {
        revert(file.path);
        return;
    }
    const auto [entry, isFirst] = m_edits.try_emplace(placeOf(file.path), Edit{file.contents, {}});
    entry->second.text = text;
    if (isFirst) {
        emit changed();
    }
}

QStringList LinkedEdits::names() const {
    QStringList names;
    for (const auto& [place, edit] : m_edits) {
        names << displayName(place.filename());
    }
    return names;
}

bool LinkedEdits::save(const std::string& path) {
    const std::filesystem::path place = placeOf(path);
    const auto found = m_edits.find(place);
    if (found == m_edits.end()) {
        return true;
    }
    const auto refuse = [&](const QString& cause) {
        emit m_messages.problem(tr("%1 was not saved: %2.").arg(displayName(place.filename()), cause));
        return false;
    };
    const Edit& edit = found->second;
    try {
        if (fileExists(place) && readExactly(place) != *edit.original) {
            return refuse(
                tr("another program has changed it. Copy what you need, then press Revert to see that version"));
        }
        writeOutput(place, encodedLike(*edit.original, edit.text));
    } catch (const OutputError& error) {
        return refuse(error.cause());
    } catch (const Error& error) {
        return refuse(error.what());
    }
    m_document.relink();
    revert(path);
    return true;
}

bool LinkedEdits::saveAll() {
    bool isDone = true;
    for (const auto& [place, edit] : std::map(m_edits)) {
        isDone = save(place) && isDone;
    }
    return isDone;
}

void LinkedEdits::revert(const std::string& path) {
    if (m_edits.erase(placeOf(path)) > 0) {
        emit changed();
    }
}

void LinkedEdits::clear() {
    if (!std::exchange(m_edits, {}).empty()) {
        emit changed();
    }
}

} // namespace heddle::ui
