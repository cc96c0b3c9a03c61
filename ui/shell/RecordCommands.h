#pragma once

#include "ui/panels/record/ProgramRecorder.h"

class QAction;

namespace heddle::ui {

class FileCommands;
class Runner;

/// The actions that record a program, kept in step with the recorder. They belong to the window.
struct RecordCommands {
    QAction* record = nullptr;
    QAction* startTracing = nullptr;
    QAction* stopTracing = nullptr;
    QAction* stop = nullptr;
    /// Of the running program, or else by running the program of the recording on show again.
    QAction* snapshot = nullptr;
    QAction* editCopy = nullptr;
};

RecordCommands makeRecordCommands(Session& session, ProgramRecorder& recorder, const Runner& runner,
                                  FileCommands& files, QWidget& window);

/// Whether the window may close: nothing is being recorded, or the user agrees to end it.
bool mayEndRecording(const ProgramRecorder& recorder, QWidget& window);

} // namespace heddle::ui
