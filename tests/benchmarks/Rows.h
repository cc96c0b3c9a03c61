#pragma once

#include <QDir>

/// The rows of docs/performance.md. Each may write into `scratch`.
namespace heddle::benchmark {

void measurePicture(const QDir& scratch);
void measureInfo(const QDir& scratch);
void measureNsysExport(const QDir& scratch);
void measureOpening(const QDir& scratch);
void measureCanvas(const QDir& scratch);
void measureTimeline(const QDir& scratch);
void measureEditing(const QDir& scratch);
void measureRules(const QDir& scratch);

/// The child process of measureOpening. Prints milliseconds and megabytes.
void openToFirstPicture(const QString& path);

} // namespace heddle::benchmark
