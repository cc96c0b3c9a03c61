#pragma once

#include "ui/model/FileState.h"
#include "ui/model/FindingsState.h"
#include "ui/model/LinkedEdits.h"
#include "ui/model/SelectionState.h"

namespace heddle::ui {

/// Owns what one window is looking at. Views read its parts, change them and follow their signals, and never talk to
/// each other. When a change affects several parts, it updates them all before it emits the signal of any.
class Session : public QObject {
public:
    Session();

    /// Replaces everything, history included. A recording brings its runs and its document.
    void reset(const FileContents& contents = Document{}, const FilePath& path = {});
    /// Whether a file is being read or its findings or times are being computed.
    bool isBusy() const { return files.isReading() || !findings.areCurrent() || trace.isAnalysing(); }

    Messages messages;
    DocumentState document{messages};
    SelectionState selection{document};
    TraceState trace{document};
    FindingsState findings{document, trace};
    FileState files{document, trace, messages};
    LinkedEdits linkedEdits{document, messages};

private:
    void showFile(OpenedFile& file);
    void showGrownTrace(OpenedFile& file);
    void followDocument(bool turned);
};

} // namespace heddle::ui
