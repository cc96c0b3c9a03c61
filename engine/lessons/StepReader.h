#pragma once

#include "engine/formats/heddle/Cursor.h"
#include "engine/lessons/Lesson.h"

#include <set>

namespace heddle {

/// A text file in a lesson's folder. Throws FileError, also for a link, which could lead out of the folder.
std::string readLessonText(const std::filesystem::path& file);

/// Reads a lesson's steps in order, and carries its document through their edits.
class StepReader {
public:
    /// Throws FileError.
    explicit StepReader(const std::filesystem::path& folder);

    const std::filesystem::path& startFile() const { return m_startFile; }
    /// As in Lesson.
    const TracePointer& recording() const { return m_recording; }
    /// As the steps so far leave it.
    const Document& document() const { return m_document; }

    /// Throws PathError.
    LessonStep read(const Cursor& at);

private:
    void openDocument();
    void openRecording();
    void adopt(Document document);
    std::string readId(const Cursor& at);
    std::string readOutput(const Cursor& at) const;
    NodeName readNode(const Cursor& at) const;
    LessonSpot readSpot(const Cursor& at) const;
    LessonTask readTask(const Cursor& at);
    void readAction(const Cursor& at, LessonTask& task);
    void applyEdits(const Cursor& at);

    std::filesystem::path m_startFile;
    TracePointer m_recording;
    nlohmann::json m_json;
    Document m_document;
    std::set<std::string> m_ids;
    bool m_hasRun = false;
};

} // namespace heddle
